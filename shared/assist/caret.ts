import { NAMESPACES } from '../expr/macros.ts'
import { COMMENT_OR_STRING } from '../expr/syntax.ts'
import { templateSpans } from '../expr/tokens.ts'
import type { Evaluation } from '../schema/setting.ts'
import type { KeyPath } from '../value.ts'

// What is being typed at the end of an expression that is not whole yet.

export interface Caret {
  /** What a member is wanted of. It is empty for a name, and undefined after such as a call. */
  path: KeyPath | undefined
  /** As much of the word as is typed. */
  word: string
  /** Set inside the quotes of `["…"]`. */
  quote?: string
  /** Nothing is typed yet but the braces of a template, or a dot or bracket has just been. */
  invites: boolean
  /** What a member is wanted of has a `.?` in it, or ends in `first()` or `last()`. */
  mayBeMissing?: boolean
  /** The variables of the macros around it, each with the place of its list's first item. */
  variables: Map<string, KeyPath | undefined>
}

/** The expression that a text ends in, if it does. */
export function openExpression(head: string, evaluation: Evaluation): string | undefined {
  if (evaluation === 'expression') return head
  const last = templateSpans(head).at(-1)
  return last && last.end === undefined ? head.slice(last.start) : undefined
}

const PART = /\.\??\s*(\w+)|\[\??\s*(?:(\d+)|"([^"]*)"|'([^']*)')\s*\]/g
const PATH_AT_END = new RegExp(`(?<![\\w.)\\]])([A-Za-z_]\\w*)((?:\\s*(?:${PART.source}))*)\\s*$`)
/** A path is looked for no further back. */
const LONGEST_PATH = 400

function pathAtEnd(text: string, variables: Caret['variables']): KeyPath | undefined {
  const [, name, rest = ''] = PATH_AT_END.exec(text.slice(-LONGEST_PATH)) ?? []
  const start = name === undefined ? undefined : variables.has(name) ? variables.get(name) : [name]
  const keys = Array.from(rest.matchAll(PART), ([, key, place, a, b]) =>
    place ? Number(place) : (key ?? a ?? b ?? ''),
  )
  return start && [...start, ...keys]
}

/** `code` is the source with its strings blanked out. */
function variablesIn(source: string, code: string): Caret['variables'] {
  const open: { name?: string; item?: KeyPath; isFilter: boolean }[] = []
  const inScope = (): Caret['variables'] => new Map(open.flatMap(({ name, item }) => (name ? [[name, item]] : [])))
  let filtered: { end: number; item?: KeyPath } | undefined
  for (const found of code.matchAll(/\.(map|filter|all|exists|exists_one|sortBy)\(\s*(\w+)\s*,|[()]/g)) {
    const [token, macro, name] = found
    if (token === ')') {
      const closed = open.pop()
      filtered = closed?.isFilter ? { end: found.index + 1, item: closed.item } : undefined
      continue
    }
    const list = macro && pathAtEnd(source.slice(0, found.index), inScope())
    // What `filter` or `sortBy` leaves is shaped as what it was given.
    const followsFilter = filtered && code.slice(filtered.end, found.index).trim() === ''
    open.push({
      name,
      item: followsFilter ? filtered?.item : list ? [...list, 0] : undefined,
      isFilter: macro === 'filter' || macro === 'sortBy',
    })
  }
  return inScope()
}

/** Undefined inside a string, a comment or a number. */
export function caretAfter(source: string): Caret | undefined {
  // The mark is taken in by a string or comment that is still open.
  const blanked = `${source}\0`.replace(COMMENT_OR_STRING, (string) => '"'.repeat(string.length))
  const code = blanked.slice(0, -1)
  const variables = variablesIn(source, code)
  if (!blanked.endsWith('\0')) {
    const key = /\[\s*(["'])([^"'\\]*)$/.exec(source)
    const path = key && code[key.index] === '[' ? pathAtEnd(source.slice(0, key.index), variables) : undefined
    return path && key ? { path, word: key[2] ?? '', quote: key[1], invites: true, variables } : undefined
  }
  const word = /\w*$/.exec(code.slice(-LONGEST_PATH))?.[0] ?? ''
  const typed = source.slice(0, source.length - word.length)
  const before = typed.endsWith('.?') ? typed.slice(0, -1) : typed
  if (!before.endsWith('.'))
    return /^\d/.test(word) ? undefined : { path: [], word, invites: before.trim() === '', variables }
  if (/(?<!\w)\d+\.$/.test(before.slice(-LONGEST_PATH))) return undefined
  const path = pathAtEnd(before.slice(0, -1), variables)
  // A namespace is the first part of its functions' names.
  if (path?.length === 1 && NAMESPACES.includes(`${path[0]}`))
    return { path: [], word: `${path[0]}.${word}`, invites: true, variables }
  const mayBeMissing = /(?:[.[]\?[\w.?[\]"'-]*|\.(?:first|last)\(\))\.$/.test(before.slice(-LONGEST_PATH))
  return { path, word, invites: true, variables, ...(mayBeMissing && { mayBeMissing }) }
}
