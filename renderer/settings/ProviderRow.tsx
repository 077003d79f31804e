import { Download, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ProvenModel } from '#shared/api.ts'
import { type Failure, toFailure } from '#shared/errors.ts'
import { providerDefinitions, typeOfProvider } from '#shared/providers.ts'
import { own } from '#shared/value.ts'
import { call, useCall } from '../core/api.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'
import { changeSetting, type ReadSettings } from './change.ts'
import { askToRemove } from './confirm-removal.tsx'
import { askWhatToDownload } from './ModelDownload.tsx'
import { Proof, Working } from './Proof.tsx'
import { ProviderAddress } from './ProviderAddress.tsx'
import { ProviderKey, removeKey } from './ProviderKey.tsx'

interface RowProps {
  provider: string
  settings: ReadSettings['settings']
  /** Whether the person has just asked for it. */
  isNew?: boolean
}

async function removeProvider({ provider, settings }: RowProps): Promise<void> {
  await removeKey(provider)
  for (const key of ['model', 'helper_model', 'embedding_model'] as const)
    if (settings[key]?.startsWith(`${provider}/`)) await changeSetting([key])
  await changeSetting(['providers', provider])
}

function Hosted({ provider, settings, isNew, label }: RowProps & { label: string }): ReactNode {
  const entry = own(settings.providers, provider)
  const type = typeOfProvider(provider, entry)
  const { variables = [], keysAt, ownAddress, isAlwaysReserved } = providerDefinitions[type].hosting ?? {}
  const hasKey = Boolean(useCall('keys.source', { provider }, 'settings').data)
  const [outcome, setOutcome] = useState<'choosing' | ProvenModel | Failure>()
  const failure = typeof outcome === 'object' && 'code' in outcome ? outcome : undefined

  async function choose(wasPasted: boolean): Promise<void> {
    setOutcome('choosing')
    // Its entry is what keeps the key from workflows.
    const isAdded = !entry && !isAlwaysReserved
    if (isAdded) await changeSetting(['providers', provider], {})
    const found = await call('models.choose', { provider }).catch(toFailure)
    // A wrong key would only stand in the way of the right one.
    if (wasPasted && 'code' in found && found.code === 'key_refused') {
      await removeKey(provider)
      if (isAdded) await changeSetting(['providers', provider])
    }
    setOutcome(found)
  }

  async function forget(): Promise<void> {
    setOutcome(undefined)
    if (entry && Object.keys(entry).length === 0) await changeSetting(['providers', provider])
  }

  const again = (words: string): ReactNode => (
    <Button aria-label={`${words}: ${label}`} onClick={() => choose(false)}>
      {words}
    </Button>
  )
  const help = (
    <>
      <a className="link-button" href={keysAt} target="_blank" rel="noreferrer">
        Get a key
      </a>
      . Saving it makes one small call, to find a model that answers.
    </>
  )
  return (
    <>
      {ownAddress ? (
        <ProviderAddress {...{ provider, label, type }} value={entry?.base_url} autoFocus={isNew} />
      ) : (
        entry?.base_url && <p className="muted mono one-line provider-note">{entry.base_url}</p>
      )}
      <ProviderKey
        {...{ provider, label, help }}
        placeholder={provider === type ? `Paste a key, or set ${variables[0]}` : 'Paste a key'}
        problem={hasKey ? undefined : failure?.message}
        autoFocus={isNew && !ownAddress}
        onKept={() => choose(true)}
        onRemoved={forget}
      />
      {outcome === 'choosing' && <Working>Finding a model that answers…</Working>}
      {typeof outcome === 'object' && 'ms' in outcome && <Proof {...outcome} inUse={settings.model} />}
      {hasKey && failure && (
        <Notice tone="error" action={again('Try again')}>
          {failure.message}
        </Notice>
      )}
      {hasKey && !outcome && !settings.model && <div className="row">{again('Find a model')}</div>}
    </>
  )
}

function Server(props: RowProps): ReactNode {
  const { provider, settings } = props
  const entry = own(settings.providers, provider)
  const type = typeOfProvider(provider, entry)
  return (
    <>
      <div className="row at-top">
        <ProviderAddress {...{ provider, type }} label={provider} value={entry?.base_url} />
        {providerDefinitions[type].downloads && (
          <Button icon={Download} onClick={() => askWhatToDownload(provider, type)}>
            Download a model
          </Button>
        )}
      </div>
      <ProviderKey provider={provider} label={provider} placeholder="A key, if it needs one" />
    </>
  )
}

export function ProviderRow(props: RowProps): ReactNode {
  const { provider, settings } = props
  const type = typeOfProvider(provider, own(settings.providers, provider))
  const { label: usual, hosting } = providerDefinitions[type]
  const label = provider === type ? usual : provider
  return (
    <div className="setting">
      <h3 className="one-line">{label}</h3>
      <div className="row at-top">
        <div className="stack grow">{hosting ? <Hosted {...props} label={label} /> : <Server {...props} />}</div>
        {(!hosting || provider !== type) && (
          <IconButton
            icon={Trash2}
            label={`Remove ${provider}`}
            onClick={() => askToRemove(provider, 'key', () => removeProvider(props))}
          />
        )}
      </div>
    </div>
  )
}
