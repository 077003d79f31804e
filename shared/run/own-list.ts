import { originsOf } from '../flow/list-origins.ts'
import { isSame, type Json, underHeadings, type Value } from '../value.ts'
import { incomingOf, joinSources } from './queries.ts'
import type { Source, Work } from './state.ts'

// A repeated step whose list came in as its input gives each item that item, and never the others.

/** A text that joins several results, taken apart again, also where it was handed on since. */
function partsOf(source: Source, isList: (value: Value) => boolean): Source[] {
  let { from } = source
  while (from?.sources?.length && !isList(source.value)) {
    if (joinSources(from.sources).text === source.value.text)
      return from.sources.flatMap((inner) => partsOf(inner, isList))
    from = incomingOf(from).text === source.value.text ? from.sources[0]?.from : undefined
  }
  return [source]
}

/**
 * The text that goes before each item in its input: none, unless other links brought something beside the list.
 * Undefined for a list from elsewhere. It goes by the values, so it does not matter which steps handed them on.
 */
export function leadOfItems(work: Work, list: string, items: Json[]): string | undefined {
  const { frame, sources = [] } = work
  const origins = originsOf(list)
  if (origins.some(([name]) => name === 'incoming')) return ''
  const texts = origins.map(([name, id]) => {
    if (name === 'input') return frame.input
    return name === 'steps' ? frame.results[frame.graph.byId.get(String(id))?.index ?? -1]?.text : undefined
  })
  const isList = ({ text, data }: Value): boolean => texts.includes(text) || isSame(data, items)
  if (isList(incomingOf(work))) return ''

  const parts = sources.flatMap((source) => partsOf(source, isList))
  const own = parts.find(({ value }) => isList(value))
  const others = parts.flatMap(({ heading, value }) => (isList(value) ? [] : { heading, text: value.text }))
  return own && (others.length === 0 ? '' : underHeadings([...others, { heading: own.heading, text: '' }]))
}
