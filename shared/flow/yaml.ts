import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  visit,
  type YAMLError,
} from 'yaml'
import { messageOf } from '../errors.ts'
import { LIMITS, megabytes } from '../limits.ts'
import { isInexact, type Json, type KeyPath } from '../value.ts'

export interface Place {
  line: number
  column: number
}

export interface ParsedYaml {
  document: Document.Parsed
  /** Undefined if the text does not parse. */
  data: Json | undefined
  faults: (Place & { message: string })[]
  /** Where a key stands, or else the nearest thing around it. */
  placeOf(path: KeyPath): Place
}

const OPTIONS = { merge: true, prettyErrors: false, logLevel: 'error', resolveKnownTags: false } as const
export const QUOTE_HELP =
  'Put quotes around a value that has {{ }} or {secrets:…} in it: without them YAML reads the braces as a map.'

/** `isTextKey` says where text is meant, so that `007` and `1.10` there keep their digits. */
export function parseYaml(text: string, isTextKey: (key: string, depth: number) => boolean = () => false): ParsedYaml {
  const lineCounter = new LineCounter()
  const document = parseDocument(text, { ...OPTIONS, lineCounter })
  const placeAt = (offset: number): Place => {
    const { line, col } = lineCounter.linePos(offset)
    return { line: Math.max(line, 1), column: col - (line === 1 && offset > 0 && text.startsWith('\uFEFF') ? 1 : 0) }
  }
  const placeOf = (path: KeyPath): Place => placeAt(offsetOf(document.contents, path))
  const failed = (offset: number, message: string): ParsedYaml => ({
    document,
    placeOf,
    data: undefined,
    faults: [{ ...placeAt(offset), message }],
  })

  // What follows the first fault is mostly its echo.
  const [error] = document.errors
  if (error) return failed(error.pos[0], explain(error, text))
  try {
    const fault = tidy(document, text, isTextKey)
    if (fault) return failed(fault.offset, fault.message)
    const data: Json = document.toJS({ maxAliasCount: 2 * LIMITS.steps })
    const excess = excessOf(data)
    return excess ? failed(0, excess) : { document, placeOf, data, faults: [] }
  } catch (cause) {
    return failed(0, cause instanceof RangeError ? TOO_DEEP : `This YAML cannot be read: ${messageOf(cause)}.`)
  }
}

const TOO_DEEP = `Values can be nested ${LIMITS.nesting} deep at most.`

function explain({ code, message, pos: [offset] }: YAMLError, text: string): string {
  const line = text.slice(text.lastIndexOf('\n', offset - 1) + 1).split('\n', 1)[0] ?? ''
  if (code === 'RESOURCE_EXHAUSTION') return TOO_DEEP
  if (code === 'TAB_AS_INDENT') return 'This line is indented with a tab. YAML needs spaces.'
  if (code === 'DUPLICATE_KEY') return 'This key is given twice. Keep one.'
  if (code === 'MULTIPLE_DOCS') return 'A line of --- starts a second document here, and the file can hold only one.'
  if (/\{\{|\{secrets:/.test(line.replace(/"(\\.|[^"\\])*"|'[^']*'/g, ''))) return QUOTE_HELP
  if (code === 'BLOCK_AS_IMPLICIT_KEY')
    return 'This is not valid YAML. Check the indentation, and put quotes around text that has ": " in it.'
  return `This is not valid YAML: ${message}.`
}

/** Keeps the digits of numbers that are meant as text, and finds what parses but cannot be what was meant. */
function tidy(
  document: Document,
  text: string,
  isTextKey: (key: string, depth: number) => boolean,
): { offset: number; message: string } | undefined {
  const anchors = new Set<string>()
  let fault: { offset: number; message: string } | undefined
  const stop = (node: Node, message: string): symbol => {
    fault = { offset: node.range?.[0] ?? 0, message }
    return visit.BREAK
  }
  visit(document, {
    Alias: (_, alias) =>
      anchors.has(alias.source)
        ? undefined
        : stop(alias, `No &${alias.source} comes before *${alias.source}. If this is text, put quotes around it.`),
    Value(_, node, above) {
      if (node.anchor) anchors.add(node.anchor)
      const start = node.range?.[0] ?? 0
      if (isMap(node) && /^\{(\{|secrets:\S)/.test(text.slice(start, start + 10))) return stop(node, QUOTE_HELP)
      if (!isScalar(node) || typeof node.value !== 'number' || node.source === undefined) return undefined
      const pair = above.at(-1)
      const key = pair && 'key' in pair && isScalar(pair.key) ? String(pair.key.value) : ''
      const isText = String(node.value) !== node.source && isTextKey(key, above.filter(isMap).length)
      if (isText || isInexact(node.value, node.source)) node.value = node.source
      return undefined
    },
  })
  return fault
}

/** Aliases let a small file stand for a vast value, or an endless one. */
function excessOf(data: Json): string | undefined {
  let size = 0
  const waiting: [Json, number][] = [[data, 0]]
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [value, depth] = next
    size += typeof value === 'string' ? value.length + 1 : 1
    if (depth > LIMITS.nesting) return TOO_DEEP
    if (size > LIMITS.fileBytes)
      return `With its aliases written out, this file passes the limit of ${megabytes(LIMITS.fileBytes)}.`
    if (typeof value === 'object' && value) for (const item of Object.values(value)) waiting.push([item, depth + 1])
  }
  return undefined
}

function offsetOf(root: unknown, path: KeyPath): number {
  let node = root
  let offset = (isNode(root) && root.range?.[0]) || 0
  for (const key of path) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined
    node = isSeq(node) ? node.items[Number(key)] : pair?.value
    const marked = pair?.key ?? node
    if (!isNode(marked) || !marked.range) break
    offset = marked.range[0]
  }
  return offset
}
