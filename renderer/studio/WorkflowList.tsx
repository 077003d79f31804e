import { CircleAlert, Ellipsis, Plus, Workflow } from 'lucide-react'
import type { ReactNode } from 'react'
import type { WorkflowListing } from '#shared/api.ts'
import { isError } from '#shared/flow/check.ts'
import { counted } from '#shared/wording.ts'
import { useCall } from '../api.ts'
import { runCommand } from '../shell/commands.ts'
import { openWorkflow } from '../shell/navigation.ts'
import { folderName, useWorkspace } from '../shell/place.ts'
import { Button } from '../ui/Button.tsx'
import { Empty, Notice } from '../ui/Notice.tsx'
import { WorkflowMenu } from './WorkflowMenu.tsx'
import './studio.css'

function Row({ workflow, title, description, steps, problems, unsaved }: WorkflowListing): ReactNode {
  const errors = problems.filter(isError)
  return (
    <li className="row">
      <button type="button" className="pick grow" onClick={() => openWorkflow(workflow)}>
        <span className="tile" data-group={errors.length > 0 ? undefined : 0}>
          {errors.length > 0 ? <CircleAlert /> : <Workflow />}
        </span>
        <span className="grow">
          <strong className="one-line">
            {title ?? workflow} {title && <span className="muted mono">/{workflow}</span>}
          </strong>
          <small className="one-line">
            {unsaved === 'only' ? 'It has no file. Open it to save it.' : (description ?? errors[0]?.message)}
          </small>
        </span>
        {unsaved && <span className="is-warning figures">Unsaved edits</span>}
        {errors.length > 0 ? (
          <span className="is-error figures">{counted(errors.length, 'problem')}</span>
        ) : (
          unsaved !== 'only' && <small className="figures">{counted(steps, 'step')}</small>
        )}
      </button>
      <WorkflowMenu
        name={workflow}
        trigger={<Button look="quiet" className="icon" icon={Ellipsis} aria-label={`More for ${workflow}`} />}
      />
    </li>
  )
}

export function WorkflowList(): ReactNode {
  const workspace = useWorkspace()
  const { data: workflows, error } = useCall('workflows.list', { workspace }, 'workflows')
  const categories = [...Map.groupBy(workflows ?? [], ({ category }) => category ?? '')].sort(([a], [b]) =>
    a.localeCompare(b),
  )
  const newButton = (
    <Button look="primary" icon={Plus} onClick={() => runCommand('workflow.new')}>
      New workflow
    </Button>
  )
  return (
    <>
      <header className="bar">
        <h1>Workflows</h1>
        <span className="muted grow one-line">{folderName(workspace)}</span>
        {workflows?.length !== 0 && newButton}
      </header>
      {workflows?.length === 0 ? (
        <Empty icon={Workflow} title="No workflows in this folder yet" action={newButton}>
          A workflow is a plain file under .agents/workflows, which you can keep in git with the rest.
        </Empty>
      ) : (
        <div className="page stack">
          {error && <Notice tone="error">{error}</Notice>}
          {categories.map(([category, listed]) => (
            <section key={category} className="field">
              {category && <h2 className="eyebrow">{category}</h2>}
              <ul className="sheet listing">
                {listed.map((listing) => (
                  <Row key={listing.workflow} {...listing} />
                ))}
              </ul>
            </section>
          ))}
        </div>
      )}
    </>
  )
}
