import { Refusal } from '../../errors.ts'
import { STEP_TYPES } from '../../steps/registry.ts'
import { isGroup } from '../../steps/traits.ts'
import { isSame, type JsonObject } from '../../value.ts'
import { INSET } from '../canvas/frames.ts'
import {
  boundsOf,
  type CanvasLink,
  type Model,
  membersOf,
  minus,
  outermost,
  withGroupsAround,
} from '../canvas/model.ts'
import { settingsOfStep } from '../file/settings-of.ts'
import { enterGroup, firstOf, lastOf, withTiedSteps } from './borders.ts'
import type { Draft } from './draft.ts'
import { removalOf } from './removal.ts'
import { EACH_KEYS, KEYS_OF_LIST, NEW_GROUP, readInstead, repeatingOf } from './repeating.ts'
import { settle } from './room.ts'
import { isSwitchedOff, switchedOff } from './switching.ts'

// Making a group around steps, and taking one away from around them.

/** The steps themselves if they stand side by side, and otherwise the groups around them that do. */
function onOneLevel(draft: Draft, keys: Iterable<string>): string[] {
  const chains = outermost(draft.model, keys).map(({ key }) => withGroupsAround(draft.model, key))
  const isShared = (key: string): boolean => chains.every((chain) => chain.indexOf(key) > 0)
  return [...new Set(chains.flatMap((chain) => chain.findLast((key) => !isShared(key)) ?? []))]
}

/** Puts steps into a new group that repeats them, with those that cannot be parted from them. Gives its id. */
export function wrapInGroup(draft: Draft, chosen: readonly string[]): string {
  const asked = onOneLevel(draft, chosen)
  const keys = [...withTiedSteps(draft.model, asked)]
  if (keys.length > asked.length)
    draft.remarks.push(
      `${draft.titles(keys.slice(asked.length))} went in too, since no link can cross the border of a group.`,
    )
  const [first] = firstOf(draft.model, keys).map((key) => draft.step(key))
  if (!first) throw new Refusal('These steps only lead round to each other. Make one of their links a loop first.')
  const type = STEP_TYPES.find((each) => isGroup({ type: each })) ?? ''
  const corner = minus(boundsOf(keys.map((key) => draft.box(key))), INSET)
  const group = draft.add('each', { type, ...NEW_GROUP }, first.parent, corner)
  enterGroup(draft, keys, group)
  return group
}

const ONLY_DRAWN = ['id', 'type', 'title', 'parent', 'position', 'folded']

/** Takes a group away and leaves its members, linked to what it was linked to. A lone member goes on repeating. */
export function ungroup(draft: Draft, key: string): string[] {
  const group = draft.step(key)
  const members = membersOf(draft.model, key)
  const keys = members.map((member) => member.key)
  const [only] = members
  if (!only) {
    draft.apply(removalOf(draft.model, new Set([key])).edits)
    return []
  }
  const takesOver = members.length === 1 && only.entry.for_each === undefined && !only.definition?.gateway
  const isOff = isSwitchedOff(group.entry.skip_if)
  if (takesOver) draft.set(only.key, repeatingOf(group))
  if (isOff) for (const member of members) draft.set(member.key, { skip_if: switchedOff(member.entry.skip_if) })

  const [firsts, lasts] = [firstOf(draft.model, keys), lastOf(draft.model, keys)]
  if (lasts[0] && lasts.length === 1) readInstead(draft, key, lasts[0], new Set([key]))
  function ledAnew({ from, to, entry }: CanvasLink): JsonObject[] {
    const sources = from !== key ? [from] : entry.error ? keys : lasts
    return sources.flatMap((source) =>
      (to === key ? firsts : [to]).map((target) => ({ ...entry, from: source, to: target })),
    )
  }
  const own = draft.model.links.filter(({ from, to }) => from === key || to === key)
  draft.rewire(new Map(own.map((link) => [link, ledAnew(link)])))
  draft.setParent(keys, group.parent)

  const settings = settingsOfStep(group.entry)
  const kept = [
    ...ONLY_DRAWN,
    ...(takesOver ? KEYS_OF_LIST : EACH_KEYS),
    ...(isSame(group.entry.skip_if, 'true') ? ['skip_if'] : []),
  ]
  const lost = Object.keys(group.entry).flatMap((name) => (kept.includes(name) ? [] : (settings[name]?.label ?? name)))
  if (!takesOver && group.entry.for_each !== undefined)
    draft.remarks.push(`The steps of “${group.title}” now run once, and no longer for each item.`)
  if (lost.length > 0) draft.remarks.push(`These of its settings are gone: ${lost.join(', ')}.`)
  draft.apply([{ type: 'remove', list: 'nodes', indexes: [group.index] }])
  return keys
}

/**
 * Whether a link brings the whole list of a repeated step to a condition or a form, which then decides once for all
 * the items. That is seldom what is meant.
 */
export function decidesForAll({ byKey }: Model, { from, to, entry }: CanvasLink): boolean {
  const [source, target] = [byKey.get(from), byKey.get(to)]
  if (!source?.entry.for_each || !target || entry.error || entry.loop) return false
  const { gateway, output } = target.definition ?? {}
  const decides = gateway === 'first' || gateway === 'holding' || output === 'answer'
  return Boolean(entry.when || entry.if) || (decides && target.entry.for_each === undefined)
}

/** Has the step at the end of such a link run for each item too, in one group with the repeated step. */
export function repeatTogether(draft: Draft, { from, to }: CanvasLink): void {
  if (!draft.step(from).isGroup) {
    wrapInGroup(draft, [from, to])
    return
  }
  const keys = [...withTiedSteps(draft.model, [to], from)]
  enterGroup(draft, keys, from)
  settle(draft, keys, false)
}
