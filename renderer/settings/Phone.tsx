import { Pencil, Smartphone, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { messageOf } from '#shared/errors.ts'
import { NTFY_SERVER } from '#shared/phone.ts'
import { call, useCall } from '../core/api.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Switch } from '../ui/choices.tsx'
import { confirmLoss } from '../ui/confirm.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { Notice } from '../ui/Notice.tsx'
import { changeSetting, type ReadSettings } from './change.ts'
import { PHONE_SECRETS, PhoneDialog } from './PhoneDialog.tsx'
import { Working } from './Proof.tsx'

export function Phone({ settings: { phone } }: ReadSettings): ReactNode {
  const [test, setTest] = useState<{ isBusy?: boolean; fault?: string }>()
  const lastFault = useCall('phone.fault', {}, 'settings').data

  async function tryIt(): Promise<void> {
    setTest({ isBusy: true })
    try {
      await call('phone.test', {})
      setTest({})
    } catch (error) {
      setTest({ fault: messageOf(error) })
    }
  }
  async function remove(): Promise<void> {
    await changeSetting(['phone'])
    for (const key of Object.values(PHONE_SECRETS)) await call('secrets.remove', { key })
  }
  function askToRemove(): void {
    const warning = (
      <p>Nothing more is sent there, and the buttons on it stop working. Its token leaves the keychain.</p>
    )
    confirmLoss({ title: 'Remove the phone?', action: 'Remove', warning, run: remove })
  }
  const change = (): void => openDialog((close) => <PhoneDialog phone={phone} onSaved={tryIt} onClose={close} />)

  if (!phone)
    return (
      <div className="row">
        <Button icon={Smartphone} onClick={change}>
          Set up your phone
        </Button>
        <span className="field-help">Answer tasks and hear of failures there, by ntfy or Telegram.</span>
      </div>
    )
  const { ntfy, telegram, details = false } = phone
  const name = ntfy ? 'ntfy' : 'Telegram'
  const fault = test ? test.fault : lastFault
  return (
    <>
      <div className="setting">
        <h3>{name}</h3>
        <div className="stack">
          <div className="row">
            <span className="grow one-line muted">
              {ntfy ? `${ntfy.topic} at ${URL.parse(ntfy.server ?? NTFY_SERVER)?.host}` : `The chat ${telegram?.chat}`}
            </span>
            <Button aria-label="Test the phone" disabled={test?.isBusy} onClick={tryIt}>
              Test
            </Button>
            <IconButton icon={Pencil} label="Change the phone" onClick={change} />
            <IconButton icon={Trash2} label="Remove the phone" onClick={askToRemove} />
          </div>
          {test?.isBusy && <Working>Sending a message…</Working>}
          {fault && <Notice tone="error">{fault}</Notice>}
          {test && !test.isBusy && !fault && <Notice>A message is on its way to your phone.</Notice>}
        </div>
      </div>
      <Switch
        label="Send details too"
        help={`What a task shows, and a failure’s error, then pass through ${name}. Otherwise only titles and subjects do.`}
        checked={details}
        onChange={(isOn) => changeSetting(['phone', 'details'], isOn || undefined)}
      />
    </>
  )
}
