import { Refusal } from '../errors.ts'
import { valueAt } from '../forms/pointer.ts'
import { isObject, type Json, type JsonObject } from '../value.ts'
import { excerpt } from '../wording.ts'

// A description is someone else's file, so any part of it may be of any kind.

export const objectIn = (value: Json | undefined): JsonObject => (isObject(value) ? value : {})
export const listIn = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : [])
export const textIn = (value: Json | undefined): string => (typeof value === 'string' ? value.trim() : '')

/** Its first paragraph, without the marks of Markdown and HTML. */
export function plainWords(value: Json | undefined, length: number): string | undefined {
  const paragraphs = textIn(value)
    .slice(0, 2000)
    .split(/\n\s*\n/)
  const first = paragraphs.find((one) => !one.startsWith('>')) ?? ''
  return excerpt(first.replace(/\[([^[\]]*)\]\([^()]*\)|<\/?[a-z][^<>]*>|\*\*|`/g, '$1'), length) || undefined
}

function targetOf(document: JsonObject, reference: string): Json {
  const shown = excerpt(reference, 120)
  if (!reference.startsWith('#'))
    throw new Refusal(
      `It refers to ${shown}, and other files and addresses are never read. Bundle the description into one file.`,
    )
  const keys = reference.split('/').slice(1)
  const unescaped = (key: string): string =>
    key
      .replace(/(%[\da-f]{2})+/gi, decodeURIComponent)
      .replaceAll('~1', '/')
      .replaceAll('~0', '~')
  const target = keys.length > 0 ? valueAt(document, keys.map(unescaped)) : undefined
  if (target === undefined) throw new Refusal(`It refers to ${shown}, which is not in it. Mend that $ref.`)
  return target
}

/** What a part stands for, with any keys that it has beside its `$ref`. */
export function resolved(document: JsonObject, given: Json | undefined): JsonObject {
  const followed = new Set<string>()
  let part = objectIn(given)
  while (typeof part.$ref === 'string') {
    const { $ref: reference, ...beside } = part
    if (followed.has(reference))
      throw new Refusal(`${excerpt(reference, 120)} leads only back to itself. Mend that $ref.`)
    followed.add(reference)
    part = { ...objectIn(targetOf(document, reference)), ...beside }
  }
  return part
}
