import { misfit, type Shape, UNKNOWN } from '../schema/shape.ts'
import { isObject, type Json, type JsonObject, mapValues, own, parseJson } from '../value.ts'

function parsed(text: string): Json[] {
  try {
    return [parseJson(text)]
  } catch {
    return []
  }
}

/** Just past the bracket that closes the one at `start`. */
function endOf(text: string, start: number): number | undefined {
  let [depth, inString] = [0, false]
  for (let at = start; at < text.length; at += 1) {
    const mark = text[at]
    if (mark === '"') inString = !inString
    else if (inString) at += mark === '\\' ? 1 : 0
    else if (mark === '{' || mark === '[') depth += 1
    else if ((mark === '}' || mark === ']') && --depth === 0) return at + 1
  }
  return undefined
}

/** The JSON that a reply holds: bare, fenced or among prose. What is inside broken JSON does not count. */
export function jsonIn(reply: string): Json[] {
  const whole = parsed(reply.trim().replace(/^```[\w-]*\s([\s\S]*)```$/, '$1'))
  if (whole.length > 0) return whole
  const found: Json[] = []
  const opening = /\{\s*["}]|\[\s*(?:[[\]{"]|(?:-?[\d.]+|true|false|null)\s*[,\]])/g
  for (let match = opening.exec(reply); match; match = opening.exec(reply)) {
    const end = endOf(reply, match.index)
    if (end === undefined) break
    found.push(...parsed(reply.slice(match.index, end)))
    opening.lastIndex = end
  }
  return found
}

/**
 * A value as near to a shape as it plainly goes. A key that may be left out becomes null. With `isLenient`, other keys
 * are dropped, and "42.5" is read as a number where one is wanted.
 */
export function conform(shape: Shape, value: Json, isLenient: boolean): Json {
  const fits = (wanted: Shape, given: Json): boolean => misfit(wanted, given, '') === undefined
  if (shape.kind === 'union') {
    if (typeof value !== 'object' && fits(shape, value)) return value
    const readings = shape.options.map((option) => conform(option, value, isLenient))
    return readings.find((reading) => fits(shape, reading)) ?? value
  }
  if (shape.kind === 'list' && Array.isArray(value)) return value.map((item) => conform(shape.item, item, isLenient))
  if (shape.kind === 'record' && isObject(value)) {
    const declared = Object.entries(shape.fields).filter(
      ([key, field]) => Object.hasOwn(value, key) || fits(field, null),
    )
    const others = Object.keys(value).filter((key) => !own(shape.fields, key) && (shape.others || !isLenient))
    return Object.fromEntries(
      [...declared.map(([key]) => key), ...others].map((key) => [
        key,
        conform(own(shape.fields, key) ?? shape.others ?? UNKNOWN, own(value, key) ?? null, isLenient),
      ]),
    )
  }
  return isLenient && value !== null && typeof value !== 'object' ? conformPlain(shape, value) : value
}

function conformPlain(shape: Shape, value: string | number | boolean): Json {
  const word = String(value).trim().toLowerCase()
  if (shape.kind === 'literal') return String(shape.value).toLowerCase() === word ? shape.value : value
  if (shape.kind === 'string') return String(value)
  if (shape.kind === 'number' && /^-?\d+(\.\d+)?$/.test(word) && Math.abs(Number(word)) <= Number.MAX_SAFE_INTEGER)
    return Number(word)
  if (shape.kind === 'boolean') return own({ true: true, yes: true, false: false, no: false }, word) ?? value
  return value
}

export function schemaOf(shape: Shape): JsonObject {
  switch (shape.kind) {
    case 'unknown':
      return {}
    case 'date':
      return { type: 'string', format: 'date' }
    case 'literal':
      return shape.value === null ? { type: 'null' } : { type: typeof shape.value, enum: [shape.value] }
    case 'list':
      return { type: 'array', items: schemaOf(shape.item) }
    case 'union': {
      const words = shape.options.flatMap((one) =>
        one.kind === 'literal' && typeof one.value === 'string' ? one.value : [],
      )
      return words.length === shape.options.length
        ? { type: 'string', enum: words }
        : { anyOf: shape.options.map(schemaOf) }
    }
    case 'record':
      return {
        type: 'object',
        properties: mapValues(shape.fields, schemaOf),
        required: Object.keys(shape.fields),
        additionalProperties: shape.others ? schemaOf(shape.others) : false,
      }
    default:
      return { type: shape.kind }
  }
}

/** Providers hold a reply only to a record whose every part is spelled out. */
export function isEnforceable(shape: Shape): boolean {
  const isClosed = (part: Shape): boolean => {
    if (part.kind === 'record') return !part.others && Object.values(part.fields).every(isClosed)
    if (part.kind === 'union') return part.options.every(isClosed)
    return part.kind === 'list' ? isClosed(part.item) : part.kind !== 'unknown'
  }
  return shape.kind === 'record' && isClosed(shape)
}
