import { CalendarClock, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { WORKER_FOLDER } from '#shared/triggers/file.ts'
import { Button } from '../ui/Button.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { Empty, Notice } from '../ui/Notice.tsx'
import { type ListedWorker, useWorkers } from './actions.ts'
import { WorkerCard } from './WorkerCard.tsx'
import { WorkerDialog } from './WorkerDialog.tsx'
import './workers.css'

export function WorkerList(): ReactNode {
  const { data: workers, error } = useWorkers()
  const taken = workers?.map(({ name }) => name) ?? []
  const edit = (worker?: ListedWorker): void =>
    openDialog((close) => <WorkerDialog worker={worker} taken={taken} onClose={close} />)
  const addButton = (
    <Button look="primary" icon={Plus} onClick={() => edit()}>
      Add a worker
    </Button>
  )
  return (
    <>
      <header className="bar">
        <h1>Workers</h1>
        <span className="muted grow one-line">{WORKER_FOLDER}</span>
        {workers?.length !== 0 && addButton}
      </header>
      {workers?.length === 0 ? (
        <Empty icon={CalendarClock} title="No workers yet" action={addButton}>
          A worker starts a workflow by itself: on a schedule, when a file lands, or when another program calls.
        </Empty>
      ) : (
        <div className="page stack">
          {error && <Notice tone="error">{error}</Notice>}
          {workers?.map((worker) => (
            <WorkerCard key={worker.name} worker={worker} onChange={() => edit(worker)} />
          ))}
          {workers && (
            <p className="field-help">
              Workers run while Stepwell is open or in the tray, and under <code>stepwell serve</code>.
            </p>
          )}
        </div>
      )}
    </>
  )
}
