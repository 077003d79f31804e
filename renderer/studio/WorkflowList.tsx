import { FileUp, Plus, Search, Workflow } from 'lucide-react'
import { type ReactNode, useDeferredValue, useState } from 'react'
import { own } from '#shared/value.ts'
import { useCall } from '../core/api.ts'
import { runCommand } from '../core/commands.ts'
import { useLive } from '../core/live.ts'
import { folderName, useWorkspace } from '../core/location.ts'
import { openWorkflow } from '../core/navigation.ts'
import { useLookingAgain } from '../triggers/actions.ts'
import { Button } from '../ui/Button.tsx'
import { Empty, Notice } from '../ui/Notice.tsx'
import { SearchField } from '../ui/SearchField.tsx'
import { Standing } from './Standing.tsx'
import { WorkflowRow } from './WorkflowRow.tsx'
import { groupsOf } from './workflow-groups.ts'
import './home.css'

/** More than fill the window. The rest are drawn just after. */
const FIRST_ROWS = 20

/** The home: how things stand, and then the workflows. */
export function WorkflowList(): ReactNode {
  const workspace = useWorkspace()
  const { data: workflows, error } = useCall('workflows.list', { workspace }, 'workflows')
  const activity = useLive('runs.activity', { workspace }, 'runs', 'tasks', 'workflows', 'settings')
  const triggers = useLive('triggers.list', { workspace }, 'triggers', 'workflows')
  useLookingAgain()
  const triggersOf = Map.groupBy(triggers.data ?? [], ({ workflow }) => workflow)
  // All at once, so that no row moves from under the pointer.
  const isReady = [activity, triggers].every(({ isStale }) => !isStale) && (workflows ?? error) !== undefined
  const drawsAll = useDeferredValue(isReady)
  const [typed, setTyped] = useState('')
  const groups = groupsOf(workflows ?? [], typed)
  const firstRows = new Set(groups.flatMap(({ listed }) => listed).slice(0, FIRST_ROWS))
  // With no heading, the list would seem to be part of what needs attention.
  const isBelowRuns = typed === '' && Object.keys(activity.data?.workflows ?? {}).length > 0
  const otherwise = groups.length > 1 ? 'No category' : isBelowRuns && 'All workflows'
  const fault = error ?? activity.error
  const isEmpty = workflows?.length === 0
  const buttons = (
    <div className="row">
      <Button icon={FileUp} onClick={() => runCommand('workflow.import')}>
        Import
      </Button>
      <Button look="primary" icon={Plus} onClick={() => runCommand('workflow.new')}>
        New workflow
      </Button>
    </div>
  )

  function openFirst(): void {
    const first = groups[0]?.listed[0]
    if (first && typed.trim()) void openWorkflow(first.workflow)
  }

  function content(): ReactNode {
    if (isEmpty) {
      return (
        <Empty icon={Workflow} title="No workflows in this folder yet" action={buttons}>
          A workflow is a plain file under .agents/workflows, which you can keep in git with the rest.
        </Empty>
      )
    }
    if (workflows && groups.length === 0) {
      return (
        <Empty
          icon={Search}
          title="No workflow matches"
          action={<Button onClick={() => setTyped('')}>Show all</Button>}
        >
          Names, titles, descriptions and categories are searched.
        </Empty>
      )
    }
    return (
      <div className="page stack home">
        {fault && <Notice tone="error">{fault}</Notice>}
        {isReady && activity.data && typed === '' && (
          <Standing activity={activity.data} triggers={triggers.data ?? []} />
        )}
        {(isReady ? groups : []).map(({ heading, listed }) => (
          <section key={heading} className="field">
            {(heading || otherwise) && <h2 className="eyebrow">{heading || otherwise}</h2>}
            <ul className="sheet listing">
              {listed
                .filter((listing) => drawsAll || firstRows.has(listing))
                .map((listing) => (
                  <WorkflowRow
                    key={listing.workflow}
                    listing={listing}
                    activity={own(activity.data?.workflows ?? {}, listing.workflow)}
                    triggers={triggersOf.get(listing.workflow)}
                  />
                ))}
            </ul>
          </section>
        ))}
      </div>
    )
  }

  return (
    <>
      <header className="bar">
        <h1>Workflows</h1>
        <span className="muted grow one-line">{folderName(workspace)}</span>
        {!isEmpty && <SearchField label="Search the workflows" value={typed} onChange={setTyped} onEnter={openFirst} />}
        {!isEmpty && buttons}
      </header>
      {content()}
    </>
  )
}
