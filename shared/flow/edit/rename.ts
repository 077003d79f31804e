import { compile } from '../../expr/expression.ts'
import { isPlainKey } from '../../expr/reads.ts'
import { COMMENT_OR_STRING } from '../../expr/syntax.ts'
import { textsIn } from '../../expr/template.ts'
import { templateSpans } from '../../expr/tokens.ts'
import { readsOfCode, renameInCode } from '../../functions/code.ts'
import type { Settings } from '../../schema/setting.ts'
import { isObject, type JsonObject, type KeyPath, own } from '../../value.ts'
import { entriesOf } from '../canvas/model.ts'
import { LINK_KEYS, WORKFLOW_KEYS } from '../file/keys.ts'
import { settingsOfStep } from '../file/settings-of.ts'
import { unfinishedText } from '../file/unfinished.ts'
import type { Edit } from './edits.ts'

const TOKEN = new RegExp(`${COMMENT_OR_STRING.source}|\\w+`, 'g')
const PROBE = '_renamed_'

/** New ids by old ones. */
type Names = ReadonlyMap<string, string>

/** What a name or a string says. */
function wordOf(token: string): string {
  const inner = /^[rR]?("""|'''|"|')(.*)\1$/.exec(token)?.[2] ?? token
  return inner.replace(/\\(?:[xX](\w{2})|u(\w{4})|U0000(\w{4})|([0-3][0-7]{2}))/g, (_, x, u, long, octal) =>
    String.fromCharCode(octal ? Number.parseInt(octal, 8) : Number.parseInt(x ?? u ?? long, 16)),
  )
}

/** The parser tells whether a word names a step, by what the expression reads with another word in its place. */
function namesStep(before: string, isString: boolean, after: string): boolean {
  try {
    const { reads } = compile(`${before}${isString ? `"${PROBE}"` : PROBE}${after}`)
    return reads.some(({ path }) => path[0] === 'steps' && path[1] === PROBE)
  } catch {
    // It is half typed, and will be wanted with the new id once it is whole.
    return /(?<![\w.])steps\s*[.[]\s*\??\s*$/.test(before) || (isString && /^\s*in\s+steps\b(?!\s*[.[])/.test(after))
  }
}

/** An expression with the new ids in it. */
export function renameInExpression(source: string, names: Names): string {
  return [...source.matchAll(TOKEN)].reduceRight((text, { 0: token, index }) => {
    const to = names.get(wordOf(token))
    if (to === undefined) return text
    const [before, after] = [text.slice(0, index), text.slice(index + token.length)]
    const quote = /["']/.exec(token)?.[0]
    if (!namesStep(before, quote !== undefined, after)) return text
    if (quote) return `${before}${quote}${to}${quote}${after}`
    if (isPlainKey(to)) return `${before}${to}${after}`
    // `has` takes only a dotted name.
    const test = /\bhas\s*\(\s*(steps|\(\s*steps\s*\))\s*\.\s*$/.exec(before)
    if (test && /^\s*\)/.test(after)) return `${before.slice(0, test.index)}("${to}" in steps${after.trimStart()}`
    return `${before.replace(/\.\s*(\??)\s*$/, '[$1')}"${to}"]${after}`
  }, source)
}

function inEachTemplate(text: string, change: (source: string) => string): string {
  // What follows a template that is never closed may be prose.
  return templateSpans(text).reduceRight(
    (renamed, { start, end }) =>
      end === undefined ? renamed : renamed.slice(0, start) + change(text.slice(start, end)) + renamed.slice(end),
    text,
  )
}

function inUnfinishedJson(text: string, inTemplate: (text: string) => string): string {
  return text.replace(/"(?:[^"\\\n]|\\.)*"/g, (string) => {
    const inner = string.slice(1, -1).replaceAll('\\"', '"')
    return `"${inTemplate(inner).replaceAll('"', '\\"')}"`
  })
}

/** The edits that make a step read the result of the step before, where it read that as its own `item`. */
export function itemFromIncoming(entry: JsonObject, path: KeyPath): Edit[] {
  const inExpression = (source: string): string =>
    [...source.matchAll(TOKEN)].reduceRight((text, { 0: token, index }) => {
      const [before, after] = [text.slice(0, index), text.slice(index + token.length)]
      if (token !== 'item' || /\.\??\s*$/.test(before)) return text
      // An item that has no data is a text.
      const read = /^\s*[.[]/.test(after) ? 'incoming.data' : '(incoming.data == null ? incoming.text : incoming.data)'
      return before + read + after
    }, source)
  return Object.entries(entry).flatMap(([key, value]) => {
    const { evaluation } = own(settingsOfStep(entry), key) ?? {}
    return (evaluation ? [...textsIn(value)] : []).flatMap(([inner, text]): Edit[] => {
      const changed = evaluation === 'expression' ? inExpression(text) : inEachTemplate(text, inExpression)
      return changed === text ? [] : [{ type: 'set', path: [...path, key, ...inner], value: changed }]
    })
  })
}

type Owner = [entry: JsonObject, settings: Settings, path: KeyPath]

/** The workflow, its steps and its links. */
function ownersOf(file: JsonObject): Owner[] {
  return [
    [file, WORKFLOW_KEYS, []],
    ...entriesOf(file.nodes).map(([place, entry]): Owner => [entry, settingsOfStep(entry), ['nodes', place]]),
    ...entriesOf(file.edges).map(([place, entry]): Owner => [entry, LINK_KEYS, ['edges', place]]),
  ]
}

export interface Rewriting {
  expression(source: string): string
  code(code: string): string
}

/** The edits that change a file's expressions and code, each as it is asked for the setting that it stands in. */
export function rewritingEdits(file: JsonObject, rewritingAt: (setting: KeyPath) => Rewriting): Edit[] {
  const edits: Edit[] = []
  for (const [entry, settings, owner] of ownersOf(file)) {
    for (const [key, given] of Object.entries(entry)) {
      const { evaluation, control } = own(settings, key) ?? {}
      if (!evaluation && control !== 'typescript') continue
      const path = [...owner, key]
      const { expression, code } = rewritingAt(path)
      const inTemplate = (text: string): string => inEachTemplate(text, expression)
      let value = given
      // In a map that stands for pairs, the names are templates too.
      if (control === 'pairs' && isObject(given) && Object.keys(given).some((name) => inTemplate(name) !== name)) {
        value = Object.fromEntries(Object.entries(given).map(([name, item]) => [inTemplate(name), item]))
        edits.push({ type: 'set', path, value })
      }
      function inText(text: string): string {
        if (control === 'typescript') return code(text)
        if (evaluation === 'expression') return expression(text)
        return unfinishedText(value) === undefined ? inTemplate(text) : inUnfinishedJson(text, inTemplate)
      }
      for (const [inner, text] of textsIn(value)) {
        const changed = inText(text)
        if (changed !== text) edits.push({ type: 'set', path: [...path, ...inner], value: changed })
      }
    }
  }
  return edits
}

/** None while it is half typed. */
export function pathsRead(source: string): KeyPath[] {
  try {
    return compile(source).reads.map(({ path }) => path)
  } catch {
    return []
  }
}

function readsAnyStep(source: string): boolean {
  return pathsRead(source).some((path) => path.length === 1 && path[0] === 'steps')
}

/** Whether an expression works out which step it reads, as `steps[input]` does. A rename cannot follow that. */
export function computesIds(file: JsonObject): boolean {
  const inSpans = (text: string): boolean =>
    templateSpans(text).some(({ start, end }) => readsAnyStep(text.slice(start, end)))
  return ownersOf(file).some(([entry, settings]) =>
    Object.entries(entry).some(([key, value]) => {
      const { evaluation, control } = own(settings, key) ?? {}
      if (control === 'typescript') return readsOfCode(`${value}`).some(([name, id]) => name === 'steps' && !id)
      const computes = evaluation === 'expression' ? readsAnyStep : inSpans
      return evaluation && textsIn(value).some(([, text]) => computes(text))
    }),
  )
}

/** The edits that give a step a new id, in its links, its members and every expression that reads it. Prose is left alone. */
export function renameStep(file: JsonObject, index: number, to: string): Edit[] {
  return renameSteps(file, new Map([[index, to]]))
}

/** The same for many steps, by their indexes, in one pass over the file. */
export function renameSteps(file: JsonObject, ids: ReadonlyMap<number, string>): Edit[] {
  const steps = entriesOf(file.nodes)
  const edits = Array.from(ids, ([index, value]): Edit => ({ type: 'set', path: ['nodes', index, 'id'], value }))
  // What names a repeated id goes on meaning a step that keeps it or, if none does, the first.
  const kept = new Set(steps.filter(([index]) => !ids.has(index)).map(([, { id }]) => String(id)))
  const names = new Map<string, string>()
  for (const [index, { id }] of steps.toReversed()) {
    const to = ids.get(index)
    if (to !== undefined && id !== undefined && !kept.has(String(id))) names.set(String(id), to)
  }

  const rewriting: Rewriting = {
    expression: (source) => renameInExpression(source, names),
    code: (code) => renameInCode(code, names),
  }
  for (const edit of rewritingEdits(file, () => rewriting)) edits.push(edit)
  for (const [place, { parent }] of steps) {
    const value = parent === undefined ? undefined : names.get(String(parent))
    if (value !== undefined) edits.push({ type: 'set', path: ['nodes', place, 'parent'], value })
  }
  for (const [place, entry] of entriesOf(file.edges)) {
    for (const end of ['from', 'to']) {
      const value = names.get(String(entry[end]))
      if (value !== undefined) edits.push({ type: 'set', path: ['edges', place, end], value })
    }
  }
  return edits
}
