import { isMap, isPair, isScalar, isSeq, type Node, parseDocument, type Scalar, visit } from 'yaml'
import { isObject, type Json, type JsonObject, type KeyPath } from '../value.ts'

// Where a cursor is in YAML that is being typed, and so may not parse.

export interface Cursor {
  /** To the value that it is in or, in a key, to the map. */
  path: KeyPath
  inKey: boolean
  /** The key or value before the cursor and after it, as it reads. */
  head: string
  tail: string
  /** The quote that the value stands in. */
  quote: '"' | "'" | undefined
  /** The file as far as it can be read, without what is at the cursor, and with no step or link but the cursor's. */
  around: JsonObject
}

/** Put in at the cursor, so that there is something to find even where nothing is typed yet. */
const MARK = '\uE000'
const QUOTES = { QUOTE_DOUBLE: '"', QUOTE_SINGLE: "'" } as const

function marked(text: string, offset: number): string {
  const [before, after] = [text.slice(0, offset), text.slice(offset)]
  const line = before.slice(before.lastIndexOf('\n') + 1)
  // A word alone on its line is a key that lacks its colon.
  const rest = /^[\s-]*\w*$/.test(line) ? /^\w*(?= *(\r?\n|$))/.exec(after)?.[0] : undefined
  return rest === undefined ? before + MARK + after : `${before}${MARK}${rest}:${after.slice(rest.length)}`
}

function dataOf(node: unknown): Json {
  if (isSeq(node)) return node.items.map(dataOf)
  if (!isMap(node)) return isScalar(node) && !`${node.value}`.includes(MARK) ? (node.value as Json) : null
  return Object.fromEntries(
    node.items.map(({ key, value }) => [dataOf(key), dataOf(value)]).filter(([key]) => key !== null),
  )
}

export function cursorIn(text: string, offset: number): Cursor | undefined {
  const document = parseDocument(marked(text, offset), { uniqueKeys: false, logLevel: 'silent', prettyErrors: false })
  let found: { scalar: Scalar; inKey: boolean; line: readonly unknown[] } | undefined
  visit(document, {
    Scalar(role, scalar, line) {
      if (!`${scalar.value}`.includes(MARK)) return undefined
      found = { scalar, inKey: role === 'key', line: [...line, scalar] }
      return visit.BREAK
    },
  })
  if (!found) return undefined

  const { scalar, inKey, line } = found
  const path = line.slice(0, inKey ? -2 : -1).flatMap((node, depth): KeyPath => {
    if (isSeq(node)) return [node.items.indexOf(line[depth + 1] as Node)]
    return isPair(node) ? [`${dataOf(node.key)}`] : []
  })
  const file = dataOf(document.contents)
  const around = isObject(file) ? file : {}
  for (const key of ['nodes', 'edges']) {
    const list = around[key]
    if (Array.isArray(list))
      around[key] = list.map((entry, index) => (path[0] === key && path[1] === index ? entry : null))
  }
  const [head = '', tail = ''] = `${scalar.value}`.split(MARK)
  return { path, inKey, head, tail, quote: QUOTES[scalar.type as keyof typeof QUOTES], around }
}
