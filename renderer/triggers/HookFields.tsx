import { Copy, KeyRound } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import { unusedName } from '#shared/flow/file/name.ts'
import { HOOK_SECRET_PREFIX, VERIFICATIONS, type Verification } from '#shared/triggers/hook.ts'
import { secretNamedBy } from '#shared/triggers/secret-key.ts'
import { own } from '#shared/value.ts'
import { useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { Button } from '../ui/Button.tsx'
import { Select } from '../ui/choices.tsx'
import { Field } from '../ui/Field.tsx'
import { Deliveries } from './Deliveries.tsx'
import type { FormProps } from './draft.ts'
import { copyOfHook, HookAddress } from './HookAddress.tsx'
import { PasteSecret } from './PasteSecret.tsx'
import { useIsSecretSet } from './SecretField.tsx'
import { WebhookAddress } from './WebhookAddress.tsx'

const THROUGH_API = 'api'
const SENDERS = [
  ...Object.entries(VERIFICATIONS).map(([value, { label }]) => ({ value, label })),
  { value: THROUGH_API, label: 'A program here, through the HTTP API' },
]

function newSecret(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(24)), (byte) => byte.toString(16).padStart(2, '0')).join('')
}

function secretIn({ kind, draft }: FormProps): string | undefined {
  return secretNamedBy(String(draft.bind(kind, 'secret').value ?? ''))
}

function HookSecret({ isOurs, isInLink, ...props }: FormProps & { isOurs: boolean; isInLink?: true }): ReactNode {
  const { kind, name, draft } = props
  const named = secretIn(props)
  const { data: secrets } = useCall('secrets.list', { workspace: useWorkspace() }, 'workflows', 'settings')
  const isSet = useIsSecretSet(named)
  const [isReplacing, setReplacing] = useState(false)
  const field = useRef<HTMLDivElement>(null)
  if (named && isSet === undefined) return null
  const taken = new Set(secrets?.map((secret) => secret.name))
  const key = named ?? unusedName(`${HOOK_SECRET_PREFIX}${name.replace(/\W/g, '_').toLowerCase()}`, taken, '_')
  const problems = draft.bind(kind).problems.map(({ message }) => ({ message: named ? message : 'Give it a secret.' }))

  /** The control that had the focus goes. */
  function show(replaces: boolean): void {
    setReplacing(replaces)
    field.current?.focus()
  }
  function use(): void {
    draft.bind(kind, 'secret').set(`{secrets:${key}}`)
    show(false)
  }
  const help = isReplacing
    ? 'The present one stops working at once.'
    : named && !isSet && `The secret ${named} is not set.`
  return (
    <div ref={field} tabIndex={-1} className="hook-secret">
      <Field label="Secret" help={help} problems={problems}>
        {(labelling) =>
          isSet && !isReplacing ? (
            <div className="row">
              <KeyRound className="muted" />
              <span className="grow one-line">
                Kept as <code>{named}</code>
              </span>
              <Button id={labelling.id} aria-label="Replace the secret" onClick={() => show(true)}>
                Replace
              </Button>
              {isOurs && !isInLink && (
                <Button
                  icon={Copy}
                  aria-label="Copy the secret"
                  onClick={() => copyOfHook('secret', { secret: named })}
                >
                  Copy
                </Button>
              )}
            </div>
          ) : (
            <PasteSecret name={key} labelling={labelling} make={isOurs ? newSecret : undefined} onSet={use} />
          )
        }
      </Field>
    </div>
  )
}

export function WebhookFields(props: FormProps): ReactNode {
  const { kind, name, draft } = props
  const [whole, verifying] = [draft.bind(kind), draft.bind(kind, 'verify')]
  const chosen = whole.value === true ? THROUGH_API : String(verifying.value ?? 'token')
  const sender = own(VERIFICATIONS, chosen)
  function choose(verify: string): void {
    if (verify === THROUGH_API) whole.set(true)
    else if (typeof whole.value === 'object' && whole.value !== null) verifying.set(verify)
    else whole.set({ verify })
  }
  return (
    <>
      <Field label="Sender" help={sender?.help} problems={verifying.problems}>
        {(labelling) => <Select {...labelling} value={chosen} choices={SENDERS} onChange={choose} />}
      </Field>
      {whole.value === true && <WebhookAddress name={name} />}
      {sender && (
        <>
          <HookSecret {...props} isOurs={!sender.makesSecret} />
          <HookAddress
            name={name}
            route="hooks"
            verify={chosen as Verification}
            secret={secretIn(props)}
            isOnCluster={draft.file.isOnCluster}
          />
          <Deliveries name={name} text={draft.file.source ? draft.text : null} />
        </>
      )}
    </>
  )
}

export function FormPageFields(props: FormProps): ReactNode {
  return (
    <>
      <p className="muted">
        The page asks for the workflow’s inputs, files included, and shows what a Reply step answers.
      </p>
      <HookSecret {...props} isOurs isInLink />
      <HookAddress
        name={props.name}
        route="forms"
        verify="token"
        secret={secretIn(props)}
        isOnCluster={props.draft.file.isOnCluster}
      />
      <Deliveries name={props.name} />
    </>
  )
}
