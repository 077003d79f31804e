import {
  Background,
  type EdgeChangeset,
  type FinalConnectionState,
  MiniMap,
  type NodeChangeset,
  Panel,
  ReactFlow,
  useReactFlow,
  useViewportStore,
} from '@xyflow/react'
import { Maximize, MousePointerClick, PanelLeft, ZoomIn, ZoomOut } from 'lucide-react'
import { type KeyboardEvent, memo, type ReactNode, useEffect, useMemo, useRef, useState } from 'react'
import { useShallow } from 'zustand/shallow'
import { GRID } from '#shared/flow/model.ts'
import type { Point } from '#shared/flow/schemas.ts'
import { isEditable, type Selection, select, useEditor } from '../editor/store.ts'
import { commandProps } from '../shell/commands.ts'
import { IconButton } from '../ui/Button.tsx'
import { Empty } from '../ui/Notice.tsx'
import { edgesOf, type LinkEdge, nodesOf, type StepNode } from './elements.ts'
import { LinkLine } from './LinkLine.tsx'
import { boxOf, linkSteps, modelIn, moveSteps, nudgeSelection } from './operations.ts'
import { coursesOf } from './routing.ts'
import { StepCard } from './StepCard.tsx'
import { attachViewport, FAR_ZOOM, focusCanvas, openingFit, zoomBy } from './viewport.ts'
import '@xyflow/react/base.css'
import './canvas.css'
import './card.css'

const NODE_TYPES = { step: StepCard }
const EDGE_TYPES = { link: LinkLine }
const SNAP: [number, number] = [GRID, GRID]
const NOT_DRAGGED: ReadonlyMap<string, Point> = new Map()
const MINIMAP_FROM = 8
const ADDS_TO_SELECTION = ['Control', 'Meta', 'Shift']
const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
}

/** React Flow hears these keys only on a card that has the focus. */
function onKeyDown(event: KeyboardEvent): void {
  const arrow = ARROWS[event.key]
  const stride = event.shiftKey ? 4 * GRID : GRID
  if (arrow) nudgeSelection({ x: arrow.x * stride, y: arrow.y * stride })
  else if (event.key === 'Escape') select({})
  else return
  event.preventDefault()
  event.stopPropagation()
}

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

/** A link may be dropped anywhere on a card, and not only on its small handle. */
function onConnectEnd(
  event: MouseEvent | TouchEvent,
  { fromNode, fromHandle, toNode, isValid }: FinalConnectionState,
): void {
  const { clientX = 0, clientY = 0 } = ('changedTouches' in event ? event.changedTouches[0] : event) ?? {}
  const under = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>('.react-flow__node')?.dataset.id
  const other = isValid ? toNode?.id : under === fromNode?.id ? undefined : under
  if (!fromNode || other === undefined) return
  if (fromHandle?.type === 'source') linkSteps(fromNode.id, other)
  else linkSteps(other, fromNode.id)
}

const Controls = memo(function Controls(): ReactNode {
  return (
    <Panel position="bottom-left" className="canvas-controls">
      <IconButton icon={PanelLeft} {...commandProps('editor.palette')} />
      <IconButton icon={ZoomOut} label="Zoom out" onClick={() => zoomBy('zoomOut')} />
      <IconButton icon={ZoomIn} label="Zoom in" onClick={() => zoomBy('zoomIn')} />
      <IconButton icon={Maximize} {...commandProps('canvas.fit')} />
    </Panel>
  )
})

export function Canvas(): ReactNode {
  const model = useEditor(modelIn)
  const sources = useEditor(useShallow(({ layout, selection, problems }) => ({ layout, selection, problems })))
  const canEdit = useEditor(isEditable)
  const isFar = useViewportStore(({ transform }) => transform[2] < FAR_ZOOM)
  const [dragged, setDragged] = useState(NOT_DRAGGED)
  const [opensFitted] = useState(model.steps.length > 0)
  const [fit] = useState(() => openingFit(model.steps.map((step) => ({ id: step.key, ...boxOf(step) }))))
  const drawn = useRef<{ nodes: StepNode[]; edges: LinkEdge[] }>({ nodes: [], edges: [] })
  const element = useRef<HTMLElement>(null)
  const flow = useReactFlow()

  const nodes = useMemo(() => nodesOf(model, sources, dragged, drawn.current.nodes), [model, sources, dragged])
  const courses = useMemo(() => coursesOf(model, sources.layout), [model, sources.layout])
  const edges = useMemo(() => edgesOf(model, sources, courses, drawn.current.edges), [model, sources, courses])
  drawn.current = { nodes, edges }

  useEffect(() => (element.current ? attachViewport(flow, element.current) : undefined), [flow])
  useEffect(() => {
    // Not from someone who is typing, or who is choosing the pane with the arrows.
    if (!document.activeElement?.closest('[role=dialog], textarea, :focus-visible:is(input, [role=radio])'))
      focusCanvas()
  }, [])

  function onNodesChange(changes: NodeChangeset<StepNode>): void {
    changeSelection('steps', changes.getByType('select'))
    const moves = changes.getByType('position')
    if (moves.length === 0) return
    const places = new Map(moves.flatMap(({ id, position }) => (position ? [[id, position]] : [])))
    // The file changes once, when the steps are put down.
    const isDragging = moves.some(({ dragging }) => dragging)
    if (!isDragging) moveSteps(places)
    setDragged(isDragging ? places : NOT_DRAGGED)
  }

  return (
    <section
      ref={element}
      className={isFar ? 'canvas far' : 'canvas'}
      aria-label="Canvas"
      tabIndex={-1}
      onPointerDownCapture={focusCanvas}
      onKeyDownCapture={onKeyDown}
      // With Shift, the browser would stretch its own selection of text to here.
      onMouseDownCapture={(event) => event.shiftKey && event.preventDefault()}
    >
      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        onNodesChange={onNodesChange}
        onEdgesChange={onEdgesChange}
        onConnectEnd={onConnectEnd}
        nodesDraggable={canEdit}
        nodesConnectable={canEdit}
        connectOnClick={false}
        connectionRadius={28}
        deleteKeyCode={null}
        // It would take the spaces typed into any code editor.
        panActivationKeyCode={null}
        multiSelectionKeyCode={ADDS_TO_SELECTION}
        snapToGrid
        snapGrid={SNAP}
        fitView={opensFitted}
        fitViewOptions={fit}
        minZoom={0.1}
        maxZoom={1.75}
        panOnScroll
        zoomOnDoubleClick={false}
        elevateEdgesOnSelect={false}
      >
        <Background gap={20} size={2} />
        <Controls />
        {nodes.length >= MINIMAP_FROM && (
          <MiniMap pannable zoomable nodeBorderRadius={12} style={{ width: 140, height: 90 }} />
        )}
      </ReactFlow>
      {nodes.length === 0 && canEdit && (
        <Empty icon={MousePointerClick} title="Add the first step">
          Drag one here from the list on the left, or click it. Then link a step’s right edge to another’s left.
        </Empty>
      )}
    </section>
  )
}
