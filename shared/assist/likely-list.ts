import { spell } from '../expr/reads.ts'
import type { WorkspaceInfo } from '../flow/check/workspace-info.ts'
import type { Edit } from '../flow/edit/edits.ts'
import { INCOMING_LIST } from '../flow/edit/repeating.ts'
import { spotAt } from '../flow/file/settings-of.ts'
import { optionsOf, type Shape } from '../schema/shape.ts'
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
function innerList(file: JsonObject, setting: KeyPath, info: WorkspaceInfo): KeyPath | undefined {
  const site = siteOf(file, spotAt(file, setting), info)
  const inside = (field: DataField): DataField[] =>
    field.type === 'record' ? fieldsIn(site, field).flatMap((inner) => [inner, ...inside(inner)]) : []
  // One of several first steps may only be waiting for its link.
  const [first, another] = site.graph.steps.filter(({ incoming, group }) => incoming.length === 0 && !group)
  const getsEvent = first === site.node && !another && Object.hasOwn(info.samples ?? {}, TRIGGER_SAMPLE)
  const given = fieldAt(site, getsEvent ? ['trigger'] : ['incoming', 'data'])
  const lists = (given ? inside(given) : []).filter(({ shape }) => holdsRecords(shape))
  return lists.length === 1 ? lists[0]?.path : undefined
}

/** Gives that list to each step that has just been set to repeat. */
export function likelyListEdits(before: JsonObject, after: JsonObject, info: WorkspaceInfo): Edit[] {
  const repeated = new Set(entriesIn(before.nodes).flatMap(({ id, for_each }) => (for_each === undefined ? [] : id)))
  return entriesIn(after.nodes).flatMap((entry): Edit[] => {
    if (entry.for_each !== INCOMING_LIST || repeated.has(entry.id) || !Array.isArray(after.nodes)) return []
    const path = ['nodes', after.nodes.indexOf(entry), 'for_each']
    const list = innerList(after, path, info)
    return list ? [{ type: 'set', path, value: spell(list) }] : []
  })
}
