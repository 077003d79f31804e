import { Refusal } from '../errors.ts'
import { follow, type Scope } from '../expr/expression.ts'
import { originsOf } from '../flow/graph/list-origins.ts'
import { usesInput } from '../steps/traits.ts'
import { isSame, type Json, toText, toValue, underHeadings, type Value } from '../value.ts'
import type { EventOf, Share } from './events.ts'
import { sharesOf } from './item-results.ts'
import { incomingOf, inputOf, joinSources, sourcesOf } from './queries.ts'
import type { Source, StepRun } from './state.ts'

// A repeated step whose input has a part for each of its items gives each item its own, and never the others'.

/** The list itself, a share for each item, why they cannot be told apart, or undefined for what all items get. */
type Parts = 'items' | Share[] | Refusal | undefined
type Piece = { heading: string; text: string; parts: Parts }

/** What a link brought, traced back through the steps that handed it on, and taken apart where one joined it. */
function piecesOf(source: Source, partsOf: (value: Value) => Parts): Piece[] {
  const { heading, value } = source
  const parts = partsOf(value)
  for (let link: Source | undefined = source; link?.from && !parts; ) {
    const from: StepRun = link.task ?? link.from
    const { sources = [] } = from
    if (sources.length > 0 && joinSources(sources).text === value.text)
      return sources.flatMap((inner) => piecesOf(inner, partsOf))
    if (link.task && inputOf(from).text !== value.text)
      return [{ heading, text: value.text, parts: partsAfterEdit(from, partsOf) }]
    link = incomingOf(from).text === value.text ? sources[0] : undefined
  }
  return [{ heading, text: value.text, parts }]
}

function inputPieces(stepRun: StepRun, partsOf: (value: Value) => Parts): Piece[] {
  const value = inputOf(stepRun)
  const parts = partsOf(value)
  if (parts || stepRun.input) return [{ heading: '', text: value.text, parts }]
  return (sourcesOf(stepRun) ?? []).flatMap((source) => piecesOf(source, partsOf))
}

/** What a person saw is still the list once they have changed it, but nothing else can be taken apart then. */
function partsAfterEdit(task: StepRun, partsOf: (value: Value) => Parts): Parts {
  const pieces = inputPieces(task, partsOf)
  if (pieces.every(({ parts }) => !parts)) return undefined
  if (pieces.every(({ parts }) => parts === 'items')) return 'items'
  const { id } = task.node.step
  return new Refusal(
    `Its input was changed at "${id}", so it cannot be told which part is whose. Repeat "${id}" for each item, or give this step an "input".`,
  )
}

function isListIn(list: string, scope: Scope): (value: Value) => boolean {
  const origins = originsOf(list)
  const texts = origins.map(([name, id]) => {
    if (name === 'input') return scope.input
    if (name === 'item') return toText(scope.item ?? null)
    return name === 'steps' ? follow([name, `${id}`, 'text'], scope).value : undefined
  })
  // A first step's data is the worker's event, or a part of it that holds the list.
  const holders = origins.flatMap((path) =>
    path[0] === 'trigger' ? path.map((_, at) => path.slice(0, at + 1)) : [path],
  )
  const values = holders.map((path) => follow(path, scope).value)
  return ({ text, data }) => texts.includes(text) || (data !== null && values.some((value) => isSame(value, data)))
}

/** Nothing if each item gets the whole input. It goes by the values, so it does not matter which steps handed them on. */
export function inputOfItems(
  stepRun: StepRun,
  list: string,
  items: Json[],
  scope: Scope,
): Pick<EventOf<'step.listed'>, 'lead' | 'shares'> {
  if (stepRun.node.members || originsOf(list).some(([name]) => name === 'incoming')) return { lead: '' }
  const isList = isListIn(list, scope)
  const pieces = inputPieces(stepRun, (value) => (isList(value) ? 'items' : sharesOf(value, stepRun, items)))
  const { type, settings } = stepRun.node.step
  const refusal = pieces.find(({ parts }) => parts instanceof Refusal)?.parts
  if (refusal && usesInput({ type, settings })) throw refusal

  const common = pieces.filter(({ parts }) => !parts)
  const itself = pieces.find(({ parts }) => parts && !Array.isArray(parts))
  const [first, ...rest] = pieces.filter((piece) => piece === itself || Array.isArray(piece.parts))
  if (!first) return {}
  const isAlone = common.length + rest.length === 0
  const lead = isAlone ? '' : underHeadings([...common, { heading: first.heading, text: '' }])
  if (first === itself && rest.length === 0) return { lead }

  const shares = items.map((item, index): Share => {
    const shareIn = ({ parts }: Piece): Share => (Array.isArray(parts) && parts[index]) || toValue(item)
    const failed = [first, ...rest].map(shareIn).find(({ failure }) => failure)
    const { text, data } = shareIn(first)
    const more = rest.map((piece) => underHeadings([{ heading: piece.heading, text: shareIn(piece).text }]))
    return {
      ...(isAlone ? { text, data } : { text: [text, ...more].join('\n\n'), data: null }),
      ...(failed && usesInput({ type, settings }) && { failure: failed.failure }),
    }
  })
  return { lead, shares }
}
