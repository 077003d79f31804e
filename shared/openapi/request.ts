import { Refusal } from '../errors.ts'
import { fileOf } from '../files/record.ts'
import { isObject, type Json, type JsonObject, own, toText, toValue } from '../value.ts'
import type { Operation, OperationBody, OperationParameter, Style } from './operation.ts'

// Arguments that fit, written out as the specification's styles say.

type Pair = { name: string; value: string }
type Encode = (text: string) => string

/** As an `api_call` has it. `url` goes on from the connection's address. */
export type OperationRequest = {
  method: string
  url: string
  headers: Pair[]
  body?: string
  json?: Json
  form?: JsonObject
  isMultipart?: boolean
}

const DELIMITERS = { spaceDelimited: ' ', pipeDelimited: '|', tabDelimited: '\t' }
const { isRawJSON } = JSON as JSON & { isRawJSON(value: unknown): boolean }

const asItIs: Encode = (text) => text
const percentEncoded: Encode = (text) => encodeURIComponent(text.toWellFormed())

/** Undefined for a value that has no parts. Those of a list have no names. */
function partsOf(value: Json): [name: string | undefined, value: Json][] | undefined {
  if (Array.isArray(value)) return value.flatMap((item) => (item === null ? [] : [[undefined, item]]))
  if (!isObject(value) || isRawJSON(value) || fileOf(toValue(value))) return undefined
  return Object.entries(value).filter(([, item]) => item !== null)
}

function deepPairs(name: string, value: Json, encode: Encode): Pair[] {
  const parts = partsOf(value)
  if (!parts) return [{ name: encode(name), value: encode(toText(value)) }]
  return parts.flatMap(([key, item], index) => deepPairs(`${name}[${key ?? index}]`, item, encode))
}

/** A value as one text, such as `3,4,5`, or `role=admin,name=Alex` if it is exploded. */
function joined(value: Json, { style, explode }: Style, encode: Encode, mark = ','): string {
  if (style === 'json') return encode(JSON.stringify(value))
  const delimiter = own(DELIMITERS, style)
  const between = delimiter ? encode(delimiter) : explode ? mark : ','
  const texts = partsOf(value)?.map(([key, item]) =>
    [...(key === undefined ? [] : [key]), toText(item)].map(encode).join(explode ? '=' : between),
  )
  return texts ? texts.join(between) : encode(toText(value))
}

function pairsOf(name: string, value: Json, style: Style, encode: Encode): Pair[] {
  if (style.style === 'deepObject') return deepPairs(name, value, encode)
  const parts = style.style === 'json' ? undefined : partsOf(value)
  if (parts && (style.explode || parts.length === 0))
    return parts.map(([key = name, item]) => ({ name: encode(key), value: encode(toText(item)) }))
  return [{ name: encode(name), value: joined(value, style, encode) }]
}

function inPath(parameter: OperationParameter, value: Json): string {
  const { key, name, style, keepsSlashes } = parameter
  const encode: Encode = keepsSlashes ? (text) => text.split('/').map(percentEncoded).join('/') : percentEncoded
  const text = joined(value, parameter, encode, '.')
  // Any of these would make it the address of something else, such as the whole list.
  if (text.split('/').some((segment) => /^(\.{1,2}|(%20)*)$/.test(segment)))
    throw new Refusal(
      `"${key}" is part of the address, and cannot be ${toText(value).trim() ? `"${toText(value)}"` : 'empty'}.`,
    )
  if (style === 'label') return `.${text}`
  if (style !== 'matrix') return joined(value, parameter, encode)
  return pairsOf(name, value, parameter, encode)
    .map((pair) => `;${pair.name}=${pair.value}`)
    .join('')
}

function formOf(fields: JsonObject, styles: OperationBody['styles']): JsonObject {
  const pairs = Object.entries(fields).flatMap(([name, value]): { name: string; value: Json }[] => {
    const style = own(styles, name)
    return style && value !== null ? pairsOf(name, value, style, asItIs) : [{ name, value }]
  })
  const named = Map.groupBy(pairs, ({ name }) => name)
  return Object.fromEntries(Array.from(named, ([name, all]) => [name, all.flatMap(({ value }) => value)]))
}

function contentOf({ kind, mediaType, styles }: OperationBody, value: Json): Partial<OperationRequest> {
  if (kind === 'form' || kind === 'multipart')
    return { form: formOf(isObject(value) ? value : {}, styles), isMultipart: kind === 'multipart' }
  // A file goes under its own type where any is taken.
  const headers = mediaType.includes('*') ? [] : [{ name: 'Content-Type', value: mediaType }]
  return kind === 'json' ? { headers, json: value } : { headers, body: toText(value) }
}

export function requestOf({ method, path, parameters, body }: Operation, values: JsonObject): OperationRequest {
  const given = parameters.flatMap((parameter) => {
    const value = own(values, parameter.key) ?? null
    return value === null && parameter.in !== 'path' ? [] : { parameter, value: value ?? '' }
  })
  const at = (place: OperationParameter['in']): typeof given => given.filter(({ parameter }) => parameter.in === place)
  const written = (place: 'query' | 'cookie'): string[] =>
    at(place)
      .flatMap(({ parameter, value }) => pairsOf(parameter.name, value, parameter, percentEncoded))
      .map(({ name, value }) => `${name}=${value}`)

  const segments = new Map(at('path').map(({ parameter, value }) => [parameter.name, inPath(parameter, value)]))
  // Some tell two operations of one path apart by a fragment.
  const filled = path.replace(/#.*/, '').replace(/\{([^{}]+)\}/g, (whole, name: string) => segments.get(name) ?? whole)
  const [query, cookies] = [written('query').join('&'), written('cookie').join('; ')]
  const content = body && values.body !== undefined ? contentOf(body, values.body) : {}
  return {
    ...content,
    method,
    url: query ? `${filled}${filled.includes('?') ? '&' : '?'}${query}` : filled,
    headers: [
      ...at('header').map(({ parameter, value }) => ({
        name: parameter.name,
        value: joined(value, parameter, asItIs),
      })),
      ...(cookies ? [{ name: 'Cookie', value: cookies }] : []),
      ...(content.headers ?? []),
    ],
  }
}
