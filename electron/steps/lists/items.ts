import { createHash } from 'node:crypto'
import { contentOf } from '#shared/content.ts'
import { Refusal } from '#shared/errors.ts'
import type { Numbered, StepContext } from '#shared/run/context.ts'
import { isBlank, isObject, type Json, jsonOf, toValue, type Value } from '#shared/value.ts'
import { described, excerpt } from '#shared/wording.ts'

const LONGEST_KEY = 200

/** A reply or a model may give its JSON as text. */
export function dataIn(value: Value): Json {
  const content = contentOf(value)
  return typeof content === 'string' ? (jsonOf(content) ?? content) : content
}

/** What the setting `from` gives, or else the input. */
export async function ownContent(context: StepContext, from: string | undefined): Promise<Json> {
  if (from !== undefined) {
    const given = await context.expressions.evaluate(from)
    return Array.isArray(given) || isObject(given) ? contentOf({ text: '', data: given }) : given
  }
  if (context.sources.length > 1)
    throw new Refusal(
      'Several links bring it their results at once. Put a Merge before it, or name one list in "from".',
    )
  return dataIn(context.input)
}

/** The name of a record's list of records, which is likelier to be meant than the record. */
export function innerList(content: Json): string | undefined {
  const isTable = (value: Json | undefined): boolean => Array.isArray(value) && value.every(isObject)
  return isObject(content) ? Object.keys(content).find((key) => isTable(content[key])) : undefined
}

export function notAList(content: Json, from: string | undefined, { input }: StepContext): Refusal {
  const inner = innerList(content)
  const base = from ?? (contentOf(input) === input.data ? 'incoming.data' : 'incoming.data.body')
  const cure = inner ? `Set "from" to ${base}.${inner}.` : 'Link a step that gives one, or name it in "from".'
  return new Refusal(
    `It needs a list, but ${from ? `\`${excerpt(from)}\` gave` : 'got'} ${described(content)}. ${cure}`,
  )
}

export function numbered(items: readonly Json[]): Numbered[] {
  return items.map((item, index) => ({ item, index }))
}

/** The same for 7 and "7", which a CSV and an API give for one thing, and whatever the order of a record's fields. */
export function keyText(value: Json): string {
  const inOrder = (_: string, part: Json): Json =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part
  const text = typeof value === 'object' ? JSON.stringify(value, inOrder) : String(value)
  const isKept = text.length <= LONGEST_KEY && text.isWellFormed()
  return isKept ? text : `sha256:${createHash('sha256').update(JSON.stringify(text)).digest('base64url')}`
}

/** Each item's key. Items with none would all count as one, and all but the first be lost. */
export async function keysOf(context: StepContext, name: string, source: string, items: Numbered[]): Promise<string[]> {
  const keys = await context.expressions.evaluateEach(name, source, items)
  return keys.map((key, place) => {
    if (!isBlank(key)) return keyText(key)
    const { item = null, index = 0 } = items[place] ?? {}
    throw new Refusal(
      `"${name}" is ${key === null ? 'null' : 'empty'} for item ${index + 1}, ${excerpt(toValue(item).text)}, so that cannot be told from others. Choose what every item has, or leave such items out first.`,
    )
  })
}
