import { Refusal } from '#shared/errors.ts'
import type { StepContext } from '#shared/run/context.ts'
import type { Source } from '#shared/run/state.ts'
import { isBlank, isObject, isSame, type Json, type JsonObject, own, toValue } from '#shared/value.ts'
import { counted, described, excerpt, listed, suggestion } from '#shared/wording.ts'
import type { Executor } from '../executor.ts'
import { dataIn, innerList, keyText } from './items.ts'

/** A record that comes alone counts as a list of one. */
function listFrom({ heading, value }: Pick<Source, 'heading' | 'value'>): Json[] {
  const content = dataIn(value)
  if (Array.isArray(content)) return content
  const inner = innerList(content)
  if (isObject(content) && !inner) return [content]
  const cure = inner ? ` Put a list step between them, whose "from" names its "${inner}".` : ''
  throw new Refusal(`It needs lists, but "${heading}" brought ${described(content)}.${cure}`)
}

function recordsFrom(source: Source, by: string): JsonObject[] {
  const records = listFrom(source).map((item, index) => {
    if (isObject(item)) return item
    throw new Refusal(
      `Item ${index + 1} from "${source.heading}" is ${described(item)}, so it has no "${by}" to join by.`,
    )
  })
  const [first] = records
  if (first && !records.some((record) => Object.hasOwn(record, by)))
    throw new Refusal(`The records from "${source.heading}" have no "${by}".${suggestion(by, Object.keys(first))}`)
  return records
}

function byKey(source: Source, by: string): Map<string, JsonObject> {
  const records = recordsFrom(source, by)
  const found = new Map<string, JsonObject>()
  for (const [index, record] of records.entries()) {
    const value = own(record, by) ?? null
    if (isBlank(value)) continue
    const earlier = found.get(keyText(value))
    if (!earlier) found.set(keyText(value), record)
    else if (!isSame(earlier, record)) {
      throw new Refusal(
        `Items ${records.indexOf(earlier) + 1} and ${index + 1} from "${source.heading}" both have the ${by} ${excerpt(JSON.stringify(value))}, so it cannot be told which is the match. Keep one with a list step’s "unique_by", or make that list the first.`,
      )
    }
  }
  return found
}

function joined(context: StepContext, records: JsonObject[], source: Source, by: string): JsonObject[] {
  const matches = byKey(source, by)
  const [unmatched, replaced] = [[] as string[], new Set<string>()]
  const result = records.map((record, index) => {
    const value = own(record, by) ?? null
    const match = isBlank(value) ? undefined : matches.get(keyText(value))
    if (!match) unmatched.push(`item ${index + 1}${isBlank(value) ? '' : ` (${excerpt(keyText(value), 40)})`}`)
    for (const [key, field] of Object.entries(match ?? {}))
      if (key !== by && !isBlank(own(record, key)) && !isSame(record[key], field)) replaced.add(key)
    return match ? { ...record, ...match, [by]: value } : record
  })
  const { heading } = source
  if (unmatched.length > 0) {
    const message = `"${heading}" has no match by "${by}" for ${counted(unmatched.length, 'item')}, left unchanged: ${listed(unmatched)}.`
    context.note(`unmatched:${heading}`, 'warning', message)
  }
  if (replaced.size > 0) {
    const message = `The values from "${heading}" have replaced others of the same name: ${listed([...replaced])}.`
    context.note(`replaced:${heading}`, 'warning', message)
  }
  return result
}

export const merge: Executor<'merge'> = (context, { by }) => {
  const { sources, input } = context
  const [first, ...others] = sources
  if (!first) return toValue(listFrom({ heading: 'The run’s input', value: input }))
  if (by === undefined) return toValue(sources.flatMap(listFrom))
  const lead = context.linkedFrom[0]
  if (first.from?.node.step.id !== lead) {
    context.note('no first', 'warning', `"${lead}" brought no list, so there are no records to join the others to.`)
    return toValue([])
  }
  const records = recordsFrom(first, by)
  context.state.madeFrom(records)
  return toValue(others.reduce((sofar, source) => joined(context, sofar, source, by), records))
}
