import { follow, type Scope } from '../expr/expression.ts'
import { originsOf } from '../flow/graph/list-origins.ts'
import { isSame, underHeadings, type Value } from '../value.ts'
import { incomingOf, inputOf, joinSources } from './queries.ts'
import type { Source, StepRun } from './state.ts'

// A repeated step whose list came in as its input gives each item that item, and never the others.

type Piece = { heading: string; text: string; isList: boolean }

/** What a link brought, traced back through the steps that handed it on, and taken apart where one joined it. */
function piecesOf(source: Source, isList: (value: Value) => boolean): Piece[] {
  const { heading, value } = source
  let [{ from }, holds] = [source, isList(value)]
  while (from && !holds) {
    const { sources = [], node, output } = from
    if (sources.length > 0 && joinSources(sources).text === value.text)
      return sources.flatMap((inner) => piecesOf(inner, isList))
    // What a person saw is still the list once they have changed it.
    holds = node.step.type === 'human_task' && output?.text !== value.text && isList(inputOf(from))
    from = incomingOf(from).text === value.text ? sources[0]?.from : undefined
  }
  return [{ heading, text: value.text, isList: holds }]
}

/**
 * The text that goes before each item in its input: none, unless other links brought something beside the list.
 * Undefined for a list from elsewhere. It goes by the values, so it does not matter which steps handed them on.
 */
export function leadOfItems(stepRun: StepRun, list: string, scope: Scope): string | undefined {
  const origins = originsOf(list)
  if (origins.some(([name]) => name === 'incoming')) return ''
  const texts = origins.map(([name, id]) => {
    if (name === 'input') return scope.input
    return name === 'steps' ? follow([name, `${id}`, 'text'], scope).value : undefined
  })
  const values = origins.map((path) => follow(path, scope).value)
  const isList = ({ text, data }: Value): boolean =>
    texts.includes(text) || (data !== null && values.some((value) => isSame(value, data)))
  if (isList(incomingOf(stepRun))) return ''

  const pieces = (stepRun.sources ?? []).flatMap((source) => piecesOf(source, isList))
  const own = pieces.find((piece) => piece.isList)
  const others = pieces.filter((piece) => !piece.isList)
  return own && (others.length === 0 ? '' : underHeadings([...others, { heading: own.heading, text: '' }]))
}
