import {
  type EdgeChangeset,
  type NodeChangeset,
  Panel,
  ReactFlow,
  useReactFlow,
  useViewportStore,
  type Viewport,
  ViewportPortal,
} from '@xyflow/react'
import { LayoutGrid, Maximize, MousePointerClick, Plus, Search, StickyNote, ZoomIn, ZoomOut } from 'lucide-react'
import {
  type KeyboardEvent,
  memo,
  type ReactNode,
  useCallback,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react'
import { useShallow } from 'zustand/shallow'
import { present } from '#shared/errors.ts'
import { GRID } from '#shared/flow/canvas/model.ts'
import { commandProps } from '../../core/commands.ts'
import { currentModel, modelIn, selectedIn } from '../../core/editor-model.ts'
import { isEditable, type Selection, useEditor } from '../../core/editor-store.ts'
import { focusIsAbove } from '../../core/focused-field.ts'
import { Button, IconButton } from '../../ui/Button.tsx'
import { Empty } from '../../ui/Notice.tsx'
import { type Drag, dragOf, NO_DRAG, putDown, useDropTarget } from './arranging.ts'
import { CanvasMenu } from './CanvasMenu.tsx'
import { listenToClipboard } from './clipboard.ts'
import { Dots } from './Dots.tsx'
import {
  edgesOf,
  type LinkEdge,
  type NoteNode,
  nodesOf,
  notesOf,
  type Plan,
  planOf,
  type StepNode,
} from './elements.ts'
import { GroupFrame } from './GroupFrame.tsx'
import { onCanvasKey } from './keys.ts'
import { LinkLine } from './LinkLine.tsx'
import { Minimap } from './Minimap.tsx'
import { NoteCard } from './NoteCard.tsx'
import { distanceAt, openingView } from './opening.ts'
import { boxOf } from './operations.ts'
import { onDoubleClick, onLinkDropped } from './pointer.ts'
import { StartCards } from './StartCards.tsx'
import { StepCard } from './StepCard.tsx'
import { STARTS, type StartsNode, startsNodeOf, startsOf } from './starts.ts'
import { attachViewport, bringIntoView, focusCanvas } from './viewport.ts'
import '@xyflow/react/base.css'
import './canvas.css'
import './card.css'
import './link.css'

export const NODE_TYPES = { step: StepCard, frame: GroupFrame, note: NoteCard, starts: StartCards }
export const EDGE_TYPES = { link: LinkLine }
const SNAP: [number, number] = [GRID, GRID]
const MINIMAP_FROM = 8
/** From this many steps, only those in view are in the page. */
export const CULLED_FROM = 150
const ADDS_TO_SELECTION = ['Control', 'Meta', 'Shift']

function changeSelection(kind: keyof Selection, changes: { id: string; selected: boolean }[]): void {
  if (changes.length === 0) return
  const { selection } = useEditor.getState()
  const keys = new Set(selection[kind])
  for (const { id, selected } of changes) keys[selected ? 'add' : 'delete'](id)
  useEditor.setState({ selection: { ...selection, [kind]: [...keys] } })
}

function onEdgesChange(changes: EdgeChangeset<LinkEdge>): void {
  changeSelection('links', changes.getByType('select'))
}

const Controls = memo(function Controls(): ReactNode {
  const canEdit = useEditor(isEditable)
  return (
    <Panel position="bottom-left" className="canvas-controls">
      <IconButton icon={Plus} disabled={!canEdit} {...commandProps('canvas.add')} />
      <IconButton icon={StickyNote} disabled={!canEdit} {...commandProps('canvas.note')} />
      <IconButton icon={LayoutGrid} disabled={!canEdit} {...commandProps('canvas.tidy')} />
      <hr />
      <IconButton icon={Search} {...commandProps('canvas.find')} />
      <IconButton icon={ZoomOut} {...commandProps('canvas.zoomOut')} />
      <IconButton icon={ZoomIn} {...commandProps('canvas.zoomIn')} />
      <IconButton icon={Maximize} {...commandProps('canvas.fit')} />
    </Panel>
  )
})

function Guides({ guides }: Pick<Drag, 'guides'>): ReactNode {
  return (
    <ViewportPortal>
      {guides.map(({ x, y, width, height }) => (
        <div key={width === 0 ? 'column' : 'row'} className="guide" style={{ left: x, top: y, width, height }} />
      ))}
    </ViewportPortal>
  )
}

function FirstStep(): ReactNode {
  const { label, onClick } = commandProps('canvas.add')
  const action = (
    <Button icon={Plus} onClick={onClick}>
      {label}…
    </Button>
  )
  return (
    <Empty icon={MousePointerClick} title="Add the first step" action={action}>
      Double-click here, press A, or drag one out of Steps. Then drag on from its right edge.
    </Empty>
  )
}

/** The browser's own guess shows a frame on opening, and on a click that follows typing. */
function showFocus({ key, currentTarget }: KeyboardEvent<HTMLElement>): void {
  if (key === 'Tab' || key === 'Escape') currentTarget.dataset.byKeys = ''
}

export function Canvas(): ReactNode {
  const model = useEditor(modelIn)
  const sources = useEditor(useShallow(({ selection, problems }) => ({ selection, problems })))
  const layout = useEditor((editor) => editor.layout)
  const canEdit = useEditor(isEditable)
  const workers = useEditor(({ triggers }) => triggers.length)
  const distance = useViewportStore(({ transform }) => distanceAt(transform[2]))
  const [drag, setDrag] = useState(NO_DRAG)
  const { places, guides, crossing } = drag
  const held = useRef<string>(undefined)
  const [opening, setOpening] = useState<Viewport>()
  const drawn = useRef<{ plan?: Plan; steps: StepNode[]; edges: LinkEdge[]; first?: StartsNode }>({
    steps: [],
    edges: [],
  })
  const element = useRef<HTMLElement>(null)
  const flow = useReactFlow()

  const plan = useMemo(() => planOf(model, layout, drawn.current.plan), [model, layout])
  const steps = useMemo(() => nodesOf(model, sources, plan, drag, drawn.current.steps), [model, sources, plan, drag])
  const starts = useMemo(() => startsOf(model, plan, workers), [model, plan, workers])
  const first = useMemo(() => starts && startsNodeOf(starts, plan, places, drawn.current.first), [starts, plan, places])
  const nodes = useMemo(
    () => [...steps, ...notesOf(model, sources, places), ...(first ? [first] : [])],
    [steps, model, sources, places, first],
  )
  const edges = useMemo(
    () => edgesOf(model, sources, plan, crossing, drawn.current.edges),
    [model, sources, plan, crossing],
  )
  drawn.current = { plan, steps, edges, first }

  // The room is measured before any card is drawn, so that they are drawn once.
  useLayoutEffect(() => {
    if (opening || !element.current) return
    const { clientWidth: width, clientHeight: height } = element.current
    const boxes = [...plan.boxes.values(), ...model.notes.map(boxOf)]
    // A blank canvas keeps its room for the first steps.
    const start = boxes[0] && (starts?.box ?? boxes[0])
    setOpening(start ? openingView(boxes, start, { width, height }) : { x: 0, y: 0, zoom: 1 })
  })

  useEffect(() => (element.current ? attachViewport(flow, element.current) : undefined), [flow])
  useEffect(listenToClipboard, [])
  useEffect(
    () => useEditor.subscribe((now, before) => now.triggers.length > before.triggers.length && bringIntoView(STARTS)),
    [],
  )
  useEffect(() => {
    // Not from someone who is typing, or who is choosing the pane with the arrows.
    const isAtWork = document.activeElement?.closest('textarea, :focus-visible:is(input, [role=radio])')
    if (!isAtWork && !focusIsAbove(element.current)) focusCanvas()
  }, [])

  const onNodesChange = useCallback((changes: NodeChangeset<StepNode | NoteNode | StartsNode>): void => {
    const { byKey } = currentModel()
    const chosen = Object.groupBy(changes.getByType('select'), ({ id }) => (byKey.has(id) ? 'steps' : 'notes'))
    for (const kind of ['steps', 'notes'] as const) changeSelection(kind, chosen[kind] ?? [])
    const moves = changes.getByType('position')
    if (moves.length === 0) return
    const moved = new Map(moves.flatMap(({ id, position }) => (position ? [[id, position]] : [])))
    const now = dragOf(moved, present(drawn.current.plan).boxes, held.current)
    // The file changes once, when the steps are put down.
    const isDragging = moves.some(({ dragging }) => dragging)
    if (!isDragging) putDown(now)
    setDrag(isDragging ? now : NO_DRAG)
    useDropTarget.setState({ group: isDragging ? now.into?.key : undefined })
  }, [])
  const onNodeDragStart = useCallback((_: unknown, { id }: { id: string }): void => {
    held.current = id
  }, [])

  return (
    <CanvasMenu>
      <section
        ref={element}
        className={`canvas ${distance}`}
        aria-label="Canvas"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the canvas takes keys, so Tab has to reach it
        tabIndex={0}
        onPointerDownCapture={({ target, currentTarget }) => {
          delete currentTarget.dataset.byKeys
          if (!(target instanceof HTMLTextAreaElement)) focusCanvas()
        }}
        onBlur={({ currentTarget }) => delete currentTarget.dataset.byKeys}
        onKeyUp={showFocus}
        onKeyDownCapture={onCanvasKey}
        onDoubleClick={onDoubleClick}
        // With Shift, the browser would stretch its own selection of text to here.
        onMouseDownCapture={(event) => event.shiftKey && event.preventDefault()}
      >
        {opening && (
          <ReactFlow
            nodes={nodes}
            edges={edges}
            nodeTypes={NODE_TYPES}
            edgeTypes={EDGE_TYPES}
            onNodesChange={onNodesChange}
            onNodeDragStart={onNodeDragStart}
            onEdgesChange={onEdgesChange}
            onConnectEnd={onLinkDropped}
            nodesDraggable={canEdit}
            nodesConnectable={canEdit}
            // The arrows go from step to step, so that Tab leaves even a canvas of thousands at once.
            nodesFocusable={false}
            edgesFocusable={false}
            connectOnClick={false}
            connectionRadius={28}
            deleteKeyCode={null}
            // It would take the spaces typed into any code editor.
            panActivationKeyCode={null}
            multiSelectionKeyCode={ADDS_TO_SELECTION}
            onlyRenderVisibleElements={steps.length >= CULLED_FROM}
            snapToGrid
            snapGrid={SNAP}
            defaultViewport={opening}
            minZoom={0.1}
            maxZoom={1.75}
            panOnScroll
            zoomOnDoubleClick={false}
            elevateEdgesOnSelect={false}
          >
            {distance !== 'far' && <Dots />}
            <Controls />
            {guides.length > 0 && <Guides guides={guides} />}
            {steps.length >= MINIMAP_FROM && <Minimap boxes={plan.boxes} />}
          </ReactFlow>
        )}
        {steps.length + model.notes.length === 0 && canEdit && <FirstStep />}
        <Announcement />
      </section>
    </CanvasMenu>
  )
}

/** The focus stays on the canvas as the selection moves, so a screen reader is told of it here. */
function Announcement(): ReactNode {
  const said = useEditor((editor) => {
    const { steps, notes, links, count } = selectedIn(editor)
    if (count !== 1) return count > 0 ? `${count} selected` : ''
    const group = modelIn(editor).byKey.get(steps[0]?.parent ?? '')
    if (group) return `${steps[0]?.title}, in ${group.title}`
    return steps[0]?.title ?? (notes[0] ? 'Note' : `Link from ${links[0]?.from} to ${links[0]?.to}`)
  })
  return (
    <p className="unseen" aria-live="polite">
      {said}
    </p>
  )
}
