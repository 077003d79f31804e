import type { ReactNode } from 'react'
import { isHosted, typeOfProvider } from '#shared/providers.ts'
import { useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { Button } from '../ui/Button.tsx'
import { Menu, MenuItem } from '../ui/Menu.tsx'
import { toast } from '../ui/toasts.tsx'
import { changeSetting } from './change.ts'
import './settings.css'

interface Picking {
  isEmbedding?: boolean
  onPick(model: string): unknown
}

function ProviderModels({ provider, isEmbedding, onPick }: Picking & { provider: string }): ReactNode {
  const { data: models, error } = useCall('models.list', { provider, isEmbedding })
  const none = isEmbedding ? 'It lists no embedding model.' : 'It has no models yet.'
  const note = error ?? (models ? models.length === 0 && none : 'Asking…')
  return (
    <>
      <p className="eyebrow menu-note">{provider}</p>
      {note && <p className={`menu-note ${error ? 'is-error' : 'muted'}`}>{note}</p>}
      {models?.map((model) => (
        <MenuItem key={model} onSelect={() => onPick(`${provider}/${model}`)}>
          {model}
        </MenuItem>
      ))}
    </>
  )
}

function AllModels(picking: Picking): ReactNode {
  const providers = useCall('settings.read', { workspace: useWorkspace() }).data?.settings?.providers
  const { data: withKeys } = useCall('keys.providers', {})
  if (!providers || !withKeys) return null
  const named = Object.keys(providers).filter(
    (name) => !isHosted(name) || !isHosted(typeOfProvider(name, providers[name])),
  )
  const all = [...new Set([...named, ...withKeys])]
  if (all.length === 0) return <p className="muted menu-note">Paste a key or add a server first.</p>
  return all.map((provider) => <ProviderModels key={provider} provider={provider} {...picking} />)
}

/** What one provider offers today, or all of them. None is asked anything until it is opened. */
export function ModelMenu({
  trigger,
  provider,
  ...picking
}: Picking & { trigger: ReactNode; provider?: string }): ReactNode {
  return (
    <Menu trigger={trigger}>
      {provider ? <ProviderModels provider={provider} {...picking} /> : <AllModels {...picking} />}
    </Menu>
  )
}

/** For a model that has gone, if it is the settings that name it. */
export function ModelReplacement({ provider, model }: { provider: string; model: string }): ReactNode {
  const settings = useCall('settings.read', { workspace: useWorkspace() }, 'settings').data?.settings
  const keys = (['model', 'helper_model'] as const).filter((key) => settings?.[key] === model)
  async function replace(chosen: string): Promise<void> {
    for (const key of keys) await changeSetting([key], chosen)
    toast({ message: `${chosen} has taken its place in Settings.` })
  }
  return keys.length > 0 && <ModelMenu provider={provider} trigger={<Button>Choose another</Button>} onPick={replace} />
}
