import { type ReactNode, type SyntheticEvent, useId, useState } from 'react'
import type { KeySource } from '#shared/api.ts'
import { providerSecret } from '#shared/settings.ts'
import { announce, call, useCall } from '../core/api.ts'
import { Button } from '../ui/Button.tsx'
import { Notes } from '../ui/Field.tsx'
import { Notice } from '../ui/Notice.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'

const WHERE: Record<KeySource, string> = {
  keychain: 'The key is in the system keychain',
  memory: 'The key is held until you quit',
  environment: 'The key comes from the environment',
}

/** A provider's list of keys shows them shortened, and its examples have one in a line for a shell. */
function readKey(pasted: string): { key: string; problem?: string } {
  const key = pasted
    .trim()
    .replace(/^(export +)?[A-Z_]+_API_KEY=|^Bearer +/, '')
    .replace(/^(["'])(.*)\1$/, '$2')
  if (/…|•|\.{3}|\*{3}/.test(key))
    return { key, problem: 'This is a key with a part left out. If the whole one is no longer shown, make a new one.' }
  if (!/^[ -~]+$/.test(key)) return { key, problem: 'This has a character that no key has. Copy the key again.' }
  return { key }
}

interface ProviderKeyProps {
  provider: string
  label: string
  placeholder: string
  help?: ReactNode
  /** Why the last key was not kept. */
  problem?: string
  autoFocus?: boolean
  onKept?(): unknown
  onRemoved?(): void
}

export async function removeKey(provider: string): Promise<void> {
  await call('secrets.remove', { key: providerSecret(provider) })
  announce({ topic: 'settings' })
}

export function ProviderKey(props: ProviderKeyProps): ReactNode {
  const { provider, label, placeholder, help, autoFocus, onKept, onRemoved } = props
  const { data: source } = useCall('keys.source', { provider }, 'settings')
  const [pasted, setPasted] = useState('')
  const [unusable, setUnusable] = useState<string>()
  const problem = unusable ?? props.problem
  const [hasNoKeychain, setNoKeychain] = useState(false)
  const notes = useId()

  async function store(inMemory: boolean): Promise<void> {
    const { key, problem } = readKey(pasted)
    setUnusable(problem)
    if (problem) return
    const isKept = await call('secrets.set', { key: providerSecret(provider), value: key, inMemory })
    setNoKeychain(!isKept)
    if (!isKept) return
    setPasted('')
    announce({ topic: 'settings' })
    await onKept?.()
  }

  function submit(event: SyntheticEvent): void {
    event.preventDefault()
    void store(false)
  }

  if (source === 'keychain' || source === 'memory') {
    return (
      <div className="row">
        <StatusGlyph status="done" />
        <span className="grow">{WHERE[source]}</span>
        <Button aria-label={`Remove the key for ${label}`} onClick={() => removeKey(provider).then(onRemoved)}>
          Remove
        </Button>
      </div>
    )
  }
  return (
    <form className="stack" onSubmit={submit}>
      <div className="row">
        <input
          className="input"
          type="password"
          aria-label={`Key for ${label}`}
          aria-invalid={problem !== undefined}
          aria-describedby={notes}
          // biome-ignore lint/a11y/noAutofocus: the person has just asked for this field
          autoFocus={autoFocus}
          placeholder={source ? WHERE[source] : placeholder}
          value={pasted}
          onChange={(event) => setPasted(event.target.value)}
        />
        <Button type="submit" aria-label={`Save the key for ${label}`} disabled={pasted.trim() === ''}>
          Save
        </Button>
      </div>
      <Notes id={notes} problems={problem ? [{ message: problem }] : []} />
      {help && !source && <p className="field-help">{help}</p>}
      {hasNoKeychain && (
        <Notice tone="warning" action={<Button onClick={() => store(true)}>Hold it until I quit</Button>}>
          No system keychain took the key, and it is never written to a file.
        </Notice>
      )}
    </form>
  )
}
