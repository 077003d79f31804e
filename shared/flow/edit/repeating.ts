import { spell } from '../../expr/reads.ts'
import { textsIn } from '../../expr/template.ts'
import type { JsonObject } from '../../value.ts'
import { type CanvasStep, entriesOf, textOf } from '../canvas/model.ts'
import type { Draft } from './draft.ts'
import { INCOMING_LIST } from './each-row.ts'
import { itemFromIncoming, renameStep } from './rename.ts'

// A group repeats its members, so a step that goes into one stops going through the same list by itself.

export const EACH_KEYS = ['for_each', 'concurrency', 'rate', 'keep_going']
export const NEW_GROUP = { title: 'For each item', for_each: INCOMING_LIST }

/** Limits are for all items together, so they go with the list. */
export const KEYS_OF_LIST = [...EACH_KEYS, 'limits']

export function repeatingOf({ entry }: CanvasStep): JsonObject {
  return Object.fromEntries(Object.entries(entry).filter(([key]) => KEYS_OF_LIST.includes(key)))
}

const listOf = ({ entry }: CanvasStep): string => textOf(entry.for_each).trim()
const without = (keys: string[]): Record<string, undefined> => Object.fromEntries(keys.map((key) => [key, undefined]))

/** Expressions outside `inside` that read one step come to read another. */
export function readInstead(draft: Draft, old: string, key: string, inside: ReadonlySet<string>): void {
  const { model, data } = draft
  const edits = renameStep(data, draft.step(old).index, key).filter((edit) => {
    const [list, index, setting] = edit.type === 'set' ? edit.path : []
    if (list !== 'nodes' && list !== 'edges') return true
    const entry = entriesOf(data[list]).find(([at]) => at === index)?.[1]
    const owner = textOf(list === 'nodes' ? entry?.id : entry?.from)
    return model.byKey.has(owner) && !inside.has(owner) && !['id', 'parent', 'from', 'to'].includes(String(setting))
  })
  draft.apply(edits)
}

/** Of `keys`, those that follow `start` and go through its results, or its list, stop repeating. Gives them. */
export function stopRepeatingAfter(draft: Draft, start: string, keys: ReadonlySet<string>): string[] {
  const list = listOf(draft.step(start))
  const reached = new Set(list === '' ? [] : [start])
  for (const key of reached) {
    for (const { from, to, entry } of draft.model.links) {
      if (from !== key || entry.loop || entry.error || !keys.has(to) || reached.has(to)) continue
      const step = draft.step(to)
      const isOverResults = listOf(step) === INCOMING_LIST || listOf(step) === `steps.${key}.data`
      // A group that goes in is to be the inner one of two.
      if (step.isGroup || !(isOverResults || (listOf(step) === list && !/\bincoming\b/.test(list)))) continue
      if (isOverResults) draft.apply(itemFromIncoming(step.entry, ['nodes', step.index]))
      if (step.entry.limits) draft.remarks.push(`The limits of “${step.title}” are now for each item.`)
      draft.set(to, without(EACH_KEYS))
      reached.add(to)
    }
  }
  return [...reached].slice(1)
}

/** The first steps of a group get the item. One whose list came from elsewhere got its whole input, and keeps that. */
function keepInput(draft: Draft, step: CanvasStep): void {
  const { for_each: _, ...rest } = step.entry
  const readsIncoming = [...textsIn(rest)].some(([, text]) => /\bincoming\b/.test(text))
  const isFromInput = /\bincoming\b/.test(listOf(step))
  const usesInput = step.entry.input === undefined && step.definition?.input !== 'ignores'
  const [source, another] = draft.model.links.filter(({ to, entry }) => to === step.key && !entry.loop)
  const isFromElsewhere = !isFromInput && !/\b(steps|input|item)\b/.test(listOf(step))
  const whole = source ? `{{ ${spell(['steps', source.from, 'text'])} }}` : step.parent === undefined && '{{ input }}'
  const keeps = usesInput && isFromElsewhere && !another && whole
  if (keeps) draft.set(step.key, { input: whole })
  if (readsIncoming || (usesInput && !isFromInput && !keeps))
    draft.remarks.push(`“${step.title}” now gets the item as its input, and reads that as incoming.`)
}

/** A group with nothing in it yet takes over the list of its first step. Gives the steps that no longer repeat. */
export function takeOverList(draft: Draft, group: string, first: CanvasStep, keys: ReadonlySet<string>): string[] {
  if (first.isGroup || listOf(first) === '' || listOf(draft.step(group)) !== INCOMING_LIST) return []
  const later = stopRepeatingAfter(draft, first.key, keys)
  keepInput(draft, first)
  draft.set(group, repeatingOf(first))
  draft.set(first.key, without(KEYS_OF_LIST))
  return [first.key, ...later]
}
