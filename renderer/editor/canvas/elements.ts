import { type Edge, type Node, Position } from '@xyflow/react'
import { present } from '#shared/errors.ts'
import type { Box, CanvasLink, CanvasNote, CanvasStep, Model } from '#shared/flow/canvas/model.ts'
import type { Problem } from '#shared/flow/check/check.ts'
import type { Point } from '#shared/schema/schemas.ts'
import { isSame } from '#shared/value.ts'
import type { EditorState } from '../../core/editor-store.ts'
import { boxOf } from './operations.ts'
import { DIRECT, type LinkPath } from './routing.ts'

// React Flow's nodes and edges. One that has not changed stays the same object, so that it is not drawn again.

type Severity = Problem['severity'] | undefined

export type StepNode = Node<{ step: CanvasStep; severity: Severity }, 'step'>
export type NoteNode = Node<{ note: CanvasNote }, 'note'>
export type LinkEdge = Edge<{ link: CanvasLink; severity: Severity; course: LinkPath }, 'link'>

type Sources = Pick<EditorState, 'selection' | 'problems'>

/** Where each step stands, by its key. */
export type Boxes = ReadonlyMap<string, Box>

/** How far a handle's dot stands out from its card. */
const HANDLE_REACH = 4

export interface Plan {
  boxes: Boxes
  links: readonly CanvasLink[]
}

/** It stays the same object while nothing moves, so that typing into a step routes no link again. */
export function planOf({ steps, links }: Model, layout: EditorState['layout'], before: Plan | undefined): Plan {
  const boxes = new Map(steps.map((step) => [step.key, boxOf(step, layout)]))
  const stands = ([key, { x, y, width }]: [string, Box]): boolean => {
    const old = before?.boxes.get(key)
    return old?.x === x && old.y === y && old.width === width
  }
  const isSameSize = before?.boxes.size === boxes.size && before.links.length === links.length
  const isKept =
    isSameSize && boxes.entries().every(stands) && links.every(({ entry }, at) => entry === before.links[at]?.entry)
  return isKept ? before : { boxes, links }
}

function severities(problems: readonly Problem[], list: string): Map<unknown, Severity> {
  const worstLast = problems.filter(({ path }) => path[0] === list).sort((a, b) => b.severity.localeCompare(a.severity))
  return new Map(worstLast.map(({ path, severity }) => [path[1], severity]))
}

export function nodesOf(
  model: Model,
  { selection, problems }: Sources,
  boxes: Boxes,
  dragged: ReadonlyMap<string, Point>,
  before: readonly StepNode[],
): StepNode[] {
  const [selected, faulty] = [new Set(selection.steps), severities(problems, 'nodes')]
  return model.steps.map((step, place) => {
    const { key: id, width, height } = step
    const { x, y } = dragged.get(id) ?? present(boxes.get(id))
    const [severity, isSelected, old] = [faulty.get(step.index), selected.has(id), before[place]]
    const isSameData = old?.id === id && old.data.step.entry === step.entry && old.data.severity === severity
    if (isSameData && old.selected === isSelected && old.position.x === x && old.position.y === y) return old
    return {
      id,
      type: 'step',
      position: { x, y },
      selected: isSelected,
      ariaRole: 'group',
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

/** React Flow lifts what is selected by 1,000, and a note must stay under the steps and links even then. */
const NOTE_DEPTH = -1002

export function notesOf({ notes }: Model, { selection }: Sources, dragged: ReadonlyMap<string, Point>): NoteNode[] {
  return notes.map((note) => {
    const { key: id, width, height } = note
    return {
      id,
      type: 'note',
      position: dragged.get(id) ?? note.position,
      selected: selection.notes.includes(id),
      data: { note },
      zIndex: NOTE_DEPTH,
      width,
      height,
      measured: { width, height },
    }
  })
}

export function edgesOf(
  model: Model,
  { selection, problems }: Sources,
  courses: ReadonlyMap<string, LinkPath>,
  before: readonly LinkEdge[],
): LinkEdge[] {
  const [selected, faulty] = [new Set(selection.links), severities(problems, 'edges')]
  return model.links.map((link, place) => {
    const [severity, isSelected, course, old] = [
      faulty.get(link.index),
      selected.has(link.key),
      courses.get(link.key) ?? DIRECT,
      before[place],
    ]
    const isSameData =
      old?.id === link.key &&
      old.data?.link.entry === link.entry &&
      old.data.severity === severity &&
      isSame(old.data.course, course)
    if (isSameData && old.selected === isSelected) return old
    const ariaLabel = `Link from ${link.from} to ${link.to}`
    return {
      id: link.key,
      type: 'link',
      source: link.from,
      target: link.to,
      selected: isSelected,
      ariaLabel,
      data: { link, severity, course },
    }
  })
}
