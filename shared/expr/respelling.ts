import type { KeyPath } from '../value.ts'
import { isPlainKey } from './reads.ts'
import { COMMENT_OR_STRING } from './syntax.ts'

// Small changes to an expression's text, which leave the rest as it is written.

const literally = (text: string): string => text.replace(/[^\w\s]/g, '\\$&')

/** Replaces what a pattern finds outside strings and comments. Its own groups need names. */
export function replaceInCode(
  source: string,
  pattern: string,
  change: (groups: Record<string, string | undefined>) => string,
): string {
  return source.replace(new RegExp(`${COMMENT_OR_STRING.source}|(?<found>${pattern})`, 'g'), (whole, ...rest) =>
    rest.at(-1).found === undefined ? whole : change(rest.at(-1)),
  )
}

function keyPattern(key: string | number): string {
  return `\\s*(?:\\.\\s*\\??\\s*${literally(`${key}`)}(?!\\w)|\\[\\s*\\??\\s*["']?${literally(`${key}`)}["']?\\s*\\])`
}

function pathPattern([name, ...keys]: KeyPath): string {
  return `(?<![\\w.]|\\.\\?)${literally(`${name}`)}(?![\\w(])${keys.map(keyPattern).join('')}`
}

/** Puts other code wherever a path is read. */
export function replacePath(source: string, path: KeyPath, code: string): string {
  return replaceInCode(source, pathPattern(path), () => code)
}

/** Gives a path another last key, and keeps its question marks. */
export function replaceLastKey(source: string, path: KeyPath, key: string): string {
  const pattern = `(?<head>${pathPattern(path.slice(0, -1))})(?<last>${keyPattern(path.at(-1) ?? '')})`
  return replaceInCode(source, pattern, ({ head, last = '' }) => {
    const mark = /^\s*[.[]\s*\?/.test(last) ? '?' : ''
    return isPlainKey(key) ? `${head}.${mark}${key}` : `${head}[${mark}${JSON.stringify(key)}]`
  })
}

export function replaceFunction(source: string, name: string, other: string): string {
  return replaceInCode(source, `(?<!\\w)${literally(name)}(?=\\s*\\()`, () => other)
}

export function replaceText(source: string, text: string, other: string): string {
  return source.replace(COMMENT_OR_STRING, (found) => (found.slice(1, -1) === text ? JSON.stringify(other) : found))
}

/** Replaces a text only where a path is compared with it, by `==`, `!=` or `in`. */
export function replaceComparedText(source: string, path: KeyPath, text: string, other: string): string {
  const subject = `${pathPattern(path)}(?:\\.(?:lower\\(\\)|orValue\\([^)]*\\)))*`
  const before = new RegExp(`${subject}\\s*(?:[=!]==?\\s*|in\\s*\\[[^\\]]*)$`)
  const after = new RegExp(`^\\s*[=!]==?\\s*${subject}`)
  return source.replace(COMMENT_OR_STRING, (found, _raw, _quote, at: number) => {
    const isCompared = (): boolean => before.test(source.slice(0, at)) || after.test(source.slice(at + found.length))
    return found.slice(1, -1) === text && isCompared() ? JSON.stringify(other) : found
  })
}

const SLIPS: Record<string, string> = { and: '&&', or: '||', '=': '==', '<>': '!=', '\u00A0': ' ', '{{': '', '}}': '' }

/** With what other languages and word processors write spelt as CEL does. */
export function withoutSlips(source: string): string {
  const straight = replaceInCode(source, '“[^”"]*”|‘[^’\']*’', ({ found = '' }) => JSON.stringify(found.slice(1, -1)))
  const slip = '(?<![\\w.])(?:[aA][nN][dD]|[oO][rR])\\b|(?<![=!<>])=(?!=)|<>|\u00A0|\\{\\{|\\}\\}'
  return replaceInCode(straight, slip, ({ found = '' }) => SLIPS[found.toLowerCase()] ?? found).trim()
}
