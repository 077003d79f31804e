import { type CelFunc, CelScalar, type CelValue, celMethod, isCelError, listType } from '@bufbuild/cel'
import { strings } from '@bufbuild/cel/ext'
import { LIMITS, megabytes } from '../limits.ts'

const { INT, DOUBLE, STRING } = CelScalar

// The library's `replace` takes quadratic time, and its `split` drops what is left after the last cut.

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

const mended = [
  ...strings.filter(({ name }) => name !== 'split' && name !== 'replace'),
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

function asWhole(value: CelValue): CelValue {
  if (typeof value !== 'number') return value
  if (!Number.isInteger(value)) throw new Error(`${value} is not a whole number`)
  return BigInt(value)
}

/** Numbers in data are doubles, so each place that takes an int takes one of those too. */
function withDoubles(method: CelFunc): CelFunc[] {
  const [, ...others] = method.arguments.reduce<CelFunc['arguments'][]>(
    (lists, type) => lists.flatMap((list) => (type === INT ? [INT, DOUBLE] : [type]).map((next) => [...list, next])),
    [[]],
  )
  return others.map((types) =>
    celMethod(method.name, STRING, types, method.result, function (...values) {
      const result = method.call(0, this, values.map(asWhole))
      if (isCelError(result)) throw result
      return result ?? null
    }),
  )
}

export const stringFunctions: CelFunc[] = [...mended, ...mended.flatMap(withDoubles)]
