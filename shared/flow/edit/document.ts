import { isMap, isSeq } from 'yaml'
import { isObject, type JsonObject } from '../../value.ts'
import { parseWorkflowFile } from '../file/parse.ts'
import type { ParsedYaml } from '../file/yaml.ts'
import { LIST_KEYS, type ListKey } from './data.ts'
import { itemsOf, rangeOf } from './items.ts'
import { dataOf } from './splice.ts'
import { lineStart, nextToken, startsLine } from './text.ts'

/** A workflow file and what it says. It is plain data, so that a worker can make it. */
export interface FlowDocument {
  text: string
  data: JsonObject
  /** The lists whose entries can be cut out and parsed alone. */
  lists: Partial<Record<ListKey, ListLayout>>
}

export interface ListLayout {
  flow: boolean
  /** Where each entry starts, and then where the list ends. An entry takes in the comments that follow it. */
  bounds: number[]
}

/** Undefined if the text does not parse, or is not a map. */
export function documentOf(text: string, parsed: ParsedYaml = parseWorkflowFile(text)): FlowDocument | undefined {
  const data = dataOf(parsed)
  return isObject(data) ? { text, data, lists: listsOf(text, parsed) } : undefined
}

export function listsOf(text: string, { document }: ParsedYaml): FlowDocument['lists'] {
  const lists: FlowDocument['lists'] = {}
  // A directive can change what the same words mean.
  if (!isMap(document.contents) || /^\uFEFF?%/m.test(text.slice(0, rangeOf(document.contents)[0]))) return lists
  for (const key of LIST_KEYS) {
    const list = document.contents.get(key, true)
    if (!isSeq(list) || list.anchor) continue
    const items = itemsOf(text, list)
    const last = items.at(-1)
    if (!last) continue
    const end = list.flow ? rangeOf(list)[1] - 1 : nextToken(text, last.end)
    const bounds = [...items.map(({ start }) => start), end].map((at) =>
      startsLine(text, at) ? lineStart(text, at) : at,
    )
    lists[key] = { flow: Boolean(list.flow), bounds }
  }
  return lists
}
