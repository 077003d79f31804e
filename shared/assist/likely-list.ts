import { spell } from '../expr/reads.ts'
import { entriesOf } from '../flow/canvas/model.ts'
import type { Site } from '../flow/check/expressions.ts'
import type { WorkspaceInfo } from '../flow/check/workspace-info.ts'
import { eachRowEdits, INCOMING_LIST, WHOLE_ITEM } from '../flow/edit/each-row.ts'
import type { Edit } from '../flow/edit/edits.ts'
import { spotAt } from '../flow/file/settings-of.ts'
import { stepTypeOf } from '../flow/file/workflow.ts'
import { shapesAround } from '../flow/shapes/shapes.ts'
import { optionsOf, type Shape } from '../schema/shape.ts'
import { stepDefinitions } from '../steps/registry.ts'
import { TRIGGER_SAMPLE } from '../triggers/shape.ts'
import type { JsonObject, KeyPath } from '../value.ts'
import { type DataField, fieldAt, fieldsIn } from './data-fields.ts'
import { entriesIn, siteOf } from './site.ts'

// A mail or a reply is no list, but has one inside it, which is what a step that is set to repeat is meant to go through.

function holdsRecords(shape: Shape): boolean {
  return optionsOf(shape).some(
    (one) => one.kind === 'list' && optionsOf(one.item).some(({ kind }) => kind === 'record'),
  )
}

/** The one list of records or files inside the record that a step gets. */
function innerList(site: Site): KeyPath | undefined {
  const inside = (field: DataField): DataField[] =>
    field.type === 'record' ? fieldsIn(site, field).flatMap((inner) => [inner, ...inside(inner)]) : []
  // One of several first steps may only be waiting for its link.
  const [first, another] = site.graph.steps.filter(({ incoming, group }) => incoming.length === 0 && !group)
  const getsEvent = first === site.node && !another && Object.hasOwn(site.info.samples ?? {}, TRIGGER_SAMPLE)
  const given = fieldAt(site, getsEvent ? ['trigger'] : ['incoming', 'data'])
  const lists = (given ? inside(given) : []).filter(({ shape }) => holdsRecords(shape))
  return lists.length === 1 ? lists[0]?.path : undefined
}

/** The steps that have just been set to go through their input. */
function newlyRepeated(before: JsonObject, after: JsonObject): { entry: JsonObject; path: KeyPath }[] {
  const repeated = new Set(entriesIn(before.nodes).flatMap(({ id, for_each }) => (for_each === undefined ? [] : id)))
  return entriesOf(after.nodes).flatMap(([index, entry]) =>
    entry.for_each === INCOMING_LIST && !repeated.has(entry.id) ? { entry, path: ['nodes', index] } : [],
  )
}

/** Gives each such step that list, and has one that can keep its rows' own columns do so. */
export function likelyListEdits(before: JsonObject, after: JsonObject, info: WorkspaceInfo): Edit[] {
  return newlyRepeated(before, after).flatMap(({ entry, path }): Edit[] => {
    const [setting, type] = [[...path, 'for_each'], stepTypeOf(entry)]
    const site = siteOf(after, spotAt(after, setting), info)
    const list = innerList(site)
    const edits: Edit[] = list ? [{ type: 'set', path: setting, value: spell(list) }] : []
    const isOfRows = fieldAt(site, [...(list ?? ['incoming', 'data']), 0])?.type === 'record'
    // One that is pasted, or has taken over its group's list, gives what it gave.
    const wasThere = entriesIn(before.nodes).some(({ id, parent }) => id === entry.id && parent === entry.parent)
    if (isOfRows && wasThere && type && 'keep' in stepDefinitions[type].settings && entry.keep === undefined)
      edits.push({ type: 'set', path: [...path, 'keep'], value: WHOLE_ITEM })
    return edits
  })
}

/** A step that is meant for one row at a time, and has just got its first link, is set to go through the rows. */
export function forEachRowEdits(before: JsonObject, after: JsonObject, info: WorkspaceInfo): Edit[] {
  const wasLinked = new Set(entriesIn(before.edges).map(({ to }) => to))
  const parents = new Map(entriesIn(before.nodes).map(({ id, parent }) => [id, parent]))
  return entriesOf(after.nodes).flatMap(([index, entry]): Edit[] => {
    const type = stepTypeOf(entry)
    const { isForEach, settings = {} } = type ? stepDefinitions[type] : {}
    // One that is pasted, or gets its link by leaving a group, stays as it was.
    const stays = parents.has(entry.id)
      ? parents.get(entry.id) !== entry.parent
      : Object.keys(settings).some((key) => key in entry)
    if (!isForEach || wasLinked.has(entry.id) || stays || (entry.for_each ?? entry.input) !== undefined) return []
    const path = ['nodes', index]
    const site = siteOf(after, spotAt(after, [...path, 'for_each']), info)
    const rows = site.node?.incoming.length && shapesAround(site, site.node).content
    return rows && isForEach(rows) ? eachRowEdits(path, rows, entry.keep) : []
  })
}
