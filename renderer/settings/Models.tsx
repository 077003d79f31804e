import { Plus, Radar } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { HOSTED_PROVIDERS, LOCAL_SERVERS } from '#shared/providers.ts'
import { oneOf } from '#shared/wording.ts'
import { useCall } from '../core/api.ts'
import { Button } from '../ui/Button.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { ActiveAgent } from './ActiveAgent.tsx'
import type { ReadSettings } from './change.ts'
import { LocalServers } from './LocalServers.tsx'
import { ModelChoice } from './ModelChoice.tsx'
import { ModelDownload } from './ModelDownload.tsx'
import { ProviderRow } from './ProviderRow.tsx'
import { ServerDialog } from './ServerDialog.tsx'

/** Only those in use have a row. The rest are a button each. */
function Providers({ settings }: ReadSettings): ReactNode {
  const { data: withKeys } = useCall('keys.providers', {}, 'settings')
  const [asked, setAsked] = useState<string[]>([])
  const [searches, setSearches] = useState(0)
  if (!withKeys) return null
  const setUp = [...Object.keys(settings.providers), ...withKeys]
  const inUse = setUp.filter((name) => !asked.includes(name))
  // One that was pressed and given no key makes way for the next.
  const ask = (type: string): void => setAsked([...asked.filter((name) => setUp.includes(name)), type])
  const shown = [...new Set([...inUse.sort(), ...asked])]
  const others = HOSTED_PROVIDERS.filter(({ type }) => !shown.includes(type))
  return (
    <>
      {shown.map((provider) => (
        <ProviderRow key={provider} provider={provider} settings={settings} isNew={asked.includes(provider)} />
      ))}
      <ModelDownload settings={settings} />
      {shown.length > 0 && <hr />}
      {others.length > 0 && (
        <div className="setting">
          <h3>With a key</h3>
          <div className="provider-choices">
            {others.map(({ type, label }) => (
              <Button key={type} aria-label={`Add ${label}`} onClick={() => ask(type)}>
                {label}
              </Button>
            ))}
          </div>
        </div>
      )}
      <div className="setting">
        <h3>With no key</h3>
        <div className="stack">
          <div className="row">
            <Button icon={Radar} onClick={() => setSearches(searches + 1)}>
              Find servers on this machine
            </Button>
            <Button
              icon={Plus}
              onClick={() => openDialog((close) => <ServerDialog settings={settings} onClose={close} />)}
            >
              Add a model server
            </Button>
          </div>
          <p className="field-help">
            {oneOf(LOCAL_SERVERS.map(({ label }) => label))} runs a model on your own machine, at no cost.
          </p>
        </div>
      </div>
      {searches > 0 && <LocalServers key={searches} settings={settings} onUsed={() => setSearches(0)} />}
    </>
  )
}

export function Models(read: ReadSettings): ReactNode {
  const { settings } = read
  return (
    <>
      <Providers {...read} />
      <hr />
      <ModelChoice
        setting="model"
        settings={settings}
        label="Model"
        placeholder="provider/model"
        help={settings.model ? 'For steps and agents that name none.' : 'Save a key above, and one is chosen for you.'}
      />
      <ModelChoice
        setting="helper_model"
        settings={settings}
        label="Helper model"
        placeholder="The same"
        help="Extracts, and judges links, rules, guardrails and approvals."
      />
      <ModelChoice
        setting="embedding_model"
        settings={settings}
        label="Embedding model"
        placeholder="None"
        help="Lets a search of your documents go by meaning as well as words. Their text is sent to it."
      />
      <ActiveAgent {...read} />
    </>
  )
}
