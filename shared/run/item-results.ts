import { Refusal } from '../errors.ts'
import { originsOf, templateOrigins } from '../flow/graph/list-origins.ts'
import { readsOfCode } from '../functions/code.ts'
import { stepDefinitions } from '../steps/registry.ts'
import { usesInput } from '../steps/traits.ts'
import { isSame, type Json, type KeyPath, toValue, type Value } from '../value.ts'
import type { Share } from './events.ts'
import { failureOf, itemOf, stepOf, withGroupRuns } from './queries.ts'
import type { Frame, StepRun } from './state.ts'

// Which of an earlier repeated step's results belongs to which item of a later one.

/** A repeated step that is done. `step` is itself, or the step in the reader's workflow that called it. */
type Repeated = { repeated: StepRun; step: StepRun; items: StepRun[]; values: Json[]; results: Json[] }

function repeatedIn({ steps }: Frame, caller?: StepRun): Repeated[] {
  return steps.flatMap((latest) => {
    const repeated = latest.output ? latest : (latest.previous ?? latest)
    const [step, called, results] = [caller ?? repeated, repeated.calls?.at(-1), repeated.output?.data]
    if (called) return repeatedIn(called, step)
    const isRepeated = repeated.node.step.for_each !== undefined && !repeated.passed && Array.isArray(results)
    if (!isRepeated) return []
    const items = repeated.list?.items.filter(({ leftOut }) => !leftOut) ?? []
    return { repeated, step, items, values: items.map(itemOf), results }
  })
}

/** A list, and those that it was made from item by item. */
function listsBehind(list: Json[], earlier: Repeated[]): Json[][] {
  const lists = new Set([list])
  for (const known of lists) for (const { values, results } of earlier) if (isSame(results, known)) lists.add(values)
  return [...lists]
}

/** What a step makes its result of. What is read from a file or fetched is made of nothing in the run. */
function madeOf({ node: { step } }: StepRun): KeyPath[] {
  const { type, settings, input, for_each } = step
  if (for_each !== undefined) return originsOf(for_each)
  const taken = input === undefined ? [['incoming']] : templateOrigins(input)
  const computed = Object.entries(settings).flatMap(([key, value]) => {
    const { evaluation, control } = stepDefinitions[type].settings[key] ?? {}
    if (control === 'typescript') return readsOfCode(`${value}`)
    return evaluation === 'typed' ? templateOrigins(value) : []
  })
  return [...(usesInput({ type, settings }) ? taken : []), ...computed]
}

/** All the places that it comes from, each as a step's id or a variable, and the keys in its data. */
function lineageOf(last: StepRun): KeyPath[] {
  const [way, places] = [new Set([last]), [] as KeyPath[]]
  const add = (from: StepRun | undefined, [part, ...keys]: KeyPath): void => {
    places.push([from ? `steps.${from.node.step.id}` : 'input', ...(part === 'data' ? keys : [])])
    if (from) way.add(from)
  }
  for (const stepRun of way) {
    for (const [name, ...keys] of madeOf(stepRun)) {
      const around = withGroupRuns(stepRun)
      const named = around.flatMap(({ frame }) => frame.steps).find(({ node }) => node.step.id === keys[0])
      const sources = around.map(stepOf).find(({ sources }) => sources?.length)?.sources ?? [undefined]
      if (name === 'incoming') for (const source of sources) add(source?.task ?? source?.from, keys)
      else if (name === 'steps' && named) add(named, keys.slice(1))
      else if (name === 'input' || name === 'inputs' || name === 'item') places.push([name, ...keys])
    }
  }
  return places
}

function haveOneSource(a: StepRun, b: StepRun): boolean {
  const places = lineageOf(b)
  return lineageOf(a).some((one) => places.some((other) => one.every((key, at) => key === (other[at] ?? key))))
}

/** Where each item stands in a list, if all are in it. Items that are alike take their places in turn. */
function placesIn(list: Json[], items: Json[]): number[] | undefined {
  const free = Map.groupBy(list.keys(), (index) => JSON.stringify(list[index]))
  const places = items.flatMap((item) => free.get(JSON.stringify(item))?.shift() ?? [])
  return places.length === items.length ? places : undefined
}

/** Each item's part of a value, or why that cannot be told. Undefined if the value has nothing to do with the list. */
export function sharesOf({ text, data }: Value, reader: StepRun, items: Json[]): Share[] | Refusal | undefined {
  // An item's steps get nothing but that item from outside.
  const around = withGroupRuns(reader)
  const item = around.findIndex(({ index }) => index !== undefined)
  const earlier = around
    .slice(0, item < 0 ? undefined : item)
    .reverse()
    .flatMap(({ frame }) => repeatedIn(frame))
  const giver = earlier.findLast(({ repeated, results }) => repeated.output?.text === text || isSame(results, data))
  const results = giver?.results ?? data
  if (!Array.isArray(results)) return undefined
  const shareAt = (index: number): Share => {
    const item = giver?.items[index]
    const failure = item?.phase === 'failed' && `This item has no input. ${failureOf(item).message}`
    return { ...(item?.output ?? toValue(results[index] ?? null)), ...(failure && { failure }) }
  }
  const [ours, theirs] = [listsBehind(items, earlier), listsBehind(results, earlier)]
  // A pin has no list to go by.
  const isPinned = giver && !giver.repeated.list && giver.repeated.node.step.for_each === reader.node.step.for_each
  if (isPinned ? results.length === items.length : ours.some((list) => theirs.some((other) => isSame(list, other))))
    return items.map((_, index) => shareAt(index))
  if (!giver || !haveOneSource(giver.step, reader)) return undefined

  const places = theirs.map((list) => placesIn(list, items)).find(Boolean)
  const { id } = giver.step.node.step
  return (
    places?.map(shareAt) ??
    new Refusal(
      `Its input has a result of "${id}" for each item of another list, so it cannot be told which is whose. Repeat both steps over one list, or give this one an "input", such as "{{ incoming.text }}" for all the results.`,
    )
  )
}
