import { Refusal } from '../../errors.ts'
import { LIMITS } from '../../limits.ts'
import { isObject, type Json, type JsonObject, type KeyPath } from '../../value.ts'
import { parseWorkflowFile } from '../file/parse.ts'
import { isListKey, LIST_KEYS, type ListKey, withValue } from './data.ts'
import { type FlowDocument, listsOf } from './document.ts'
import { type Change, changeAround, changeEntries, type Layout } from './excerpts.ts'
import { respell } from './splice.ts'

export type { ListKey }

export type Edit =
  /** Undefined removes the key. Maps that are missing on the way are made. */
  | { type: 'set'; path: KeyPath; value: Json | undefined }
  | { type: 'add'; list: ListKey; entry: JsonObject }
  | { type: 'remove'; list: ListKey; indexes: number[] }

/** Entries that were not edited keep their identity. Throws a Refusal if no text can be proven to say the result. */
export function applyEdits(document: FlowDocument, edits: readonly Edit[]): FlowDocument {
  let current = document
  let done = 0
  for (const [index, edit] of edits.entries()) {
    if (index < done) continue
    // Entries added in a row share one excerpt, or a large paste would cost a parse for each.
    done = index + 1
    while (addToOneList(edit, edits[done])) done += 1
    const together = edits.slice(index, done)
    const change: Change = (data) => together.reduce(editData, data)
    let data = change(current.data)
    if (data === current.data) continue
    let layout = editExcerpt(current, edit, change)
    if (!layout || layout.text.length > LIMITS.fileBytes) {
      // Like edits share one whole parse, or moving every step would cost a parse for each.
      const unlike = edits.findIndex((other, i) => i > index && other.type !== edit.type)
      const end = unlike < 0 ? edits.length : unlike
      data = edits.slice(done, end).reduce(editData, data)
      done = end
      layout = editWhole(current, data)
    }
    current = { ...layout, data }
  }
  return current
}

/** What a file will say after some edits. */
export function dataAfter(data: JsonObject, edits: readonly Edit[]): JsonObject {
  return edits.reduce(editData, data)
}

function addToOneList(edit: Edit, other: Edit | undefined): boolean {
  return edit.type === 'add' && other?.type === 'add' && other.list === edit.list
}

function entriesOf(data: JsonObject, list: ListKey): Json[] {
  const entries = data[list] ?? []
  if (!Array.isArray(entries)) throw new Refusal(`"${list}" needs to be a list. Mend it in the YAML first.`)
  return entries
}

function editData(data: JsonObject, edit: Edit): JsonObject {
  if (edit.type === 'add') return { ...data, [edit.list]: [...entriesOf(data, edit.list), edit.entry] }
  if (edit.type === 'remove') {
    const [entries, indexes] = [entriesOf(data, edit.list), new Set(edit.indexes)]
    const left = entries.filter((_, index) => !indexes.has(index))
    return left.length === entries.length ? data : { ...data, [edit.list]: left }
  }
  const [list, index] = edit.path
  if (isListKey(list) && index !== undefined && entriesOf(data, list)[Number(index)] === undefined)
    throw new Refusal(`That ${list === 'nodes' ? 'step' : 'link'} is no longer in the file.`)
  const edited = withValue(data, edit.path, edit.value)
  if (!isObject(edited)) throw new Refusal('A workflow needs to be a map of keys.')
  return edited
}

function editWhole({ text, data }: FlowDocument, after: JsonObject): Layout {
  const result = respell({ text, parsed: parseWorkflowFile(text) }, data, after, parseWorkflowFile)
  return { text: result.text, lists: listsOf(result.text, result.parsed) }
}

function editExcerpt(document: FlowDocument, edit: Edit, change: Change): Layout | undefined {
  const [key, index, ...rest] = edit.type === 'set' ? edit.path : [edit.list]
  if (key === undefined) return undefined
  const count = isListKey(key) ? (document.lists[key]?.bounds.length ?? 1) - 1 : 0
  if (isListKey(key) && count > 0) {
    // The last two entries show whether a blank line goes between them.
    if (edit.type === 'add') return changeEntries(document, key, Math.max(count - 2, 0), count, change)
    if (edit.type === 'remove' && new Set(edit.indexes).size < count)
      return removeEntries(document, key, edit.indexes, count)
    if (edit.type === 'set' && typeof index === 'number' && rest.length > 0)
      return changeEntries(document, key, index, index + 1, (data) =>
        editData(data, { ...edit, path: [key, 0, ...rest] }),
      )
  }
  const others = LIST_KEYS.filter((list) => list !== key)
  return changeAround(document, others, change)
}

/** Removes each run of entries, the last first, in an excerpt with the entry on either side of it. */
function removeEntries(document: Layout, list: ListKey, indexes: number[], count: number): Layout | undefined {
  const doomed = new Set(indexes)
  let layout: Layout | undefined = document
  let left = count
  for (let end = count; layout && end > 0; end--) {
    let start = end
    while (start > 0 && doomed.has(start - 1)) start--
    if (start === end) continue
    const from = Math.max(start - 1, 0)
    const run = Array.from({ length: end - start }, (_, i) => start - from + i)
    layout = changeEntries(layout, list, from, Math.min(end + 1, left), (data) =>
      editData(data, { type: 'remove', list, indexes: run }),
    )
    left -= run.length
    end = start
  }
  return layout
}
