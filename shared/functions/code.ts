import type { ParserOptions } from '@babel/parser'
import { compile, type Expression } from '../expr/expression.ts'
import { isPlainKey, spell } from '../expr/reads.ts'
import type { KeyPath } from '../value.ts'

// What the text of a Code step reads of the run, told by its words alone, so that half-typed code has an answer too.

export const CODE_SYNTAX: ParserOptions = {
  sourceType: 'module',
  plugins: ['typescript'],
  allowReturnOutsideFunction: true,
}

const NAMES = /(?<![\w$]|[^.]\.)(steps|incoming|input|inputs|run|state|trigger|item|parent_item|index|round)(?![\w$])/g
const KEY = /^\s*(?:\??\.\s*([\w$]+)|(?:\?\.)?\[\s*(["'`])([\w-]+)\2\s*\])/
const COMMENT_OR_STRING = /\/\/.*|\/\*[\s\S]*?\*\/|(["'`])(?:\\[\s\S]|(?!\1)[^\\])*\1/g
/** Longer than any id. */
const LOOK_AHEAD = 200

function keyAt(code: string, offset: number): { key: string; end: number } | undefined {
  const [found, dotted, , quoted] = KEY.exec(code.slice(offset, offset + LOOK_AHEAD)) ?? []
  const key = dotted ?? quoted
  return found && key ? { key, end: offset + found.length } : undefined
}

/** `text` or `data`, if that is all that is read of a result. */
function partAt(code: string, offset: number): KeyPath {
  const { key } = keyAt(code, offset) ?? {}
  return key === 'text' || key === 'data' ? [key] : []
}

/** All that it may read, as far as `steps.<id>.data`. A word in a comment counts, which does no harm. */
export function readsOfCode(code: string): KeyPath[] {
  return Array.from(code.matchAll(NAMES), ({ 0: name, index }): KeyPath => {
    const end = index + name.length
    const id = name === 'steps' ? keyAt(code, end) : undefined
    if (id) return [name, id.key, ...partAt(code, id.end)]
    return name === 'incoming' ? [name, ...partAt(code, end)] : [name]
  })
}

/** The same, for whatever asks what a step's expressions read. */
export function expressionsOfCode(code: string): Expression[] {
  return Array.from(new Set(readsOfCode(code).map(spell)), compile)
}

function hasOwnSteps(code: string): boolean {
  return /\b(?:const|let|var)\s+(?:[{[][^=]*)?\bsteps\b|\bsteps\s*(?:=>|[,):}][^()]*\)?\s*(?:=>|\{))/.test(code)
}

/** The steps that it is sure to read. */
export function stepsNamedIn(code: string): string[] {
  const bare = code.replace(COMMENT_OR_STRING, (found) => (/^(["'`])[\w-]+\1$/.test(found) ? found : '""'))
  const ids = readsOfCode(bare).flatMap(([name, id]) => (name === 'steps' && id !== undefined ? `${id}` : []))
  return hasOwnSteps(bare) ? [] : [...new Set(ids)]
}

/** The code with the steps' new ids in it. */
export function renameInCode(code: string, names: ReadonlyMap<string, string>): string {
  const renamed = [...code.matchAll(NAMES)].reduceRight((text, { 0: name, index }) => {
    const start = index + name.length
    const id = name === 'steps' ? keyAt(text, start) : undefined
    const to = id && names.get(id.key)
    if (!id || !to) return text
    const written = text.slice(start, id.end)
    const fresh =
      isPlainKey(to) || written.includes('[')
        ? written.replace(id.key, () => to)
        : `${written.includes('?') ? '?.' : ''}['${to}']`
    return text.slice(0, start) + fresh + text.slice(id.end)
  }, code)
  return renamed.replace(/(["'])([\w-]+)\1(?=\s+in\s+steps\b(?!\s*[.[]|\?\.))/g, (found, quote, id) =>
    names.has(id) ? `${quote}${names.get(id)}${quote}` : found,
  )
}
