import { Pencil, Plus, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { fieldList } from '#shared/schema/fields.ts'
import { readWorkerFile } from '#shared/triggers/file.ts'
import { excerpt } from '#shared/wording.ts'
import { save } from '../core/editor-file.ts'
import { useEditor } from '../core/editor-store.ts'
import { showInStudio } from '../core/studio-section.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Switch } from '../ui/choices.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { type ListedWorker, removeWorker, switchWorker, useWorkers } from './actions.ts'
import { NextTimes } from './NextTimes.tsx'
import { WorkerTroubles } from './WorkerCard.tsx'
import { WorkerDialog } from './WorkerDialog.tsx'
import './workers.css'

async function saveWorkflow(): Promise<void> {
  if (!(await save())) throw new Error('The workflow has changed on disk. Compare the two versions first.')
}

function Entry({ worker, onChange }: { worker: ListedWorker; onChange(): void }): ReactNode {
  const { name, when, enabled, text } = worker
  const { trigger, input } = readWorkerFile(text ?? '')
  return (
    <li className="schedule" aria-label={name}>
      <Switch label={when || name} checked={enabled} onChange={(on) => switchWorker(name, on)} />
      {trigger?.kind === 'schedule' && input && <p className="muted one-line">Input: {excerpt(input)}</p>}
      <div className="row">
        <div className="grow">
          {trigger?.kind === 'schedule' && enabled ? (
            <NextTimes schedule={trigger.schedule} />
          ) : (
            <span className="muted">{enabled ? name : 'Off'}</span>
          )}
        </div>
        <IconButton icon={Pencil} label={`Change ${name}`} onClick={onChange} />
        <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => removeWorker(worker)} />
      </div>
      <WorkerTroubles worker={worker} onChange={onChange} />
    </li>
  )
}

/** The workers of the open workflow, in its settings. */
export function ScheduleSection(): ReactNode {
  const workflow = useEditor(({ file }) => file?.name) ?? ''
  const all = useWorkers().data ?? []
  const own = all.filter((worker) => worker.workflow === workflow)

  function edit(worker?: ListedWorker): void {
    const fields = fieldList.safeParse(useEditor.getState().document?.data.inputs).data ?? []
    const within = !worker || worker.trigger === 'schedule' ? { workflow, fields, save: saveWorkflow } : undefined
    const taken = all.map(({ name }) => name)
    openDialog((close) => <WorkerDialog worker={worker} taken={taken} within={within} onClose={close} />)
  }

  return (
    <section className="field section schedules" aria-label="Schedule">
      <h3 className="field-label">Schedule</h3>
      {own.length > 0 && (
        <ul className="stack">
          {own.map((worker) => (
            <Entry key={worker.name} worker={worker} onChange={() => edit(worker)} />
          ))}
        </ul>
      )}
      <div className="row">
        <Button icon={Plus} onClick={() => edit()}>
          Add a schedule
        </Button>
        {own.length > 0 && (
          <Button look="quiet" onClick={() => showInStudio('workers')}>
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
