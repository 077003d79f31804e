import { type Complain, readSettings, type ValuesOf } from '../../schema/setting.ts'
import { isStepType, STEP_TYPES, type StepType, stepDefinitions } from '../../steps/registry.ts'
import { isObject, type Json, type JsonObject, own, toText } from '../../value.ts'
import { excerpt, suggestion } from '../../wording.ts'
import { nearestValue } from '../check/fixes.ts'
import { LINK_KEYS, STEP_KEYS, WORKFLOW_KEYS } from './keys.ts'

// A workflow as it runs. Each run stores its own copy, so these shapes are stored data. Durations are milliseconds.

export type Step = Omit<ValuesOf<typeof STEP_KEYS>, 'type' | 'folded'> & { type: StepType; settings: JsonObject }
export type Link = ValuesOf<typeof LINK_KEYS>
export type Workflow = Omit<ValuesOf<typeof WORKFLOW_KEYS>, 'nodes' | 'edges'> & { nodes: Step[]; edges: Link[] }

export function titleOf(step: Pick<Step, 'id' | 'title'>): string {
  return step.title ?? step.id
}

export function isConditional(link: Link): boolean {
  return link.when !== undefined || link.if !== undefined
}

export function isAlways(link: Link): boolean {
  return link.when?.trim() === 'true'
}

export function isPlain(link: Link): boolean {
  return !isConditional(link) && !link.default && !link.error && link.loop === undefined
}

/** The type that an entry of the file names, in any letter case. */
export function stepTypeOf(entry: JsonObject): StepType | undefined {
  const type = typeof entry.type === 'string' ? entry.type.trim().toLowerCase() : ''
  return isStepType(type) ? type : undefined
}

export interface Reading {
  /** What could be read. It is the whole workflow if there was no complaint. */
  workflow: Workflow
  /** Where each step and link that was read stands in the file's list. */
  places: Map<Step | Link, number>
  /** The ids of the steps that could not be read. */
  unread: Set<string>
}

export function readWorkflow(file: JsonObject, complain: Complain): Reading {
  const { nodes = [], edges = [], ...rest } = readSettings(WORKFLOW_KEYS, file, complain)
  const places = new Map<Step | Link, number>()
  const unread = new Set<string>()

  function readList<T extends Step | Link>(
    key: string,
    list: Json[],
    read: (entry: JsonObject, complain: Complain) => T | undefined,
  ): T[] {
    return list.flatMap((entry, index) => {
      const complainHere: Complain = (path, ...said) => complain([key, index, ...path], ...said)
      if (!isObject(entry)) complainHere([], `Each entry of "${key}" needs keys with values.`)
      const found = isObject(entry) ? read(entry, complainHere) : undefined
      if (found) places.set(found, index)
      else if (key === 'nodes' && isObject(entry)) unread.add(toText(entry.id ?? ''))
      return found ?? []
    })
  }

  const workflow = { ...rest, nodes: readList('nodes', nodes, readStep), edges: readList('edges', edges, readLink) }
  return { workflow, places, unread }
}

function readStep(entry: JsonObject, complain: Complain): Step | undefined {
  const type = stepTypeOf(entry)
  if (!type) {
    const given = excerpt(toText(entry.type ?? ''))
    complain(
      ['type'],
      `${given ? `There is no step type "${given}".` : 'Fill in "type".'}${suggestion(given, STEP_TYPES)}`,
      nearestValue(STEP_TYPES),
    )
    return undefined
  }
  const { settings: ownKeys } = stepDefinitions[type]
  const values = Object.entries(readSettings({ ...STEP_KEYS, ...ownKeys }, entry, complain))
  // Folding a group is no change to what runs.
  const common = Object.fromEntries(values.filter(([key]) => !own(ownKeys, key) && key !== 'folded'))
  const settings = Object.fromEntries(values.filter(([key]) => own(ownKeys, key)))
  return common.id === undefined ? undefined : ({ ...common, type, settings } as Step)
}

function readLink(entry: JsonObject, complain: Complain): Link | undefined {
  const { from, to, ...rest } = readSettings(LINK_KEYS, entry, complain)
  return from === undefined || to === undefined ? undefined : { from, to, ...rest }
}
