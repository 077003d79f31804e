import { Popover } from 'radix-ui'
import { type ReactNode, useEffect, useState } from 'react'
import { messageOf } from '#shared/errors.ts'
import { isHosted, typeOfProvider } from '#shared/providers.ts'
import { own } from '#shared/value.ts'
import { call, useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { Button } from '../ui/Button.tsx'
import { Finder } from '../ui/Finder.tsx'
import { toast } from '../ui/toasts.tsx'
import { changeSetting } from './change.ts'
import './settings.css'

const LABEL = 'Find a model'

interface Picking {
  /** Left out for all that are in use. */
  provider?: string
  isEmbedding?: boolean
  onPick(model: string): unknown
}

type Listing = { models?: string[]; error?: string }

function useProvidersInUse(): string[] | undefined {
  const providers = useCall('settings.read', { workspace: useWorkspace() }).data?.settings?.providers
  const { data: withKeys } = useCall('keys.providers', {})
  if (!providers || !withKeys) return undefined
  const named = Object.keys(providers).filter(
    (name) => !isHosted(name) || !isHosted(typeOfProvider(name, providers[name])),
  )
  return [...new Set([...named, ...withKeys])]
}

/** Each is there as soon as it comes, so that a slow provider holds up no other. */
function useListings(providers: string[], isEmbedding: boolean | undefined): Record<string, Listing> {
  const [listings, setListings] = useState<Record<string, Listing>>({})
  const asked = JSON.stringify(providers)
  useEffect(() => {
    for (const provider of JSON.parse(asked) as string[]) {
      const keep = (listing: Listing): void => setListings((before) => ({ ...before, [provider]: listing }))
      call('models.list', { provider, isEmbedding }).then(
        (models) => keep({ models }),
        (error) => keep({ error: messageOf(error) }),
      )
    }
  }, [asked, isEmbedding])
  return listings
}

function ModelFinder({ provider: only, isEmbedding, onPick, onClose }: Picking & { onClose(): void }): ReactNode {
  const inUse = useProvidersInUse()
  const providers = only ? [only] : (inUse ?? [])
  const listings = useListings(providers, isEmbedding)
  const entries = providers.flatMap((provider) =>
    (own(listings, provider)?.models ?? []).map((name) => {
      const model = `${provider}/${name}`
      return { key: model, label: model, choose: () => onPick(model) }
    }),
  )
  const notes = providers.flatMap((provider) => {
    const { models, error } = own(listings, provider) ?? {}
    const none = isEmbedding ? 'It lists no embedding model.' : 'It has no models yet.'
    const note = error ?? (models ? models.length === 0 && none : 'Asking…')
    return note ? (
      <p key={provider} className={error ? 'is-error' : 'muted'}>
        {provider}: {note}
      </p>
    ) : (
      []
    )
  })
  return (
    <Finder label={LABEL} entries={entries} onClose={onClose}>
      {inUse && providers.length === 0 ? <p className="muted">Paste a key or add a server first.</p> : notes}
    </Finder>
  )
}

/** What one provider offers today, or all of them. None is asked anything until it is opened. */
export function ModelMenu({ trigger, ...picking }: Picking & { trigger: ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false)
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger asChild>{trigger}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="menu with-finder model-finder"
          aria-label={LABEL}
          align="end"
          sideOffset={4}
          collisionPadding={8}
        >
          <ModelFinder {...picking} onClose={() => setOpen(false)} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}

/** For a model that has gone, if it is the settings that name it. */
export function ModelReplacement({ provider, model }: { provider: string; model: string }): ReactNode {
  const settings = useCall('settings.read', { workspace: useWorkspace() }, 'settings').data?.settings
  const keys = (['model', 'helper_model', 'embedding_model'] as const).filter((key) => settings?.[key] === model)
  async function replace(chosen: string): Promise<void> {
    for (const key of keys) await changeSetting([key], chosen)
    toast({ message: `${chosen} has replaced ${model} in Settings.` })
  }
  if (keys.length === 0) return null
  return (
    <ModelMenu
      provider={provider}
      isEmbedding={keys[0] === 'embedding_model'}
      trigger={<Button>Choose another</Button>}
      onPick={replace}
    />
  )
}
