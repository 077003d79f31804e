import { CalendarClock, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { readTriggerFile, TRIGGER_FOLDER } from '#shared/triggers/file.ts'
import { Button } from '../ui/Button.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { Empty, Notice } from '../ui/Notice.tsx'
import { type ListedTrigger, useTriggers } from './actions.ts'
import { TriggerCard } from './TriggerCard.tsx'
import { TriggerDialog } from './TriggerDialog.tsx'
import './triggers.css'

export function TriggerList(): ReactNode {
  const { data: triggers, error } = useTriggers()
  const taken = triggers?.map(({ name }) => name) ?? []
  const edit = (trigger?: ListedTrigger): void =>
    openDialog((close) => <TriggerDialog trigger={trigger} taken={taken} onClose={close} />)
  const addButton = (
    <Button look="primary" icon={Plus} onClick={() => edit()}>
      Add a worker
    </Button>
  )
  return (
    <>
      <header className="bar">
        <h1>Workers</h1>
        <span className="muted grow one-line">{TRIGGER_FOLDER}</span>
        {triggers?.length !== 0 && addButton}
      </header>
      {triggers?.length === 0 ? (
        <Empty icon={CalendarClock} title="No workers yet" action={addButton}>
          A worker starts a workflow by itself: on a schedule, when a file lands, or when another program calls.
        </Empty>
      ) : (
        <div className="page stack">
          {error && <Notice tone="error">{error}</Notice>}
          {triggers?.map((trigger) => (
            <TriggerCard key={trigger.name} trigger={trigger} onChange={() => edit(trigger)} />
          ))}
          {triggers && (
            <p className="field-help">
              Workers run while Stepwell is open or in the tray, and under <code>stepwell serve</code>.
              {triggers.some(({ text }) => readTriggerFile(text ?? '').isOnCluster) &&
                ' Those on the cluster need only a runner.'}
            </p>
          )}
        </div>
      )}
    </>
  )
}
