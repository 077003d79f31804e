import type { Contents } from '../api/editing.ts'
import { isPlainKey } from '../expr/reads.ts'
import { namesAt, resolve, type Site } from '../flow/check/expressions.ts'
import type { GraphStep } from '../flow/graph/graph.ts'
import { describeShape, type Shape, UNKNOWN } from '../schema/shape.ts'
import { stepDefinitions } from '../steps/registry.ts'
import type { KeyPath } from '../value.ts'
import { type Caret, caretAfter } from './caret.ts'
import { FUNCTIONS, LIST_METHODS, NAMES, TAKES_NOTHING, TEXT_METHODS } from './vocabulary.ts'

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
function stepsBefore({ graph, node, inLink }: Site): GraphStep[] {
  if (!node) return graph.steps
  const near = new Set([node])
  for (const { incoming } of near) for (const { from } of incoming) near.add(from)
  return [...near.union(new Set(graph.steps))].filter(
    (other) => (inLink && other === node) || graph.mayRead(node, other),
  )
}

/** An item is shaped as its list says, and what comes in as the one step that it comes from. */
function origin(path: KeyPath, node: GraphStep | undefined): KeyPath {
  const [name, ...rest] = path
  const [link, ...others] = node?.incoming ?? []
  if (name === 'incoming' && link && others.length === 0 && !link.link.error && link.link.carries !== 'shown')
    return ['steps', link.from.step.id, ...rest]
  const list = name === 'item' && caretAfter(`${node?.step.for_each}.`)?.path
  return list && list[0] !== 'item' ? [...origin(list, node), 0, ...rest] : path
}

function shapesAt(path: KeyPath | undefined, site: Site): Shape[] {
  const found = path ? resolve({ path: origin(path, site.node), tested: false }, site) : UNKNOWN
  const flat = (shape: Shape): Shape[] => (shape.kind === 'union' ? shape.options.flatMap(flat) : [shape])
  return typeof found === 'string' ? [] : flat(found)
}

function functions(table: Record<string, string>): Member[] {
  return Object.entries(table).map(([key, detail]) => ({ key, detail, kind: 'function' }))
}

function namesInScope({ variables }: Caret, site: Site): Member[] {
  const names = namesAt(site)
  return [
    ...Array.from(variables.keys(), (key): Member => ({ key, kind: 'name', detail: 'Each item in turn' })).reverse(),
    ...Object.entries(NAMES).flatMap(([key, detail]): Member[] => {
      const shape = names[key]
      const goesOn = key === 'steps' || shape?.kind === 'record'
      const isEmpty = shape?.kind === 'record' && Object.keys(shape.fields).length === 0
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
  if (shapes.length === 0) return []
  const details = new Map<string | number, string>()
  for (const shape of shapes) {
    if (shape.kind === 'list') details.set(0, describeShape(shape.item))
    if (shape.kind === 'record')
      for (const [key, field] of Object.entries(shape.fields)) details.set(key, describeShape(field))
  }
  // Where the file says what the keys are, an older run's do not count.
  const isOpen = shapes.some((shape) => shape.kind === 'unknown' || (shape.kind === 'record' && shape.others))
  for (const { key, text } of seen?.members ?? []) if (isOpen || details.has(key)) details.set(key, text)

  const kinds: string[] = path ? [...shapes.map(({ kind }) => kind), (isOpen && seen?.kind) || ''] : ['list', 'string']
  return [
    ...Array.from(details, ([key, detail]): Member => ({ key, detail, kind: 'key' })),
    ...functions({
      ...(kinds.includes('list') && LIST_METHODS),
      ...((kinds.includes('string') || kinds.includes('date')) && TEXT_METHODS),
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
