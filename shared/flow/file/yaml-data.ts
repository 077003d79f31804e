import { isAlias, isMap, isNode, isScalar, isSeq, type Scalar, type YAMLMap } from 'yaml'
import { LIMITS, megabytes } from '../../limits.ts'
import { isInexact, isObject, type Json, type JsonObject, type KeyPath } from '../../value.ts'

export const TOO_DEEP = `Values can be nested ${LIMITS.nesting} deep at most.`
export const QUOTE_HELP =
  'Put quotes around a value that has {{ }} or {secrets:…} in it: without them YAML reads the braces as a map.'

export class YamlFault extends Error {
  readonly offset: number

  constructor(offset: number, message: string) {
    super(message)
    this.offset = offset
  }
}

/** Says where in a file's data text is meant, so that `007` and `1.10` there keep their digits. */
export type IsText = (path: KeyPath, data: Json, spelling: string) => boolean

/** In data that may be anything, `01234` and `+31612345678` are codes, though YAML reads them as numbers. */
export function isCode(spelling: string): boolean {
  return /^(?:0\d|\+\d{7,}$)/.test(spelling)
}

function startOf(node: unknown): number {
  return (isNode(node) && node.range?.[0]) || 0
}

function isRespelt({ value, source }: Scalar): boolean {
  return typeof value === 'number' && String(value) !== source
}

/** The node is changed too, so that an edit of the text sees what the data says. */
function scalarValue(node: Scalar): Json {
  const { value, source = '' } = node
  const isMisread =
    typeof value === 'number'
      ? isInexact(value, source)
      : value !== null && typeof value !== 'string' && typeof value !== 'boolean'
  if (isMisread) node.value = source
  return node.value as Json
}

/**
 * What a parsed document says, or a YamlFault. The library's own conversion takes quadratic time over keys and
 * aliases, and cannot say where a small file comes to stand for a vast value.
 */
export function dataIn(root: unknown, text: string, isText?: IsText): Json {
  const anchors = new Map<string, { value: Json; size: number; height: number } | 'open'>()
  let [size, deepest] = [0, 0]
  const way: (string | number)[] = []
  /** The numbers that are spelled otherwise than they would be as text. */
  const respelt: { node: Scalar; path: KeyPath }[] = []

  function readAt(key: string | number, node: unknown, depth: number): Json {
    way.push(key)
    const value = read(node, depth)
    way.pop()
    return value
  }

  function read(node: unknown, depth: number): Json {
    const fault = (message: string): YamlFault => new YamlFault(startOf(node), message)
    if (isAlias(node)) {
      const { source } = node
      const known = anchors.get(source)
      if (!known) throw fault(`No &${source} comes before *${source}. If this is text, put quotes around it.`)
      if (known === 'open') throw fault(`*${source} is inside the value that it stands for, which would never end.`)
      size += known.size
      deepest = Math.max(deepest, depth + known.height)
      if (deepest > LIMITS.nesting) throw fault(TOO_DEEP)
      if (size <= LIMITS.fileBytes) return known.value
      throw fault(`With its aliases written out, this file passes the limit of ${megabytes(LIMITS.fileBytes)}.`)
    }
    if (depth > LIMITS.nesting) throw fault(TOO_DEEP)

    const anchor = isNode(node) ? node.anchor : undefined
    const [sizeBefore, deepestBefore] = [size, deepest]
    if (anchor) anchors.set(anchor, 'open')
    deepest = depth
    let value: Json = null
    if (isScalar(node) && isRespelt(node)) respelt.push({ node, path: [...way] })
    if (isScalar(node)) value = scalarValue(node)
    else if (isSeq(node)) value = node.items.map((item, index) => readAt(index, item, depth + 1))
    else if (isMap(node)) value = readMap(node, depth + 1)
    size += typeof value === 'string' ? value.length + 1 : 1
    if (anchor && anchors.get(anchor) === 'open') {
      anchors.set(anchor, { value, size: size - sizeBefore, height: deepest - depth })
    }
    deepest = Math.max(deepest, deepestBefore)
    return value
  }

  function readMap(map: YAMLMap, depth: number): JsonObject {
    const start = startOf(map)
    if (/^\{(\{|secrets:\S)/.test(text.slice(start, start + 10))) throw new YamlFault(start, QUOTE_HELP)
    const entries = new Map<string, Json>()
    const written = new Set<string>()
    for (const pair of map.items) {
      const fault = (message: string): YamlFault => new YamlFault(startOf(pair.key) || start, message)
      if (isScalar(pair.key) && typeof pair.key.value === 'symbol') {
        for (const source of [read(pair.value, depth - 1)].flat()) {
          if (!isObject(source)) throw fault('"<<" needs keys with values to merge, or a list of those.')
          for (const [key, item] of Object.entries(source)) if (!entries.has(key)) entries.set(key, item)
        }
        continue
      }
      if (isScalar(pair.key) && isRespelt(pair.key)) pair.key.value = pair.key.source
      const name = read(pair.key, depth) ?? ''
      if (typeof name === 'object') throw fault('A key needs to be text. Put quotes around it.')
      const key = String(name)
      if (written.has(key)) throw fault('This key is given twice. Keep one.')
      written.add(key)
      entries.set(key, readAt(key, pair.value, depth))
    }
    return Object.fromEntries(entries)
  }

  const data = read(root, 0)
  const texts = respelt.filter(({ node, path }) => isText?.(path, data, node.source ?? ''))
  for (const { node } of texts) node.value = node.source
  return texts.length > 0 ? dataIn(root, text) : data
}
