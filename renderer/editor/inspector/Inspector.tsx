import { ChevronDown, ChevronsRight, ChevronUp, Columns3, Trash2 } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useState } from 'react'
import { useShallow } from 'zustand/shallow'
import { withGroups } from '#shared/flow/graph/graph.ts'
import { commandProps } from '../../core/commands.ts'
import { modelIn, selectedIn } from '../../core/editor-model.ts'
import { isEditable, useEditor } from '../../core/editor-store.ts'
import { ownStepOf, stepRunAt, useRunLog, useSelectedRun } from '../../core/selected-run.ts'
import { StepMenu, StepRunButtons } from '../../debug/buttons.tsx'
import { PinnedOutput } from '../../debug/PinNotices.tsx'
import { StepDetail } from '../../runs/StepDetail.tsx'
import { IconButton } from '../../ui/Button.tsx'
import { Segments } from '../../ui/choices.tsx'
import { StepTile } from '../../ui/StepTile.tsx'
import { ItemPicker } from '../canvas/ItemPicker.tsx'
import { focusCanvas } from '../canvas/viewport.ts'
import { DataToUse } from './DataToUse.tsx'
import { LinkSettings } from './LinkSettings.tsx'
import { NoteSettings, SeveralSettings } from './SelectionSettings.tsx'
import { SideBySide } from './SideBySide.tsx'
import { StepSettings } from './StepSettings.tsx'
import { WorkflowSettings } from './WorkflowSettings.tsx'
import './inspector.css'
import './data-to-use.css'

const SIDES = [
  { value: 'settings', label: 'Settings' },
  { value: 'run', label: 'This run' },
] as const

/** The row picked in the run panel if it lies in this step, and otherwise the step itself. */
function StepInRun({ id }: { id: string }): ReactNode {
  const run = useRunLog()?.run
  const picked = useSelectedRun((shown) => shown.picked)
  const shown = useSelectedRun(({ marks }) => marks.steps.get(id)?.stepRun)
  const inside = run && stepRunAt(run, picked)
  const work = inside && ownStepOf(inside).node.step.id === id ? inside : shown
  if (!run || !work) return null
  const groups = withGroups(ownStepOf(work).node).filter(({ members }) => members)
  return (
    <div className="stack section">
      {groups.reverse().map(({ step }) => (
        <ItemPicker key={step.id} group={step.id} />
      ))}
      <StepDetail run={run} stepRun={work} actions={<StepRunButtons stepRun={work} />} />
    </div>
  )
}

/** Unless the key was for a list of suggestions, a menu or a dialog. */
function isEscape({ key, defaultPrevented, currentTarget, target, nativeEvent }: KeyboardEvent): boolean {
  const isOwn = target instanceof Element && currentTarget.contains(target)
  return key === 'Escape' && isOwn && !defaultPrevented && !nativeEvent.isComposing
}

export function Inspector(): ReactNode {
  const editor = useEditor(useShallow(({ document, selection }) => ({ document, selection })))
  const [model, selected, { selection }] = [modelIn(editor), selectedIn(editor), editor]
  const canEdit = useEditor(isEditable)
  const canDelete = useEditor(({ pane }) => pane === 'canvas')
  const { steps, links, notes, count } = selected
  const [step, link, note] = count === 1 ? [steps[0], links[0], notes[0]] : []
  // A step that has since been deleted can still be picked in a past run.
  const id = selection.steps.length === 1 ? selection.steps[0] : undefined
  const isInRun = useSelectedRun(({ marks }) => id !== undefined && marks.steps.has(id))
  const side = useSelectedRun(({ inspects }) => (isInRun ? inspects : 'settings'))

  // A run takes the place of the settings, and of the one that had the focus.
  useEffect(() => {
    if (side === 'run' && document.activeElement === document.body) focusCanvas()
  }, [side])

  const [showsData, setShowsData] = useState(true)
  // It ends with the selection that it was opened on.
  const [widened, widen] = useState<number>()
  if (widened !== undefined && widened !== step?.index) widen(undefined)
  const isWide = step !== undefined && widened === step.index
  const dataPath = step ? ['nodes', step.index, 'input'] : link && ['edges', link.index, 'when']

  function leaveOnEscape(event: KeyboardEvent): void {
    if (!isEscape(event)) return
    widen(undefined)
    focusCanvas()
  }

  const ends = link && [link.from, link.to].map((key) => model.byKey.get(key)?.title).join(' → ')
  const title = step
    ? (step.definition?.label ?? 'Step')
    : (ends ?? (note ? 'Sticky note' : count > 1 ? 'Selection' : side === 'run' ? id : 'Workflow'))

  function settings(): ReactNode {
    if (step) return <StepSettings step={step} />
    if (link) return <LinkSettings link={link} />
    if (note) return <NoteSettings note={note} />
    return count === 0 ? <WorkflowSettings /> : <SeveralSettings selected={selected} />
  }

  // With a key, so that another step's settings open at their top.
  const body = (
    <div key={step?.index ?? link?.key ?? note?.key} className="inspector-body">
      {id && side === 'run' && !isWide ? <StepInRun id={id} /> : <fieldset disabled={!canEdit}>{settings()}</fieldset>}
    </div>
  )

  return (
    <aside className={isWide ? 'inspector is-wide' : 'inspector'} aria-label="Inspector" onKeyDown={leaveOnEscape}>
      <header className="bar">
        {step && <StepTile definition={step.definition} />}
        <h2 className="grow one-line">{title}</h2>
        {step && (
          <IconButton
            icon={Columns3}
            label="Side by side"
            aria-pressed={isWide}
            onClick={() => widen(isWide ? undefined : step.index)}
          />
        )}
        {step && <StepMenu />}
        {count > 0 && canDelete && <IconButton icon={Trash2} disabled={!canEdit} {...commandProps('canvas.delete')} />}
        <IconButton icon={ChevronsRight} {...commandProps('editor.inspector')} />
      </header>
      {step && <PinnedOutput id={step.key} />}
      {step && isInRun && !isWide && (
        <Segments
          label="Show"
          value={side}
          choices={SIDES}
          onChange={(inspects) => useSelectedRun.setState({ inspects })}
        />
      )}
      {isWide ? <SideBySide step={step}>{body}</SideBySide> : body}
      {dataPath && side === 'settings' && !isWide && (
        <section className="data-to-use" aria-label="Data to use">
          <button type="button" className="row" aria-expanded={showsData} onClick={() => setShowsData(!showsData)}>
            <span className="grow">Data to use</span>
            {showsData ? <ChevronDown /> : <ChevronUp />}
          </button>
          {showsData && <DataToUse path={dataPath} />}
        </section>
      )}
    </aside>
  )
}
