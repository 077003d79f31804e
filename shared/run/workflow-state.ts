import type { Drawing } from '../debug/pins.ts'
import { stepDefinitions } from '../steps/registry.ts'
import { type Json, type JsonObject, own } from '../value.ts'
import type { RunStart } from './events.ts'
import type { Frame, Run, StepRun } from './state.ts'

// What a workflow keeps from one run to the next.

/** A `value` is what expressions read as `state.<name>`. */
export type StateKind = 'value' | 'conversation'

/** What a step gets of the items that it asked for. */
export type Claim = {
  /** Where those that are new stand among them. */
  places: number[]
  /** How many of the others each run has that is still under way. */
  held: Record<string, number>
  /** Set if the step had never seen an item, and took these as its starting point. */
  passedOver?: number
}

/** With `forgetsOthers`, a key that is not asked for is new the next time that it is. */
export type ClaimMode = { passesFirstRunOver?: boolean; forgetsOthers?: boolean }

/** A step's way to its workflow's state. A partial run or a test changes none of it. */
export interface StateAccess {
  /** Names this piece of work. It is the same in every try, and in the runs that go on from this one. */
  readonly turn: string
  /** Null if nothing is kept under that name. It gives the same each time that the step is entered. */
  read(kind: StateKind, name: string): Promise<Json>
  /**
   * Changes what is kept, exactly once, in the journal's transaction.
   *
   * @example
   * await context.state.update('conversation', key, (before) => [...(Array.isArray(before) ? before : []), ...said])
   */
  update(kind: StateKind, name: string, change: (before: Json) => Json): Promise<void>
  /** Does the work while no other step, in any process, does its own with that name. A wait ends its turn. */
  alone<T>(kind: StateKind, name: string, work: () => Promise<T>): Promise<T>
  /** Takes those of the keys that no other run has dealt with or is dealing with. No key may come twice. */
  claim(keys: string[], mode: ClaimMode): Promise<Claim>
  /** Says that the step's list is made of these items in turn, so that a claimed item is still known in its new form. */
  madeFrom(items: Json[]): void
}

/** A workflow of a run, by the name that it has there. */
export type StateOwner = { start: RunStart; workflow: string }

export interface ClaimRequest {
  /** The workflow that the step is in. */
  drawing: Drawing
  step: string
  path: string
  keys: string[]
  /** With `needsAll`, it takes none if one has been `taken`. */
  mode: ClaimMode & { onlyLooks?: boolean; needsAll?: boolean }
}

/** Each of these is called inside `transact`. */
export interface StateStorage {
  read(owner: StateOwner, kind: StateKind, name: string): Json
  write(owner: StateOwner, kind: StateKind, name: string, value: Json): void
  /** `taken` counts the keys of runs other than this one and those that it goes on from. */
  claim(owner: StateOwner, request: ClaimRequest): Claim & { taken: number }
}

/** A part of a workflow's state that changes by itself: all its values, one conversation, or the items that it has seen. */
export type StatePart = { kind: 'value' | 'items' } | { kind: 'conversation'; name: string }

/** Set where several machines have to agree on the state. */
export interface SharedStateStorage {
  /** `work` calls `StateStorage`, which has that part meanwhile. A change of one name is made once, and then gives the same. */
  change<T extends Json>(
    owner: StateOwner,
    part: StatePart,
    name: string,
    signal: AbortSignal,
    work: () => T,
  ): Promise<T>
  alone<T>(name: string, signal: AbortSignal, work: () => Promise<T>): Promise<T>
}

/** It is a trial, has pins or does only some of the work, so it leaves its workflow's state as it was. */
export function isPartial({ trial, pins, until }: RunStart): boolean {
  return trial === true || pins !== undefined || until !== undefined
}

/** What expressions read as `state`: what was kept when the run began, and what it has remembered since. */
export function stateOf({ start, remembered }: Run, { name }: Frame): JsonObject {
  return remembered.get(name) ?? own(start.state ?? {}, name) ?? NOTHING
}

const NOTHING: JsonObject = Object.freeze({})

export function noteRemembered(run: Run, { node, frame, settings }: StepRun): void {
  const values = settings && stepDefinitions[node.step.type].remembers?.(settings)
  if (values) run.remembered.set(frame.name, { ...stateOf(run, frame), ...values })
}

/** It is done, and has found nothing to pass on. A group is so if all its items are. */
export function isQuietStep({ node, output, passed, list, leftOut }: StepRun): boolean {
  if (passed || !Array.isArray(output?.data) || output.data.length > 0) return leftOut === 'quiet'
  return list ? list.count > 0 && list.items.every(isQuietStep) : stepDefinitions[node.step.type].claimsItems === true
}

/** A workflow is quiet if it found nothing new, and no other branch of it came to an end. */
export function isQuiet({ steps, failure }: Frame): boolean {
  if (failure || !steps.some(isQuietStep)) return false
  return steps.every((step) => isQuietStep(step) || step.phase === 'skipped' || hasLedOn(step))
}

function hasLedOn({ node, frame, phase }: StepRun): boolean {
  return phase === 'done' && node.outgoing.some(({ index }) => frame.verdicts[index]?.taken)
}
