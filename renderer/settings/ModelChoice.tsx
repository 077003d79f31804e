import { List } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { messageOf } from '#shared/errors.ts'
import { splitModel } from '#shared/settings.ts'
import { grouped } from '#shared/wording.ts'
import { call } from '../core/api.ts'
import { Button } from '../ui/Button.tsx'
import { Field } from '../ui/Field.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'
import { CommitInput } from '../ui/typing.tsx'
import { changeSetting, type ReadSettings } from './change.ts'
import { ModelMenu } from './ModelMenu.tsx'
import { modelProblem } from './model-problem.ts'

type ModelTest = { model: string; ms?: number; error?: string }

interface ModelChoiceProps {
  setting: 'model' | 'helper_model' | 'embedding_model'
  settings: ReadSettings['settings']
  label: string
  help: string
  placeholder: string
}

/** A model of the settings. No provider is asked anything until the list is opened or Test is pressed. */
export function ModelChoice({ setting, settings, label, help, placeholder }: ModelChoiceProps): ReactNode {
  const value = settings[setting] ?? ''
  const isEmbedding = setting === 'embedding_model'
  const [refused, setRefused] = useState<string>()
  const [latest, setLatest] = useState<ModelTest>()
  const result = latest?.model === value ? latest : undefined
  const isTesting = result !== undefined && result.ms === undefined && result.error === undefined

  function commit(model: string): unknown {
    const isModel = model === '' || splitModel(model) !== undefined
    setRefused(isModel ? undefined : model)
    return isModel && changeSetting([setting], model || undefined)
  }
  async function test(): Promise<void> {
    setLatest({ model: value })
    const outcome = await call('models.test', { model: value, isEmbedding }).then(
      (ms) => ({ ms }),
      (error) => ({ error: messageOf(error) }),
    )
    setLatest((now) => (now?.model === value ? { model: value, ...outcome } : now))
  }

  const shown = refused ?? value
  const fault = (shown && modelProblem(settings, shown)) || result?.error
  const answered = result?.ms !== undefined && (
    <span className="row" role="status">
      <StatusGlyph status="done" />
      It answered in {grouped(result.ms)} ms.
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
            onRetype={() => setRefused(undefined)}
          />
          <ModelMenu
            isEmbedding={isEmbedding}
            onPick={commit}
            trigger={
              <Button icon={List} aria-label={`Choose the ${label.toLowerCase()}`}>
                Choose
              </Button>
            }
          />
          <Button aria-label={`Test the ${label.toLowerCase()}`} disabled={!value || isTesting} onClick={test}>
            {isTesting ? 'Testing…' : 'Test'}
          </Button>
        </div>
      )}
    </Field>
  )
}
