import { CircleAlert, Ellipsis, FileUp, Plus, Search, Workflow } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useState } from 'react'
import type { WorkflowListing } from '#shared/api.ts'
import { isError, isMistake } from '#shared/flow/check/check.ts'
import { counted } from '#shared/wording.ts'
import { useCall } from '../core/api.ts'
import { runCommand } from '../core/commands.ts'
import { folderName, useWorkspace } from '../core/location.ts'
import { openWorkflow } from '../core/navigation.ts'
import { Button } from '../ui/Button.tsx'
import { Empty, Notice } from '../ui/Notice.tsx'
import { WorkflowMenu } from './WorkflowMenu.tsx'
import { groupsOf } from './workflow-groups.ts'

function Row({ workflow, title, description, steps, problems, unsaved }: WorkflowListing): ReactNode {
  const errors = problems.filter(isError).filter(isMistake)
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
  const [typed, setTyped] = useState('')
  const groups = groupsOf(workflows ?? [], typed)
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

  function onSearchKey({ key, nativeEvent }: KeyboardEvent): void {
    if (nativeEvent.isComposing) return
    const first = groups[0]?.listed[0]
    if (key === 'Escape') setTyped('')
    else if (key === 'Enter' && first && typed.trim()) void openWorkflow(first.workflow)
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
      <div className="page stack workflow-groups">
        {error && <Notice tone="error">{error}</Notice>}
        {groups.map(({ heading, listed }) => (
          <section key={heading} className="field">
            {(heading || groups.length > 1) && <h2 className="eyebrow">{heading || 'No category'}</h2>}
            <ul className="sheet listing">
              {listed.map((listing) => (
                <Row key={listing.workflow} {...listing} />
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
        {!isEmpty && (
          <div className="workflow-search">
            <Search />
            <input
              type="search"
              className="input"
              aria-label="Search the workflows"
              placeholder="Search"
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
              onKeyDown={onSearchKey}
            />
          </div>
        )}
        {!isEmpty && buttons}
      </header>
      {content()}
    </>
  )
}
