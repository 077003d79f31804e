import { type Edge, type Node, Position } from '@xyflow/react'
import type { Problem } from '#shared/flow/check.ts'
import type { Point } from '#shared/flow/schemas.ts'
import type { EditorState } from '../editor/store.ts'
import type { CanvasLink, CanvasStep, Model } from './model.ts'
import { boxOf } from './operations.ts'

// React Flow's nodes and edges. One that has not changed stays the same object, so that it is not drawn again.

type Severity = Problem['severity'] | undefined

export type StepNode = Node<{ step: CanvasStep; severity: Severity }, 'step'>
/** `below` is the height at which a link that runs backwards clears the cards. */
export type LinkEdge = Edge<{ link: CanvasLink; severity: Severity; below: number }, 'link'>

type Sources = Pick<EditorState, 'layout' | 'selection' | 'problems'>

const CLEARANCE = 28
/** How far a handle's dot stands out from its card. */
const HANDLE_REACH = 4

function severities(problems: readonly Problem[], list: string): Map<unknown, Severity> {
  const worstLast = problems.filter(({ path }) => path[0] === list).sort((a, b) => b.severity.localeCompare(a.severity))
  return new Map(worstLast.map(({ path, severity }) => [path[1], severity]))
}

export function nodesOf(
  model: Model,
  { layout, selection, problems }: Sources,
  dragged: ReadonlyMap<string, Point>,
  before: readonly StepNode[],
): StepNode[] {
  const [selected, faulty] = [new Set(selection.steps), severities(problems, 'nodes')]
  return model.steps.map((step, place) => {
    const { key: id, width, height } = step
    const { x, y } = dragged.get(id) ?? boxOf(step, layout)
    const [severity, isSelected, old] = [faulty.get(step.index), selected.has(id), before[place]]
    const isSameData = old?.id === id && old.data.step.entry === step.entry && old.data.severity === severity
    if (isSameData && old.selected === isSelected && old.position.x === x && old.position.y === y) return old
    return {
      id,
      type: 'step',
      position: { x, y },
      selected: isSelected,
      ariaLabel: step.title,
      data: isSameData ? old.data : { step, severity },
      // Cards have fixed sizes, so nothing has to be measured before the links can be drawn.
      width,
      height,
      measured: { width, height },
      handles: [
        { type: 'target', position: Position.Left, x: -HANDLE_REACH, y: height / 2, width: 0, height: 0 },
        { type: 'source', position: Position.Right, x: width + HANDLE_REACH, y: height / 2, width: 0, height: 0 },
      ],
    }
  })
}

export function edgesOf(
  model: Model,
  { layout, selection, problems }: Sources,
  before: readonly LinkEdge[],
): LinkEdge[] {
  const [selected, faulty] = [new Set(selection.links), severities(problems, 'edges')]
  const boxes = new Map(model.steps.map((step) => [step.key, boxOf(step, layout)]))
  let loops = 0

  function belowFor({ from, to, entry }: CanvasLink): number {
    const [source, target] = [boxes.get(from), boxes.get(to)]
    if (!entry.loop || !source || !target) return Number.NEGATIVE_INFINITY
    let bottom = Math.max(source.y + source.height, target.y + target.height)
    const between = [...boxes.values()].filter(({ x, width }) => x + width > target.x && x < source.x + source.width)
    for (const { y, height } of between.sort((a, b) => a.y - b.y))
      if (y < bottom + 2 * CLEARANCE) bottom = Math.max(bottom, y + height)
    return bottom + CLEARANCE * (1 + (loops++ % 3))
  }

  return model.links.map((link, place) => {
    const [severity, isSelected, below, old] = [
      faulty.get(link.index),
      selected.has(link.key),
      belowFor(link),
      before[place],
    ]
    const isSame =
      old?.id === link.key &&
      old.data?.link.entry === link.entry &&
      old.data.severity === severity &&
      old.data.below === below
    if (isSame && old.selected === isSelected) return old
    const ariaLabel = `Link from ${link.from} to ${link.to}`
    return {
      id: link.key,
      type: 'link',
      source: link.from,
      target: link.to,
      selected: isSelected,
      ariaLabel,
      data: { link, severity, below },
    }
  })
}
