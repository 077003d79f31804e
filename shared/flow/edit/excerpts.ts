import { present } from '../../errors.ts'
import { isObject, type JsonObject, mapValues } from '../../value.ts'
import { parseWorkflowFile } from '../file/parse.ts'
import { anchorsOf } from './anchors.ts'
import type { ListKey } from './data.ts'
import { type FlowDocument, listsOf } from './document.ts'
import { respell } from './splice.ts'
import { lineBreakOf, lineStart } from './text.ts'
import { isJson } from './write.ts'

// A whole parse is too slow for each keystroke. So a change is made and proven in an excerpt, a small workflow file
// of its own, which is then put back. Each function here gives undefined where that would prove nothing.

export type Change = (data: JsonObject) => JsonObject
export type Layout = Omit<FlowDocument, 'data'>

function changeExcerpt(text: string, change: Change): Layout | undefined {
  const parsed = parseWorkflowFile(text)
  // An anchor may have aliases outside the excerpt, and an alias to the outside does not parse.
  if (!isObject(parsed.data) || anchorsOf(parsed.document).size > 0) return undefined
  const result = respell({ text, parsed }, parsed.data, change(parsed.data), parseWorkflowFile)
  return { text: result.text, lists: listsOf(result.text, result.parsed) }
}

/** Changes the entries from one index up to another. `change` sees a list of only those, and must leave one. */
export function changeEntries(
  { text, lists }: Layout,
  key: ListKey,
  from: number,
  to: number,
  change: Change,
): Layout | undefined {
  const list = lists[key]
  const [start, end] = [list?.bounds[from], list?.bounds[to]]
  if (!list || start === undefined || end === undefined) return undefined
  const opening = list.flow ? `{${isJson(text) ? `"${key}"` : key}: [` : `${key}:`
  const lineBreak = lineBreakOf(text)
  const head = lineStart(text, start) === start ? opening + lineBreak : lineBreak + opening
  const tail = list.flow ? ']}' : ''
  const excerpt = changeExcerpt(head + text.slice(start, end) + tail, change)
  const inner = excerpt?.lists[key]
  if (!excerpt || !inner || !excerpt.text.startsWith(head) || !excerpt.text.endsWith(tail)) return undefined

  const slice = excerpt.text.slice(head.length, excerpt.text.length - tail.length)
  const moved = shifted(lists, end, slice.length - (end - start))
  const bounds = [
    ...list.bounds.slice(0, from),
    ...inner.bounds.map((at) => at - head.length + start),
    ...present(moved[key]).bounds.slice(to + 1),
  ]
  return { text: text.slice(0, start) + slice + text.slice(end), lists: { ...moved, [key]: { ...list, bounds } } }
}

/** Changes what lies around the lists of `keys`, which are cut down to their last entries meanwhile. */
export function changeAround(layout: Layout, keys: readonly ListKey[], change: Change): Layout | undefined {
  const { text, lists } = layout
  const [key, ...others] = keys
  if (!key) return changeExcerpt(text, change)
  const earlier = lists[key]?.bounds.slice(0, -2) ?? []
  const [start, end] = [earlier[0], lists[key]?.bounds.at(-2)]
  // In a flow list, only one of the first and last entries may start a line, and the cut would move its bound.
  if (start === undefined || end === undefined || (text[start - 1] === '\n') !== (text[end - 1] === '\n'))
    return changeAround(layout, others, change)
  const cut = { text: text.slice(0, start) + text.slice(end), lists: shifted(lists, end, start - end) }
  const excerpt = changeAround(cut, others, change)
  const at = excerpt?.lists[key]?.bounds[0]
  if (!excerpt || at === undefined) return undefined

  const moved = shifted(excerpt.lists, at, end - start)
  const list = present(moved[key])
  const bounds = [...earlier.map((bound) => bound - start + at), ...list.bounds]
  return {
    text: excerpt.text.slice(0, at) + text.slice(start, end) + excerpt.text.slice(at),
    lists: { ...moved, [key]: { ...list, bounds } },
  }
}

function shifted(lists: Layout['lists'], from: number, by: number): Layout['lists'] {
  return mapValues(lists, ({ flow, bounds }) => ({ flow, bounds: bounds.map((at) => (at < from ? at : at + by)) }))
}
