import { type CelFunc, CelScalar, type CelValue, celList, celMethod, isCelUint, listType } from '@bufbuild/cel'
import { strings } from '@bufbuild/cel/ext'
import { present } from '../errors.ts'
import { LIMITS, megabytes } from '../limits.ts'
import { counted } from '../wording.ts'
import { asWhole, called } from './cel-values.ts'

const { INT, DOUBLE, DYN, STRING } = CelScalar

// The library's `replace` takes quadratic time, its `split` drops what is left after the last cut, and its places are
// those of UTF-16, where an emoji is two.

/** Where the character at a place begins in JavaScript's string. The place after the last character is one too. */
function offsetOf(text: string, place: bigint): number {
  let offset = 0
  let left = Number(place)
  for (; left > 0 && offset < text.length; left -= 1) offset += (text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1
  if (left !== 0) throw new Error(`a text of ${counted([...text].length, 'character')} has no place ${place}`)
  return offset
}

function placeOf(text: string, offset: number): bigint {
  return BigInt(offset < 0 ? -1 : [...text.slice(0, offset)].length)
}

function substring(text: string, start: bigint, end: bigint): string {
  if (start > end) throw new Error(`substring cannot start at ${start} and end at ${end}`)
  return text.slice(offsetOf(text, start), offsetOf(text, end))
}

/** At most `count` pieces, the last holding the rest. A negative count is no limit. */
function split(text: string, separator: string, count: number): string[] {
  const pieces = separator === '' ? [...text] : text.split(separator)
  if (count < 0 || count >= pieces.length) return pieces
  return count === 0 ? [] : [...pieces.slice(0, count - 1), pieces.slice(count - 1).join(separator)]
}

function replace(text: string, old: string, fresh: string, count: number): string {
  const pieces = old === '' ? ['', ...text, ''] : text.split(old)
  const cuts = count < 0 ? pieces.length - 1 : Math.min(count, pieces.length - 1)
  if (text.length + cuts * (fresh.length - old.length) > LIMITS.outputBytes) {
    throw new Error(`the text would pass the limit of ${megabytes(LIMITS.outputBytes)}`)
  }
  return [pieces.slice(0, cuts + 1).join(fresh), ...pieces.slice(cuts + 1)].join(old)
}

/** The library wants a double for `%f` and an int for `%d`, and here a whole number may be either. */
function format(text: string, values: CelValue[]): CelValue {
  const clauses = text.match(/%(?:\.\d*)?./gs)?.filter((clause) => clause !== '%%') ?? []
  const fitted = values.map((value, at) => {
    const clause = clauses[at] ?? ''
    if (/[dboxX]$/.test(clause) && Number.isSafeInteger(value)) return BigInt(Number(value))
    const whole = isCelUint(value) ? value.value : value
    return /[fe]$/.test(clause) && typeof whole === 'bigint' ? Number(whole) : value
  })
  return called(present(strings.find(({ name }) => name === 'format')), text, [celList(fitted)])
}

const ours = [
  celMethod('charAt', STRING, [INT], STRING, function (place) {
    const [character = ''] = this.slice(offsetOf(this, place))
    return character
  }),
  celMethod('substring', STRING, [INT], STRING, function (start) {
    return this.slice(offsetOf(this, start))
  }),
  celMethod('substring', STRING, [INT, INT], STRING, function (start, end) {
    return substring(this, start, end)
  }),
  ...(['indexOf', 'lastIndexOf'] as const).flatMap((name) => [
    celMethod(name, STRING, [STRING], INT, function (part) {
      return placeOf(this, this[name](part))
    }),
    celMethod(name, STRING, [STRING, INT], INT, function (part, from) {
      return placeOf(this, this[name](part, offsetOf(this, from)))
    }),
  ]),
  celMethod('lower', STRING, [], STRING, function () {
    return this.toLowerCase()
  }),
  celMethod('upper', STRING, [], STRING, function () {
    return this.toUpperCase()
  }),
  celMethod('reverse', STRING, [], STRING, function () {
    return [...this].reverse().join('')
  }),
  celMethod('format', STRING, [listType(DYN)], DYN, function (values) {
    return format(this, [...values])
  }),
  celMethod('split', STRING, [STRING], listType(STRING), function (separator) {
    return split(this, separator, -1)
  }),
  celMethod('split', STRING, [STRING, INT], listType(STRING), function (separator, count) {
    return split(this, separator, Number(count))
  }),
  celMethod('replace', STRING, [STRING, STRING], STRING, function (old, fresh) {
    return replace(this, old, fresh, -1)
  }),
  celMethod('replace', STRING, [STRING, STRING, INT], STRING, function (old, fresh, count) {
    return replace(this, old, fresh, Number(count))
  }),
]

const mended = [...strings.filter(({ name }) => !ours.some((own) => own.name === name)), ...ours]

/** Numbers in data are doubles, so each place that takes an int takes one of those too. */
function withDoubles(method: CelFunc): CelFunc[] {
  const [, ...others] = method.arguments.reduce<CelFunc['arguments'][]>(
    (lists, type) => lists.flatMap((list) => (type === INT ? [INT, DOUBLE] : [type]).map((next) => [...list, next])),
    [[]],
  )
  return others.map((types) =>
    celMethod(method.name, STRING, types, method.result, function (...values) {
      return called(
        method,
        this,
        values.map((value) => (typeof value === 'number' ? asWhole(value) : value)),
      )
    }),
  )
}

export const stringFunctions: CelFunc[] = [...mended, ...mended.flatMap(withDoubles)]
