import { type Edge, type Node, Position } from '@xyflow/react'
import { present } from '#shared/errors.ts'
import { isFrame, sceneOf, shownSteps } from '#shared/flow/canvas/frames.ts'
import {
  type Box,
  type CanvasLink,
  type CanvasNote,
  type CanvasStep,
  type Model,
  membersOf,
  middleOf,
  rightOf,
  shownAs,
} from '#shared/flow/canvas/model.ts'
import type { Problem } from '#shared/flow/check/check.ts'
import { firstOf, lastOf } from '#shared/flow/edit/borders.ts'
import type { Point } from '#shared/schema/schemas.ts'
import { isSame } from '#shared/value.ts'
import type { EditorState } from '../../core/editor-store.ts'
import type { Drag } from './arranging.ts'
import { DIRECT, type LinkPath, linkPathsOf } from './routing.ts'

// React Flow's nodes and edges. One that has not changed stays the same object, so that it is not drawn again.

type Severity = Problem['severity'] | undefined

export type StepNode = Node<
  {
    step: CanvasStep
    severity: Severity
    /** How many steps are directly in it. */
    members: number
    /** Set on a group that is not folded. */
    frame?: { port: number; rails: string }
  },
  'step' | 'frame'
>
export type NoteNode = Node<{ note: CanvasNote }, 'note'>
export type LinkEdge = Edge<{ link: CanvasLink; severity: Severity; course: LinkPath }, 'link'>

type Sources = Pick<EditorState, 'selection' | 'problems'>

/** Where each step stands, by its key. */
export type Boxes = ReadonlyMap<string, Box>

/** How far a handle's dot stands out from its card. */
const HANDLE_REACH = 4

export interface Plan {
  /** Of the steps that are shown. */
  boxes: Boxes
  links: readonly CanvasLink[]
  courses: ReadonlyMap<string, LinkPath>
  /** For each frame, the members that get the item and those that give the result. */
  ends: ReadonlyMap<string, { firsts: string[]; lasts: string[] }>
  parents: (string | undefined)[]
}

/** It stays the same object while nothing moves, so that typing into a step routes no link again. */
export function planOf(model: Model, layout: EditorState['layout'], before: Plan | undefined): Plan {
  const [scene, steps] = [sceneOf(model, layout), shownSteps(model)]
  const boxes = new Map(steps.map(({ key }) => [key, present(scene.boxes.get(key))]))
  const links = model.links.filter(({ from, to }) => boxes.has(from) && boxes.has(to))
  const parents = steps.map(({ parent }) => parent)
  const isKept =
    before?.boxes.size === boxes.size &&
    before.links.length === links.length &&
    boxes.entries().every(([key, box]) => isSameBox(box, before.boxes.get(key))) &&
    parents.every((parent, at) => parent === before.parents[at]) &&
    links.every(({ entry }, at) => entry === before.links[at]?.entry)
  if (isKept) return before

  // A link keeps clear of the steps beside it, and not of the frame that it lies in.
  const [courses, ends] = [new Map<string, LinkPath>(), new Map<string, { firsts: string[]; lasts: string[] }>()]
  const linksIn = Map.groupBy(links, ({ from }) => model.byKey.get(from)?.parent)
  for (const [group, members] of Map.groupBy(steps, ({ parent }) => parent)) {
    const [keys, own] = [members.map(({ key }) => key), linksIn.get(group) ?? []]
    const siblings = new Map(keys.map((key) => [key, present(boxes.get(key))]))
    for (const [key, course] of linkPathsOf(siblings, own)) courses.set(key, course)
    const inside = { ...model, links: own }
    if (group !== undefined) ends.set(group, { firsts: firstOf(inside, keys), lasts: lastOf(inside, keys) })
  }
  return { boxes, links, courses, ends, parents }
}

function isSameBox({ x, y, width, height, port }: Box, other: Box | undefined): boolean {
  return other?.x === x && other.y === y && other.width === width && other.height === height && other.port === port
}

function severities(problems: readonly Problem[], list: string): Map<unknown, Severity> {
  const worstLast = problems.filter(({ path }) => path[0] === list).sort((a, b) => b.severity.localeCompare(a.severity))
  return new Map(worstLast.map(({ path, severity }) => [path[1], severity]))
}

/** By key. A folded group has the problems of the steps and links that it hides. */
function stepSeverities(model: Model, problems: readonly Problem[]): Map<string, Severity> {
  const found = new Map<string, Severity>()
  if (problems.length === 0) return found
  const [steps, links] = [severities(problems, 'nodes'), severities(problems, 'edges')]
  function note(key: string, severity: Severity): void {
    if (severity && found.get(key) !== 'error') found.set(key, severity)
  }
  for (const { key, index } of model.steps) if (steps.has(index)) note(shownAs(model, key), steps.get(index))
  for (const { from, to, index } of model.links.filter((link) => links.has(link.index)))
    for (const end of [from, to]) if (shownAs(model, end) !== end) note(shownAs(model, end), links.get(index))
  return found
}

/** The faint lines from a frame's edges to the members that get the item, and from those that give the result. */
function railsOf(frame: Box, firsts: Box[], lasts: Box[]): string {
  const curve = (x1: number, y1: number, x2: number, y2: number): string => {
    const bend = Math.min(48, Math.abs(x2 - x1))
    const turn = x1 === 0 ? 0 : x2 - bend
    return `M${x1},${y1}H${turn}C${turn + bend / 2},${y1} ${turn + bend / 2},${y2} ${turn + bend},${y2}H${x2}`
  }
  const port = middleOf(frame) - frame.y
  return [
    ...firsts.map((box) => curve(0, port, box.x - frame.x, middleOf(box) - frame.y)),
    ...lasts.map((box) => curve(rightOf(box) - frame.x, middleOf(box) - frame.y, frame.width, port)),
  ].join('')
}

/** React Flow lifts what is selected by this much, and a frame must stay under its members. */
const LIFT = 1000
/** React Flow would set this inline, over what `frame.css` says. */
const FRAME_STYLE = { pointerEvents: undefined }

export function nodesOf(
  model: Model,
  { selection, problems }: Sources,
  { boxes, ends }: Plan,
  { places, into, crossing }: Drag,
  before: readonly StepNode[],
): StepNode[] {
  const [selected, faulty] = [new Set(selection.steps), stepSeverities(model, problems)]
  function boxAt(key: string): Box {
    const [box, place] = [present(boxes.get(key)), places.get(key)]
    return place ? { ...box, x: place.x, y: place.y } : into?.key === key ? into.box : box
  }
  const staying = (keys: string[] = []): Box[] => keys.flatMap((key) => (crossing.includes(key) ? [] : boxAt(key)))

  return Array.from(boxes.keys(), (id, place) => {
    const [step, box] = [present(model.byKey.get(id)), boxAt(id)]
    const { x, y, width, height, port = height / 2 } = box
    const [severity, isSelected, old] = [faulty.get(id), selected.has(id), before[place]]
    const members = step.isGroup ? membersOf(model, id).length : 0
    const frame = isFrame(step)
      ? { port, rails: railsOf(box, staying(ends.get(id)?.firsts), staying(ends.get(id)?.lasts)) }
      : undefined
    const isSameData =
      old?.id === id &&
      old.data.step.entry === step.entry &&
      old.data.step.summary === step.summary &&
      old.data.severity === severity &&
      old.data.members === members &&
      old.data.frame?.port === frame?.port &&
      old.data.frame?.rails === frame?.rails
    const stands = old?.position.x === x && old.position.y === y && old.width === width && old.height === height
    if (isSameData && stands && old.selected === isSelected) return old
    return {
      id,
      type: frame ? 'frame' : 'step',
      position: { x, y },
      selected: isSelected,
      ariaRole: 'group',
      ariaLabel: step.title,
      data: isSameData ? old.data : { step, severity, members, frame },
      ...(frame && { style: FRAME_STYLE, zIndex: isSelected ? -LIFT : 0 }),
      // Every size is known, so nothing has to be measured before the links can be drawn.
      width,
      height,
      measured: { width, height },
      handles: [
        { type: 'target', position: Position.Left, x: -HANDLE_REACH, y: port, width: 0, height: 0 },
        { type: 'source', position: Position.Right, x: width + HANDLE_REACH, y: port, width: 0, height: 0 },
      ],
    }
  })
}

/** A note stays under the steps and links, even when it is lifted. */
const NOTE_DEPTH = -LIFT - 2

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
  { boxes, courses }: Plan,
  crossing: readonly string[],
  before: readonly LinkEdge[],
): LinkEdge[] {
  const [selected, faulty] = [new Set(selection.links), severities(problems, 'edges')]
  // The links of steps that are being dragged over a border are about to be led anew.
  const shown = model.links.filter(
    ({ from, to }) => boxes.has(from) && boxes.has(to) && crossing.includes(from) === crossing.includes(to),
  )
  return shown.map((link, place) => {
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
