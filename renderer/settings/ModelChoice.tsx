import { List } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { messageOf } from '#shared/errors.ts'
import { HOSTED_PROVIDERS } from '#shared/providers.ts'
import { MODEL_HELP, splitModel } from '#shared/settings.ts'
import { call, useCall } from '../core/api.ts'
import { Button } from '../ui/Button.tsx'
import { Field } from '../ui/Field.tsx'
import { Menu, MenuItem } from '../ui/Menu.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'
import { CommitInput } from '../ui/typing.tsx'
import { changeSetting } from './change.ts'

interface ListProps {
  provider: string
  onPick(model: string): unknown
}

function ProviderModels({ provider, onPick }: ListProps): ReactNode {
  const { data: models, error } = useCall('models.list', { provider })
  const note = error ?? (models ? models.length === 0 && 'It has no models yet.' : 'Asking…')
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

function HostedModels(props: ListProps): ReactNode {
  return useCall('keys.source', { provider: props.provider }).data && <ProviderModels {...props} />
}

type ModelTest = { model: string; ms?: number; error?: string }

interface ModelChoiceProps {
  setting: 'model' | 'helper_model'
  value: string | undefined
  /** The providers that are not hosted. */
  servers: string[]
  label: string
  help: string
  placeholder: string
}

/** A model of the settings. No provider is asked anything until the list is opened or Test is pressed. */
export function ModelChoice({ setting, value = '', servers, label, help, placeholder }: ModelChoiceProps): ReactNode {
  const [isWrong, setWrong] = useState(false)
  const [latest, setLatest] = useState<ModelTest>()
  const result = latest?.model === value ? latest : undefined
  const isTesting = result !== undefined && result.ms === undefined && result.error === undefined

  function commit(model: string): unknown {
    const isModel = model === '' || splitModel(model) !== undefined
    setWrong(!isModel)
    return isModel && changeSetting([setting], model || undefined)
  }
  async function test(): Promise<void> {
    setLatest({ model: value })
    const outcome = await call('models.test', { model: value }).then(
      (ms) => ({ ms }),
      (error) => ({ error: messageOf(error) }),
    )
    setLatest((now) => (now?.model === value ? { model: value, ...outcome } : now))
  }

  const fault = isWrong ? `This ${MODEL_HELP}` : result?.error
  const answered = result?.ms !== undefined && (
    <span className="row" role="status">
      <StatusGlyph status="done" />
      It answered in {result.ms.toLocaleString('en')} ms.
    </span>
  )
  return (
    <Field label={label} help={answered || help} problems={fault ? [{ message: fault }] : []}>
      {(labelling) => (
        <div className="row">
          <CommitInput
            {...labelling}
            className="mono"
            value={value}
            placeholder={placeholder}
            onCommit={commit}
            onRetype={() => setWrong(false)}
          />
          <Menu
            trigger={
              <Button icon={List} aria-label={`Choose the ${label.toLowerCase()}`}>
                Choose
              </Button>
            }
          >
            {servers.map((provider) => (
              <ProviderModels key={provider} provider={provider} onPick={commit} />
            ))}
            {HOSTED_PROVIDERS.map(({ type: provider }) => (
              <HostedModels key={provider} provider={provider} onPick={commit} />
            ))}
            <p className="muted menu-note if-alone">Paste a key or add a server first.</p>
          </Menu>
          <Button aria-label={`Test the ${label.toLowerCase()}`} disabled={!value || isTesting} onClick={test}>
            {isTesting ? 'Testing…' : 'Test'}
          </Button>
        </div>
      )}
    </Field>
  )
}
