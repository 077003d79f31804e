import { XMLParser, XMLValidator } from 'fast-xml-parser'
import { Refusal } from '#shared/errors.ts'
import { LIMITS } from '#shared/limits.ts'
import { isObject, type Json, mapValues } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import type { Reader } from '../define.ts'
import { markupText } from './charset.ts'

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  ignoreDeclaration: true,
  ignorePiTags: true,
  // 007 stays as it is.
  parseTagValue: false,
  htmlEntities: true,
  maxNestedTags: LIMITS.nesting,
})

/** An entity can stand for a file of this computer, or grow to gigabytes. */
export function refuseEntities(text: string, name: string): void {
  if (text.replace(/<!\[CDATA\[.*?(?:\]\]>|$)|<!--.*?(?:-->|$)/gs, '').includes('<!ENTITY'))
    throw new Refusal(`${name} declares XML entities, which are not read. Save it with their text written out.`)
}

export const readXml: Reader = (source) => {
  const text = markupText(source)
  refuseEntities(text, source.name)
  const verdict = XMLValidator.validate(text.trimStart())
  if (verdict !== true)
    throw new Refusal(`${source.name} is not valid XML, in line ${verdict.err.line}: ${excerpt(verdict.err.msg, 200)}`)
  const data: Json = parser.parse(text)
  return { text, data: withLists(data, repeatedIn(data)) }
}

function repeatedIn(data: Json, path = '', found = new Set<string>()): Set<string> {
  if (Array.isArray(data)) {
    found.add(path)
    for (const item of data) repeatedIn(item, path, found)
  } else if (isObject(data)) for (const [key, inner] of Object.entries(data)) repeatedIn(inner, `${path}/${key}`, found)
  return found
}

/** An element that repeats anywhere is a list everywhere, so that an order of one line looks like the others. */
function withLists(data: Json, repeated: Set<string>, path = ''): Json {
  const one = (item: Json): Json =>
    isObject(item) ? mapValues(item, (inner, key) => withLists(inner, repeated, `${path}/${key}`)) : item
  return repeated.has(path) ? [data].flat().map(one) : one(data)
}
