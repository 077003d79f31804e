import type { Contents } from '../api/editing.ts'
import { isPlainKey } from '../expr/reads.ts'
import { mayRead, resolve, type Site } from '../flow/check/expressions.ts'
import { type GraphStep, withGroups } from '../flow/graph/graph.ts'
import { namesAt, shapeReaching } from '../flow/shapes/shapes.ts'
import { describeShape, inferred, optionsOf, type Shape, UNKNOWN } from '../schema/shape.ts'
import { stepDefinitions } from '../steps/registry.ts'
import type { KeyPath } from '../value.ts'
import { clipped } from '../wording.ts'
import type { Caret } from './caret.ts'
import { FUNCTIONS, LIST_METHODS, NAMES, OPTIONAL_METHODS, TAKES_NOTHING, TEXT_METHODS } from './vocabulary.ts'

export interface Completion {
  label: string
  kind: 'name' | 'step' | 'key' | 'function' | 'choice'
  detail: string
  /** How many characters before the caret it takes the place of. */
  back: number
  insert: string
  /** Goes after the caret. */
  closing?: string
  /** More is to be chosen straight away. */
  goesOn?: boolean
}

type Member = Pick<Completion, 'kind' | 'detail' | 'goesOn'> & { key: string | number }

/** Those that it may read, the nearest first. */
export function stepsBefore(site: Site): GraphStep[] {
  const { graph, node, inResult } = site
  const near = new Set((inResult && node?.members?.steps) || [])
  // All that leads to it inside its group is nearer than what leads to the group.
  for (const around of node ? withGroups(node) : []) {
    near.add(around)
    for (const { incoming } of near) for (const { from } of incoming) near.add(from)
  }
  return [...near.union(new Set(graph.steps))].filter((other) => mayRead(site, other))
}

function shapesAt(path: KeyPath | undefined, site: Site): Shape[] {
  const found = path ? resolve({ path, tested: false }, site) : UNKNOWN
  if (typeof found === 'string') return []
  return optionsOf(found).map((option) => (found.isInferred ? inferred(option) : option))
}

function detailOf(shape: Shape): string {
  const example = optionsOf(shape).find((option) => option.example !== undefined)?.example
  return example === undefined ? describeShape(shape) : clipped(JSON.stringify(example), 40)
}

function functions(table: Record<string, string>): Member[] {
  return Object.entries(table).map(([key, detail]) => ({ key, detail, kind: 'function' }))
}

function namesInScope({ variables }: Caret, site: Site): Member[] {
  const names = namesAt(site)
  return [
    ...Array.from(variables.keys(), (key): Member => ({ key, kind: 'name', detail: 'Each item in turn' })).reverse(),
    ...Object.entries(NAMES).flatMap(([key, detail]): Member[] => {
      const shape = names.includes(key) ? (key === 'steps' ? UNKNOWN : shapeReaching(site, [key])) : undefined
      const goesOn = key === 'steps' || (shape?.kind === 'record' && !shape.isInferred)
      const isEmpty =
        shape?.kind === 'record' && (key === 'state' || !shape.isInferred) && Object.keys(shape.fields).length === 0
      return shape && !isEmpty ? [{ key, kind: 'name', detail, goesOn }] : []
    }),
    ...functions(FUNCTIONS),
  ]
}

function membersAt(caret: Caret, site: Site, seen: Contents | null): Member[] {
  const { path } = caret
  if (path?.length === 0) return namesInScope(caret, site)
  if (path?.length === 1 && path[0] === 'steps') {
    return stepsBefore(site).map(({ step: { id, title, type } }) => ({
      key: id,
      kind: 'step',
      detail: title ?? stepDefinitions[type].label,
      goesOn: true,
    }))
  }
  const shapes = shapesAt(path, site)
  if (shapes.length === 0) return caret.mayBeMissing ? functions(OPTIONAL_METHODS) : []
  const details = new Map<string | number, string>()
  for (const shape of shapes) {
    if (shape.kind === 'list') details.set(0, detailOf(shape.item))
    if (shape.kind === 'record')
      for (const [key, field] of Object.entries(shape.fields)) details.set(key, detailOf(field))
  }
  // Where the file says what the keys are, an older run's do not count.
  const isOpen = shapes.some(
    (shape) => shape.kind === 'unknown' || shape.isInferred || (shape.kind === 'record' && shape.others),
  )
  for (const { key, text } of seen?.members ?? []) if (isOpen || details.has(key)) details.set(key, text)

  const kinds: string[] = path ? [...shapes.map(({ kind }) => kind), (isOpen && seen?.kind) || ''] : ['list', 'string']
  return [
    ...Array.from(details, ([key, detail]): Member => ({ key, detail, kind: 'key' })),
    ...functions({
      ...(kinds.includes('list') && LIST_METHODS),
      ...((kinds.includes('string') || kinds.includes('date')) && TEXT_METHODS),
      ...(caret.mayBeMissing && OPTIONAL_METHODS),
    }),
  ]
}

function completionOf({ key, ...member }: Member, { word, quote, path }: Caret, usualQuote: string): Completion {
  const [name, dot] = [`${key}`, member.goesOn ? '.' : '']
  const quoted = (mark: string): string => name.replaceAll('\\', '\\\\').replaceAll(mark, `\\${mark}`)
  const common = { ...member, label: name, back: word.length }
  if (member.kind === 'function') {
    const isWhole = path?.length !== 0 && TAKES_NOTHING.includes(name)
    return { ...common, label: `${name}()`, insert: isWhole ? `${name}()` : `${name}(`, closing: isWhole ? '' : ')' }
  }
  if (quote) return { ...common, insert: `${quoted(quote)}${quote}]${dot}` }
  if (typeof key === 'number') return { ...common, label: `[${key}]`, back: word.length + 1, insert: `[${key}]` }
  if (isPlainKey(name)) return { ...common, insert: `${name}${dot}` }
  return { ...common, back: word.length + 1, insert: `[${usualQuote}${quoted(usualQuote)}${usualQuote}]${dot}` }
}

/**
 * What can follow at a caret, by the file and by what a run had at the caret's path. Words that start as typed come
 * first. `quote` is the one to put around a key that needs it.
 */
export function completeExpression(caret: Caret, site: Site, seen: Contents | null, quote = '"'): Completion[] {
  const word = caret.word.toLowerCase()
  const rank = ({ key }: Member): number =>
    `${key}` === caret.word ? 0 : `${key}`.toLowerCase().startsWith(word) ? 1 : 2
  return membersAt(caret, site, seen)
    .filter(({ key, kind }) => !caret.quote || (kind !== 'function' && typeof key === 'string'))
    .filter(
      (member) =>
        rank(member) < 2 ||
        (member.kind !== 'function' && caret.path?.length && `${member.key}`.toLowerCase().includes(word)),
    )
    .sort((a, b) => rank(a) - rank(b))
    .map((member) => completionOf(member, caret, quote))
}
