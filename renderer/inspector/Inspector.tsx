import { ChevronsRight, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { counted } from '#shared/wording.ts'
import { modelIn } from '../canvas/operations.ts'
import { isEditable, useEditor } from '../editor/store.ts'
import { StepDetail } from '../runs/StepDetail.tsx'
import { stepIdOf, useReading, useShownRun } from '../runs/shown-run.ts'
import { commandProps } from '../shell/commands.ts'
import { IconButton } from '../ui/Button.tsx'
import { Segments } from '../ui/choices.tsx'
import { StepTile } from '../ui/StepTile.tsx'
import { LinkSettings } from './LinkSettings.tsx'
import { StepSettings } from './StepSettings.tsx'
import { WorkflowSettings } from './WorkflowSettings.tsx'
import './inspector.css'

const SIDES = [
  { value: 'settings', label: 'Settings' },
  { value: 'run', label: 'This run' },
] as const

/** The row picked in the run panel if it lies in this step, and otherwise the step itself. */
function StepInRun({ id }: { id: string }): ReactNode {
  const run = useReading()?.run
  const picked = useShownRun((shown) => shown.picked)
  const inside = picked && stepIdOf(picked) === id ? run?.parts.get(picked) : undefined
  const work = inside ?? run?.root.steps.find(({ node }) => node.step.id === id)
  return <div className="section">{run && work?.kind === 'work' && <StepDetail run={run} work={work} />}</div>
}

export function Inspector(): ReactNode {
  const model = useEditor(modelIn)
  const selection = useEditor((editor) => editor.selection)
  const canEdit = useEditor(isEditable)
  const canDelete = useEditor(({ pane }) => pane === 'canvas')
  const steps = selection.steps.flatMap((key) => model.byKey.get(key) ?? [])
  const links = model.links.filter(({ key }) => selection.links.includes(key))
  const count = steps.length + links.length
  const [step, link] = count === 1 ? [steps[0], links[0]] : []
  // A step that has since been deleted can still be picked in a past run.
  const id = selection.steps.length === 1 ? selection.steps[0] : undefined
  const isInRun = useShownRun(({ marks }) => id !== undefined && marks.steps.has(id))
  const side = useShownRun(({ inspects }) => (isInRun ? inspects : 'settings'))

  const ends = link && [link.from, link.to].map((key) => model.byKey.get(key)?.title).join(' → ')
  const title = step
    ? (step.definition?.label ?? 'Step')
    : (ends ?? (count > 1 ? 'Selection' : side === 'run' ? id : 'Workflow'))

  function settings(): ReactNode {
    if (step) return <StepSettings key={step.index} step={step} />
    if (link) return <LinkSettings key={link.key} link={link} />
    if (count === 0) return <WorkflowSettings />
    return (
      <p className="section muted">
        {counted(steps.length, 'step')} and {counted(links.length, 'link')} are selected.
      </p>
    )
  }

  return (
    <aside className="inspector" aria-label="Inspector">
      <header className="bar">
        {step && <StepTile definition={step.definition} />}
        <h2 className="grow one-line">{title}</h2>
        {count > 0 && canDelete && <IconButton icon={Trash2} disabled={!canEdit} {...commandProps('canvas.delete')} />}
        <IconButton icon={ChevronsRight} {...commandProps('editor.inspector')} />
      </header>
      {step && isInRun && (
        <Segments
          label="Show"
          value={side}
          choices={SIDES}
          onChange={(inspects) => useShownRun.setState({ inspects })}
        />
      )}
      <div className="inspector-body">
        {id && side === 'run' ? <StepInRun id={id} /> : <fieldset disabled={!canEdit}>{settings()}</fieldset>}
      </div>
    </aside>
  )
}
