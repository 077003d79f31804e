import { Refusal } from '../../errors.ts'
import type { JsonObject } from '../../value.ts'
import {
  type CanvasLink,
  clearOf,
  GATEWAY,
  type Model,
  membersOf,
  middleOf,
  rightOf,
  withGroupsAround,
  withMembers,
} from '../canvas/model.ts'
import type { Draft } from './draft.ts'
import { linkThrough, onwardFrom } from './insertion.ts'
import { removalOf } from './removal.ts'
import { readInstead, stopRepeatingAfter, takeOverList } from './repeating.ts'

// No link crosses the border of a group. So when steps go in or out, their links are led to and from the group.

type Keys = ReadonlySet<string>

const isConditional = ({ entry }: CanvasLink): boolean => Boolean(entry.when || entry.if || entry.default)
const isOnward = ({ entry }: CanvasLink): boolean => !entry.loop && !entry.error
const distinct = (keys: string[]): string[] => [...new Set(keys)]
const keysIn = (model: Model, group: string): string[] => membersOf(model, group).map(({ key }) => key)

/** Those of the steps that none of the others leads to. In a group they get the item. */
export function firstOf({ links }: Model, keys: Iterable<string>): string[] {
  const all = new Set(keys)
  const reached = new Set(links.flatMap(({ from, to, entry }) => (all.has(from) && !entry.loop ? to : [])))
  return [...all].filter((key) => !reached.has(key))
}

/** Those that lead to none of the others, and have an output. In a group they give the item's result. */
export function lastOf({ links, byKey }: Model, keys: Iterable<string>): string[] {
  const all = new Set(keys)
  const leading = new Set(links.flatMap((link) => (all.has(link.to) && isOnward(link) ? link.from : [])))
  return [...all].filter((key) => !leading.has(key) && byKey.get(key)?.definition?.output !== 'ending')
}

/** The steps that cannot stay outside while these are inside, since their links would lose their meaning. */
function tiedTo(model: Model, inside: Keys, group: string | undefined): string[] {
  const { links } = model
  const all = new Set(group === undefined ? inside : [...inside, group])
  const leaving = links.filter(({ from, to }) => all.has(from) && !all.has(to))
  const arriving = links.filter(({ from, to, entry }) => !all.has(from) && all.has(to) && !entry.loop)

  const [after, before] = [new Set(all), new Set(all)]
  const forward = links.filter(({ entry }) => !entry.loop)
  const [from, to] = [Map.groupBy(forward, (link) => link.from), Map.groupBy(forward, (link) => link.to)]
  for (const key of after) for (const link of from.get(key) ?? []) after.add(link.to)
  for (const key of before) for (const link of to.get(key) ?? []) before.add(link.from)
  const between = [...after.intersection(before).difference(all)]
  if (between.length > 0) return between

  // A loop's condition is for one item.
  const loops = leaving.filter((link) => inside.has(link.from) && link.entry.loop)
  if (loops.length > 0) return loops.map((link) => link.to)

  // A group has one way in and one way out, so a choice among ways cannot lie on its border.
  const entered = distinct(arriving.map((link) => link.to))
  const choosers = arriving.filter((link) => (isConditional(link) || link.entry.error) && inside.has(link.to))
  if (entered.length > 1 && choosers.length > 0) return choosers.map((link) => link.from)
  const exits = leaving.filter((link) => inside.has(link.from) && isOnward(link))
  const isChosen = (exit: CanvasLink): boolean => {
    const ways = from.get(exit.from)?.filter(isOnward) ?? []
    return ways.length > 1 && ways.some(isConditional)
  }
  const ends = Array.from(Map.groupBy(exits, (link) => link.from).values(), (own) =>
    distinct(own.map((link) => link.to))
      .sort()
      .join(),
  )
  return (distinct(ends).length > 1 ? exits : exits.filter(isChosen)).map((link) => link.to)
}

/** The steps, and those beside them that have to go with them into a group: into `group`, or else into a new one. */
export function withTiedSteps(model: Model, keys: Iterable<string>, group?: string): Set<string> {
  const inside = new Set(keys)
  const level = model.byKey.get([...inside][0] ?? '')?.parent
  for (let size = 0; size < inside.size; ) {
    size = inside.size
    for (const key of tiedTo(model, inside, group)) if (model.byKey.get(key)?.parent === level) inside.add(key)
  }
  return inside
}

/**
 * A condition, or the choice of what a person saw, is for one item and cannot go on the group's own link. So it ends at
 * a new member that passes on what it gets. Gives those members.
 */
function keepInside(draft: Draft, isCrossing: (link: CanvasLink) => boolean): string[] {
  const crossing = draft.model.links.filter(
    (link) => isCrossing(link) && isOnward(link) && (isConditional(link) || link.entry.carries),
  )
  return crossing.map((link) => {
    const [{ parent }, box] = [draft.step(link.from), draft.box(link.from)]
    const wanted = { x: rightOf(box) + GATEWAY.width, y: middleOf(box) - GATEWAY.height / 2, ...GATEWAY }
    const taken = membersOf(draft.model, parent).flatMap(({ key }) => (key === link.to ? [] : draft.box(key)))
    const id = draft.add('keep', { type: 'inclusive', title: 'Keep' }, parent, clearOf(wanted, taken))
    draft.apply(linkThrough(link, id))
    draft.remarks.push(
      `The link from ${draft.titles([link.from])} is for one item, so it now ends at “Keep”, which gives the item’s result.`,
    )
    return id
  })
}

/** Puts steps into a group that stands beside them. Throws a Refusal if others would have to go with them. */
export function enterGroup(draft: Draft, keys: readonly string[], group: string): void {
  const tied = withTiedSteps(draft.model, keys, group).difference(new Set(keys))
  if (tied.size > 0) {
    throw new Refusal(
      `No link can cross the border of a group, so ${draft.titles(tied)} would have to go in too. Select them all, and move them together.`,
    )
  }
  const chosen = new Set(keys)
  const [first, another] = firstOf(draft.model, keys)
  const repeated =
    first !== undefined && another === undefined && !draft.model.members.has(group)
      ? takeOverList(draft, group, draft.step(first), chosen)
      : stopRepeatingAfter(draft, group, chosen)
  const inside = new Set([
    ...keys,
    ...keepInside(draft, ({ from, to }) => chosen.has(from) && !chosen.has(to) && to !== group),
  ])
  const { model } = draft
  const [firsts, lasts] = [firstOf(model, keysIn(model, group)), lastOf(model, keysIn(model, group))]
  const feeders = model.links.flatMap(({ from, to, entry }) =>
    to === group && !entry.loop && !inside.has(from) ? from : [],
  )

  function ledAnew({ from, to, entry }: CanvasLink): JsonObject[] {
    if (from === group) return (entry.error ? keysIn(model, group) : lasts).map((last) => ({ ...entry, from: last }))
    if (to === group) return firsts.map((first) => ({ ...entry, to: first }))
    if (inside.has(from)) return [{ ...entry, from: group }]
    // A second link would join its text to the list that the group is to repeat over.
    if (entry.loop || feeders.includes(from) || !onwardFrom(model, from).has(feeders[0] ?? ''))
      return [{ ...entry, to: group }]
    draft.remarks.push(`The link from ${draft.titles([from])} is gone. Inside the group, read it as steps.${from}.`)
    return []
  }
  const crossing = model.links.filter(({ from, to }) => inside.has(from) !== inside.has(to))
  draft.rewire(new Map(crossing.map((link) => [link, ledAnew(link)])))
  draft.setParent(inside, group)
  // The list that it gave is now the group's.
  const [last, other] = lastOf(draft.model, keysIn(draft.model, group))
  if (last && !other && repeated.includes(last)) readInstead(draft, last, group, withMembers(draft.model, [group]))
}

/** Joins what came before the steps to what came after them, as deleting them would. */
function cutOut(draft: Draft, keys: Keys): void {
  const { model } = draft
  const all = withMembers(model, keys)
  const own = new Set(model.links.flatMap(({ from, to, index }) => (all.has(from) && all.has(to) ? index : [])))
  const { edits, unjoined } = removalOf(model, keys)
  draft.apply(
    edits.flatMap((edit) => {
      if (edit.type !== 'remove') return edit
      return edit.list === 'edges' ? { ...edit, indexes: edit.indexes.filter((index) => !own.has(index)) } : []
    }),
  )
  if (unjoined.length > 0)
    draft.remarks.push(`The link to ${draft.titles(unjoined)} is gone, since it depended on what has left.`)
}

/** The steps came first in the group, and now come before it. */
function leadIntoGroup(draft: Draft, keys: Keys, group: string): void {
  const { model } = draft
  const exits = model.links.filter(({ from, to }) => keys.has(from) && !keys.has(to))
  const targets = distinct(exits.map(({ to }) => to))
  const chooser = targets.length > 1 && exits.find((link) => isConditional(link) || link.entry.error)
  if (chooser) {
    throw new Refusal(
      `${draft.titles([chooser.from])} chooses the way for each item, so it has to stay with ${draft.titles(targets)}. Select them all, or remove their links first.`,
    )
  }
  const firsts = firstOf(model, keys)
  draft.rewire(
    new Map([
      ...exits.map((link): [CanvasLink, JsonObject[]] => [link, [{ ...link.entry, to: group }]]),
      ...model.links
        .filter(({ to }) => to === group)
        .map((link): [CanvasLink, JsonObject[]] => [link, firsts.map((to) => ({ ...link.entry, to }))]),
    ]),
  )
}

/** The steps came last in the group, and now follow it. If the results were theirs, what followed the group follows them. */
function leadFromGroup(draft: Draft, keys: Keys, group: string): void {
  const gaveResults = lastOf(draft.model, keysIn(draft.model, group)).every((key) => keys.has(key))
  const isEntering = ({ from, to }: CanvasLink): boolean => !keys.has(from) && keys.has(to)
  keepInside(draft, isEntering)
  const { model } = draft
  const lasts = gaveResults ? lastOf(model, keys) : []
  const onward = lasts.length > 0 ? model.links.filter(({ from, entry }) => from === group && !entry.error) : []
  draft.rewire(
    new Map([
      ...model.links
        .filter(isEntering)
        .map((link): [CanvasLink, JsonObject[]] => [link, [{ ...link.entry, from: group }]]),
      ...onward.map((link): [CanvasLink, JsonObject[]] => [link, lasts.map((from) => ({ ...link.entry, from }))]),
    ]),
  )
}

/** Takes members out of their group, to stand beside it. */
function leaveGroup(draft: Draft, chosen: readonly string[], group: string): void {
  const keys = new Set(chosen)
  const crossing = draft.model.links.filter(({ from, to }) => keys.has(from) !== keys.has(to))
  const loop = crossing.find(({ entry }) => entry.loop)
  if (loop) {
    throw new Refusal(
      `A loop cannot cross the border of a group. Move ${draft.titles([loop.from, loop.to])} together, or remove the loop first.`,
    )
  }
  const [isReached, leadsOn] = [crossing.some(({ to }) => keys.has(to)), crossing.some(({ from }) => keys.has(from))]
  if (isReached && leadsOn) cutOut(draft, keys)
  else if (isReached) leadFromGroup(draft, keys, group)
  else if (leadsOn) leadIntoGroup(draft, keys, group)
  if (isReached === leadsOn)
    draft.remarks.push(`With no link to it, ${draft.titles(firstOf(draft.model, keys))} would start with every run.`)
  draft.setParent(keys, draft.step(group).parent)
}

/** Takes steps out of their groups and into others, a border at a time, until they are in `parent`. */
export function moveToGroup(draft: Draft, keys: readonly string[], parent: string | undefined): void {
  const way = withGroupsAround(draft.model, parent)
  const depthOf = (key: string): number => withGroupsAround(draft.model, key).length
  const beside = (group: string | undefined): string[] => keys.filter((key) => draft.step(key).parent === group)
  for (;;) {
    const astray = keys.flatMap((key) => draft.step(key).parent ?? []).filter((group) => !way.includes(group))
    const [deepest] = astray.sort((a, b) => depthOf(b) - depthOf(a))
    if (deepest === undefined) break
    leaveGroup(draft, beside(deepest), deepest)
  }
  for (const group of way.toReversed()) {
    const outside = beside(draft.step(group).parent)
    if (outside.length > 0) enterGroup(draft, outside, group)
  }
}

/**
 * The ends of a link between two steps. One that would cross a border ends at the group instead, where that means the
 * same: into a member that gets the item, or out of one that gives its result. Throws a Refusal where it does not.
 */
export function endsBetween(model: Model, from: string, to: string): { from: string; to: string } {
  const [starts, ends] = [withGroupsAround(model, from), withGroupsAround(model, to)]
  const title = (key: string | undefined): string => `“${model.byKey.get(key ?? '')?.title}”`
  if (from !== to && ends.includes(from))
    throw new Refusal(`No link is needed. The steps in ${title(from)} that no link leads to get its item.`)
  if (from !== to && starts.includes(to))
    throw new Refusal(`No link is needed. The steps in ${title(to)} that lead nowhere give its result.`)
  const [out, into] = [starts, ends].map((keys) =>
    keys.filter((key, at) => at === 0 || !(starts.includes(key) && ends.includes(key))),
  ) as [string[], string[]]
  for (const [at, group] of out.slice(1).entries()) {
    const key = out[at] ?? ''
    if (model.byKey.get(key)?.definition?.gateway === 'first' || !lastOf(model, keysIn(model, group)).includes(key))
      throw new Refusal(
        `No link can leave a group from ${title(key)}. Drag ${title(to)} into ${title(group)} to have it done for each item, or link from the edge of the group to give it all the results.`,
      )
  }
  for (const [at, group] of into.slice(1).entries()) {
    const key = into[at] ?? ''
    if (!firstOf(model, keysIn(model, group)).includes(key))
      throw new Refusal(
        `No link can enter a group at ${title(key)}. Drag ${title(from)} into ${title(group)}, or link it to the edge of the group: every step inside can then read it as steps.${from}.`,
      )
  }
  return { from: out.at(-1) ?? from, to: into.at(-1) ?? to }
}
