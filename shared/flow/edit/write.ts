import { isCollection, isMap, isSeq, stringify } from 'yaml'
import { isObject, type Json, type JsonObject, type KeyPath } from '../../value.ts'
import { isEntryPath } from './data.ts'
import { hang } from './text.ts'

export interface Style {
  json: boolean
  /** What a block is indented by, under its key. */
  indent: string
  listIndent: string
  /** No block scalars: they swallow the blank lines and deep comments that follow them. */
  quoted: boolean
}

const SHORT = 100
const OPTIONS = { lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true, blockQuote: 'literal' } as const

// The library makes a whole document for each value, so the two commonest kinds of text are spelled here as it would.
const NEEDS_NO_QUOTES = /^(?!(?:null|true|false)$)[a-z_](?:[\w./-]|[ :](?=[\w./]))*$/i
const BEGINS_WITH_BRACE = /^\{[ -~]*$/

export function isJson(text: string): boolean {
  return /^\s*\{\s*["}]/.test(text)
}

export function styleOf(text: string): Style {
  const indentBefore = (pattern: RegExp): string | undefined => {
    const [, outer = '', inner] = pattern.exec(text) ?? []
    return inner?.slice(outer.length)
  }
  const indent = indentBefore(/^([ -]*)\w+:(?: [|>][-+]?)?\r?\n( +)[^\s#-]/m) || '  '
  const listIndent = indentBefore(/^([ -]*)\w+:\r?\n(?:[ \t]*(?:#.*)?\r?\n)*( *)-\s/m) ?? indent
  return { json: isJson(text), indent, listIndent, quoted: false }
}

function writeScalar(value: Json, inFlow: boolean, style: Style): string {
  if (style.json || typeof value !== 'string' || /[\n\t\uFEFF]|^<<$|^---|^\.\.\./.test(value))
    return JSON.stringify(value)
  if (value.length <= SHORT && NEEDS_NO_QUOTES.test(value)) return value
  if (BEGINS_WITH_BRACE.test(value))
    return value.includes('"') && !value.includes("'") ? `'${value}'` : JSON.stringify(value)
  // A template is quoted even where YAML could do without, so that it stays safe to edit by hand.
  if (inFlow || /\{\{|\{secrets:/.test(value))
    return stringify([value], { ...OPTIONS, collectionStyle: 'flow' }).slice(1, -2)
  return stringify([value], OPTIONS).slice(2, -1)
}

function writeBlockScalar(value: string, style: Style): string {
  const written = stringify([value], OPTIONS).slice(2, -1)
  if (!written.startsWith('|')) return JSON.stringify(value)
  return written.startsWith('|2') ? written : written.replaceAll('\n  ', `\n${style.indent}`)
}

/** On one line. */
export function writeFlow(value: Json, style: Style): string {
  if (Array.isArray(value)) return `[${value.map((item) => writeFlow(item, style)).join(', ')}]`
  return isObject(value) ? `{${flowPairs(value, style).join(', ')}}` : writeScalar(value, true, style)
}

export function writeFlowPair(key: string, written: string, style: Style): string {
  return `${writeScalar(key, true, style)}: ${written}`
}

function flowPairs(map: JsonObject, style: Style): string[] {
  return Object.entries(map).map(([key, value]) => writeFlowPair(key, writeFlow(value, style), style))
}

/** In flow style, with a line for each pair or item. */
export function writeTallFlow(value: Json, style: Style): string {
  const lines = (parts: string[]): string => `${hang(`\n${parts.join(',\n')}`, style.indent)}\n`
  if (!isFilled(value)) return writeFlow(value, style)
  if (Array.isArray(value)) return `[${lines(value.map((item) => writeFlow(item, style)))}]`
  return `{${lines(flowPairs(value, style))}}`
}

/** What follows the colon or the dash of the value at `path`. `model` is a parsed node whose style to follow. */
export function writeBlockValue(value: Json, path: KeyPath, style: Style, model?: unknown): string {
  if (typeof value === 'string' && value.includes('\n') && !style.quoted) return ` ${writeBlockScalar(value, style)}`
  if (typeof value !== 'object' || value === null) return ` ${writeScalar(value, false, style)}`
  if (!isFilled(value) || suitsFlow(value, path, style, model)) return ` ${writeFlow(value, style)}`
  const lines = Array.isArray(value)
    ? value.map((item, i) => `-${writeBlockValue(item, [...path, i], style, isSeq(model) && model.items.at(-1))}`)
    : Object.entries(value).map(([key, item]) =>
        writeBlockPair(key, item, path, style, isMap(model) && model.get(key, true)),
      )
  if (typeof path.at(-1) === 'number') return ` ${hang(lines.join('\n'), '  ')}`
  return hang(`\n${lines.join('\n')}`, Array.isArray(value) ? style.listIndent : style.indent)
}

export function writeBlockPair(key: string, value: Json, parent: KeyPath, style: Style, model?: unknown): string {
  return `${writeScalar(key, false, style)}:${writeBlockValue(value, [...parent, key], style, model)}`
}

export function isFilled(value: Json): value is Json[] | JsonObject {
  return typeof value === 'object' && value !== null && Object.keys(value).length > 0
}

function suitsFlow(value: Json[] | JsonObject, path: KeyPath, style: Style, model: unknown): boolean {
  const isModelled = isCollection(model) && model.items.length > 0 && isSeq(model) === Array.isArray(value)
  if (style.json) return true
  if (isEntryPath(path)) return isModelled ? Boolean(model.flow) : path[0] === 'edges'
  if (isModelled && !model.flow) return false
  const written = writeFlow(value, style)
  if (written.length > SHORT || written.includes('\\n')) return false
  const holdsMap = (item: Json): boolean => isObject(item) || (Array.isArray(item) && item.some(holdsMap))
  return typeof path.at(-1) === 'number' || !Object.values(value).some(holdsMap)
}
