import { isObject, type Json, mapValues, own } from '../value.ts'

// A test holds no secrets. Where one was, anything fits.

export const GAP = '[redacted]'
const SECRET_KEY = /(^|[_-])(authorization|cookie|password|passwd|secret|token|api[_-]?key|access[_-]?key)$/i
const SHORTEST_SOUGHT = 8

function isSecretKey(key: string): boolean {
  return SECRET_KEY.test(key.replace(/([a-z])([A-Z])/g, '$1_$2'))
}

function changeTexts(value: Json, change: (text: string, isSecret: boolean) => string, isSecret = false): Json {
  if (typeof value === 'string') return change(value, isSecret && value !== '' && !value.includes('{secrets:'))
  if (Array.isArray(value)) return value.map((item) => changeTexts(item, change, isSecret))
  if (!isObject(value)) return value
  // A header, or an API key, is a `name` with a `value`.
  const isNamed = value.type === 'api_key' || (typeof value.name === 'string' && isSecretKey(value.name))
  return mapValues(value, (item, key) => changeTexts(item, change, isSecretKey(key) || (isNamed && key === 'value')))
}

/** Takes out the known secrets, whatever stands under a key such as `password`, and what `redact` knows by its form. */
export function scrubbed(value: Json, known: readonly string[], redact: (text: string) => string): Json {
  const found = new Set(known)
  changeTexts(value, (text, isSecret) => {
    if (isSecret) found.add(text.replace(/^(Bearer|Basic) /i, ''))
    return text
  })
  const spellings = [...found]
    .filter(({ length }) => length >= SHORTEST_SOUGHT)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret.toWellFormed())])
  const sought = [...new Set(spellings)].sort((a, b) => b.length - a.length)
  return changeTexts(value, (text, isSecret) =>
    isSecret ? GAP : redact(sought.reduce((rest, secret) => rest.replaceAll(secret, GAP), text)),
  )
}

function textFits(expected: string, actual: string): boolean {
  const [first = '', ...rest] = expected.split(GAP)
  const last = rest.pop()
  if (last === undefined) return expected === actual
  let at = actual.startsWith(first) ? first.length : -1
  for (const part of rest) {
    const found = at < 0 ? -1 : actual.indexOf(part, at)
    at = found < 0 ? -1 : found + part.length
  }
  return at >= 0 && actual.length - last.length >= at && actual.endsWith(last)
}

/** `actual`, with each text that fits its counterpart put as that is, so that no diff shows what was taken out. */
export function withGapsOf(expected: Json | undefined, actual: Json): Json {
  if (typeof actual === 'string') return typeof expected === 'string' && textFits(expected, actual) ? expected : actual
  if (Array.isArray(actual))
    return Array.isArray(expected) ? actual.map((item, index) => withGapsOf(expected[index], item)) : actual
  if (!isObject(actual) || !isObject(expected)) return actual
  return mapValues(actual, (item, key) => withGapsOf(own(expected, key), item))
}
