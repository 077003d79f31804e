import { isObject, type Json, type JsonObject, type Value } from './value.ts'

/** Known by its shape, since it may have come through gateways, templates and called workflows. */
export function isReply(data: Json): data is JsonObject & { body: Json } {
  if (!isObject(data) || typeof data.status !== 'number' || !isObject(data.headers)) return false
  return 'body' in data && Object.keys(data).length === 3
}

/** What a value is about: its data, or its text where it has none. Of an API's reply it is the body alone. */
export function contentOf({ text, data }: Value): Json {
  if (isReply(data)) return data.body ?? ''
  if (Array.isArray(data) && data.some(isReply)) return data.map((item) => (isReply(item) ? item.body : item))
  return data ?? text
}
