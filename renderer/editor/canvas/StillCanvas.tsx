import { Panel, ReactFlow, ReactFlowProvider, useReactFlow, useViewportStore } from '@xyflow/react'
import { Maximize, ZoomIn, ZoomOut } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef, useState } from 'react'
import { type Model, modelOf, shownAs } from '#shared/flow/canvas/model.ts'
import { EMPTY_WORKSPACE } from '#shared/flow/check/workspace-info.ts'
import type { Point } from '#shared/schema/schemas.ts'
import { analyseInWorker } from '../../core/analysis-client.ts'
import { NOTHING } from '../../core/editor-store.ts'
import { IconButton } from '../../ui/Button.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { toastError } from '../../ui/toasts.tsx'
import { NO_DRAG } from './arranging.ts'
import { CULLED_FROM, EDGE_TYPES, NODE_TYPES } from './Canvas.tsx'
import { Dots } from './Dots.tsx'
import { edgesOf, nodesOf, notesOf, planOf } from './elements.ts'
import { distanceAt } from './opening.ts'
import { StillContext } from './still.ts'
import './still.css'

const FIT = { padding: '32px', maxZoom: 1 } as const
const OPENING_FIT = { ...FIT, minZoom: 0.3 }
const ARROWS: Record<string, number | undefined> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }

interface StillCanvasProps {
  /** A workflow's file. */
  text: string
  label: string
  /** Draws the selected run on it. */
  showsRun?: boolean
  /** Class names for steps, links and notes, by their keys. */
  classes?: ReadonlyMap<string, string>
  /** The key of the step or link that stands out. */
  picked?: string
  onPick?(key: string): void
}

interface Drawing {
  text: string
  /** Undefined if the text does not parse. */
  model: Model | undefined
  layout: Record<string, Point>
}

function Board(props: StillCanvasProps & Pick<Drawing, 'layout'> & { model: Model }): ReactNode {
  const { model, layout, label, showsRun = false, classes, picked, onPick } = props
  const flow = useReactFlow()
  const distance = useViewportStore(({ transform }) => distanceAt(transform[2]))
  const still = useMemo(() => ({ model, showsRun, onPick }), [model, showsRun, onPick])
  const plan = useMemo(() => planOf(model, layout, undefined), [model, layout])
  const { nodes, edges } = useMemo(() => {
    const keys = picked === undefined ? [] : [shownAs(model, picked)]
    const sources = { selection: { ...NOTHING, steps: keys, links: keys }, problems: [] }
    const withClass = <Part extends { id: string }>(part: Part): Part => ({ ...part, className: classes?.get(part.id) })
    return {
      nodes: [...nodesOf(model, sources, plan, NO_DRAG, []), ...notesOf(model, sources, NO_DRAG.places)].map(withClass),
      edges: edgesOf(model, sources, plan, [], []).map(withClass),
    }
  }, [model, plan, classes, picked])

  const element = useRef<HTMLElement>(null)
  useEffect(() => {
    const observer = new ResizeObserver(() => void flow.fitView(OPENING_FIT))
    if (element.current) observer.observe(element.current)
    return () => observer.disconnect()
  }, [flow])

  function onKeyDown(event: KeyboardEvent): void {
    const by = ARROWS[event.key]
    if (!by || !onPick) return
    event.preventDefault()
    const boxes = [...plan.boxes].sort(([, a], [, b]) => a.x - b.x || a.y - b.y)
    const [key, box] = boxes[Math.max(0, boxes.findIndex(([key]) => key === picked) + by)] ?? []
    if (!key || !box) return
    onPick(key)
    void flow.setCenter(box.x + box.width / 2, box.y + box.height / 2, { zoom: flow.getZoom() })
  }

  return (
    <section
      ref={element}
      className={`canvas still ${distance}`}
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrows go from step to step, so Tab has to reach it
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <StillContext value={still}>
        <ReactFlow
          nodes={nodes}
          edges={edges}
          nodeTypes={NODE_TYPES}
          edgeTypes={EDGE_TYPES}
          onNodeClick={(_, { id }) => onPick?.(id)}
          onEdgeClick={(_, { id }) => onPick?.(id)}
          nodesDraggable={false}
          nodesConnectable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
          deleteKeyCode={null}
          panActivationKeyCode={null}
          onlyRenderVisibleElements={nodes.length >= CULLED_FROM}
          fitView={nodes.length > 0}
          fitViewOptions={OPENING_FIT}
          minZoom={0.1}
          maxZoom={1.75}
          panOnScroll
          zoomOnDoubleClick={false}
        >
          {distance !== 'far' && <Dots />}
          <Panel position="bottom-left" className="canvas-controls">
            <IconButton icon={ZoomOut} label="Zoom out" onClick={() => flow.zoomOut()} />
            <IconButton icon={ZoomIn} label="Zoom in" onClick={() => flow.zoomIn()} />
            <IconButton icon={Maximize} label="Fit to view" onClick={() => flow.fitView(FIT)} />
          </Panel>
        </ReactFlow>
      </StillContext>
    </section>
  )
}

/** A workflow that can be looked over and not changed. It fills the room that it is given. */
export function StillCanvas(props: StillCanvasProps): ReactNode {
  const { text } = props
  const [drawing, setDrawing] = useState<Drawing>()
  useEffect(() => {
    let isWanted = true
    analyseInWorker({ name: 'still', text, info: EMPTY_WORKSPACE, placed: {} }).then(
      ({ document, layout }) => isWanted && setDrawing({ text, layout, model: document && modelOf(document.data) }),
      toastError,
    )
    return () => {
      isWanted = false
    }
  }, [text])
  if (!drawing) return <div className="canvas still" />
  if (!drawing.model) return <Notice>This cannot be drawn, since its YAML does not parse.</Notice>
  return (
    <ReactFlowProvider key={drawing.text}>
      <Board {...props} model={drawing.model} layout={drawing.layout} />
    </ReactFlowProvider>
  )
}
