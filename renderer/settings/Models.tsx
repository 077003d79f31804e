import { Plus, Radar, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { toName } from '#shared/flow/file/name.ts'
import { HOSTED_PROVIDERS, isHosted, LOCAL_SERVERS, PLAIN_SERVER } from '#shared/providers.ts'
import { providerSecret } from '#shared/settings.ts'
import { call } from '../core/api.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { TextFields } from '../ui/TextFields.tsx'
import { CommitInput } from '../ui/typing.tsx'
import { ActiveAgent } from './ActiveAgent.tsx'
import { changeSetting, type ReadSettings } from './change.ts'
import { askToRemove } from './confirm-removal.tsx'
import { LocalServers } from './LocalServers.tsx'
import { ModelChoice } from './ModelChoice.tsx'
import { ProviderKey } from './ProviderKey.tsx'

type Settings = ReadSettings['settings']

const SERVER_FIELDS = {
  address: {
    label: 'Address',
    placeholder: 'http://127.0.0.1:11434/v1',
    help: `${LOCAL_SERVERS.map(({ label }) => label).join(', ')}, or any service that speaks OpenAI’s format.`,
  },
  model: { label: 'Model', placeholder: 'qwen3', help: 'As the server names it.' },
  name: { label: 'Name', placeholder: 'local', help: 'What workflows call this provider.' },
}

function ServerDialog({ settings, onClose }: { settings: Settings; onClose(): void }): ReactNode {
  const [typed, setTyped] = useState({ address: '', model: '', name: '' })
  async function add(): Promise<void> {
    const name = toName(typed.name) || SERVER_FIELDS.name.placeholder
    const [address, model] = [typed.address.trim(), typed.model.trim()]
    if (!/^https?:\/\//i.test(address) || !URL.canParse(address))
      throw new Error('The address needs to begin with http:// or https://.')
    if (isHosted(name) || Object.hasOwn(settings.providers, name))
      throw new Error(`There is already a provider called ${name}. Give this one another name.`)
    await changeSetting(['providers', name], { type: PLAIN_SERVER, base_url: address })
    if (model) await changeSetting(['model'], `${name}/${model}`)
  }
  return (
    <FormDialog title="Add a model server" action="Add" onSubmit={add} onClose={onClose}>
      <TextFields fields={SERVER_FIELDS} typed={typed} onChange={setTyped} />
    </FormDialog>
  )
}

async function removeServer(provider: string, settings: Settings): Promise<void> {
  await call('secrets.remove', { key: providerSecret(provider) })
  for (const key of ['model', 'helper_model'] as const)
    if (settings[key]?.startsWith(`${provider}/`)) await changeSetting([key])
  await changeSetting(['providers', provider])
}

export function Models(read: ReadSettings): ReactNode {
  const { settings } = read
  const [searches, setSearches] = useState(0)
  const servers = Object.entries(settings.providers).filter(([name]) => !isHosted(name))
  const names = servers.map(([name]) => name)
  return (
    <>
      <ModelChoice
        setting="model"
        value={settings.model}
        servers={names}
        label="Model"
        placeholder="provider/model"
        help="For steps and agents that name none."
      />
      <ModelChoice
        setting="helper_model"
        value={settings.helper_model}
        servers={names}
        label="Helper model"
        placeholder="The same"
        help="Extracts, and judges links, rules, guardrails and approvals."
      />
      <ActiveAgent {...read} />
      <hr />
      {HOSTED_PROVIDERS.map(({ type: provider, label, variables, example }) => (
        <div key={provider} className="setting">
          <h3>{label}</h3>
          <ProviderKey
            provider={provider}
            label={label}
            placeholder={`Paste a key, or set ${variables[0]}`}
            onKept={() => settings.model ?? changeSetting(['model'], `${provider}/${example}`)}
          />
        </div>
      ))}
      {servers.map(([provider, { base_url = '' }]) => (
        <div key={provider} className="setting">
          <h3 className="one-line">{provider}</h3>
          <div className="stack">
            <div className="row">
              <CommitInput
                className="mono"
                aria-label={`Address of ${provider}`}
                value={base_url}
                onCommit={(address) => changeSetting(['providers', provider, 'base_url'], address)}
              />
              <IconButton
                icon={Trash2}
                label={`Remove ${provider}`}
                onClick={() => askToRemove(provider, 'key', () => removeServer(provider, settings))}
              />
            </div>
            <ProviderKey provider={provider} label={provider} placeholder="A key, if it needs one" />
          </div>
        </div>
      ))}
      {searches > 0 && <LocalServers key={searches} settings={settings} onUsed={() => setSearches(0)} />}
      <div className="row">
        <Button icon={Radar} onClick={() => setSearches(searches + 1)}>
          Find servers on this machine
        </Button>
        <Button icon={Plus} onClick={() => openDialog((close) => <ServerDialog settings={settings} onClose={close} />)}>
          Add a model server
        </Button>
      </div>
    </>
  )
}
