import { Pencil, Plus, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { fieldList } from '#shared/schema/fields.ts'
import { readTriggerFile } from '#shared/triggers/file.ts'
import { triggerDefinitions } from '#shared/triggers/registry.ts'
import { excerpt } from '#shared/wording.ts'
import { save } from '../core/editor-file.ts'
import { useEditor } from '../core/editor-store.ts'
import { showInStudio } from '../core/studio-section.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Switch } from '../ui/choices.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { type ListedTrigger, removeTrigger, switchTrigger, useTriggers } from './actions.ts'
import { NextTimes } from './NextTimes.tsx'
import { TriggerProblems } from './TriggerCard.tsx'
import { TriggerDialog } from './TriggerDialog.tsx'
import './triggers.css'

async function saveWorkflow(): Promise<void> {
  if (!(await save())) throw new Error('The workflow has changed on disk. Compare the two versions first.')
}

function Entry({ trigger, onChange }: { trigger: ListedTrigger; onChange(): void }): ReactNode {
  const { name, when, enabled, text } = trigger
  const { source, input } = readTriggerFile(text ?? '')
  return (
    <li className="schedule" aria-label={name}>
      <Switch label={when || name} checked={enabled} onChange={(on) => switchTrigger(name, on)} />
      {source?.schedule && input && <p className="muted one-line">Input: {excerpt(input)}</p>}
      <div className="row">
        <div className="grow">
          {source?.schedule && enabled ? (
            <NextTimes schedule={source.schedule} />
          ) : (
            <span className="muted">{enabled ? name : 'Off'}</span>
          )}
        </div>
        <IconButton icon={Pencil} label={`Change ${name}`} onClick={onChange} />
        <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => removeTrigger(trigger)} />
      </div>
      <TriggerProblems trigger={trigger} onChange={onChange} />
    </li>
  )
}

/** The triggers of the open workflow, in its settings. */
export function ScheduleSection(): ReactNode {
  const workflow = useEditor(({ file }) => file?.name) ?? ''
  const all = useTriggers().data ?? []
  const own = all.filter((trigger) => trigger.workflow === workflow)

  function edit(trigger?: ListedTrigger): void {
    const fields = fieldList.safeParse(useEditor.getState().document?.data.inputs).data ?? []
    const within =
      !trigger || (trigger.trigger && triggerDefinitions[trigger.trigger].form === 'times')
        ? { workflow, fields, save: saveWorkflow }
        : undefined
    const taken = all.map(({ name }) => name)
    openDialog((close) => <TriggerDialog trigger={trigger} taken={taken} within={within} onClose={close} />)
  }

  return (
    <section className="field section schedules" aria-label="Schedule">
      <h3 className="field-label">Schedule</h3>
      {own.length > 0 && (
        <ul className="stack">
          {own.map((trigger) => (
            <Entry key={trigger.name} trigger={trigger} onChange={() => edit(trigger)} />
          ))}
        </ul>
      )}
      <div className="row">
        <Button icon={Plus} onClick={() => edit()}>
          Add a schedule
        </Button>
        {own.length > 0 && (
          <Button look="quiet" onClick={() => showInStudio('triggers')}>
            Open Workers
          </Button>
        )}
      </div>
      {own.length > 0 && (
        <p className="field-help">It runs the workflow as saved. Its permissions and limits are in Workers.</p>
      )}
    </section>
  )
}
