import {
  type CelEnv,
  type CelList,
  CelScalar,
  type CelValue,
  celEnv,
  celFunc,
  celList,
  celListConcat,
  listType,
} from '@bufbuild/cel'
import { cellFunctions } from './cells.ts'
import { conversionFunctions } from './conversions.ts'
import { encodingFunctions } from './encodings.ts'
import { listFunctions } from './lists.ts'
import { mathFunctions } from './math.ts'
import { numberTextFunctions, type Operation, plusOnData } from './number-texts.ts'
import { optionalFunctions } from './optionals.ts'
import { regexFunctions } from './regex.ts'
import { resultFunctions } from './results.ts'
import { stringFunctions } from './strings.ts'
import { timeFormatFunctions } from './time-formats.ts'
import { timeFunctions } from './times.ts'

const { INT, DOUBLE, DYN } = CelScalar
const LIST = listType(DYN)

/** CEL would go on with infinity, which a comparison or `string()` then hides. */
function divisor(b: number): number {
  if (b === 0) throw new Error('something is divided by zero')
  return b
}

const divide: Operation = (a, b) => a / divisor(b)
const remainder: Operation = (a, b) => a % divisor(b)
const OPERATIONS: Record<string, Operation> = {
  '_+_': (a, b) => a + b,
  '_-_': (a, b) => a - b,
  '_*_': (a, b) => a * b,
  '_/_': divide,
  '_%_': remainder,
}

// Numbers in data are doubles and literals are ints, which CEL does not mix by itself.
const mixedArithmetic = Object.entries(OPERATIONS).flatMap(([name, operate]) => [
  celFunc(name, [DOUBLE, INT], DOUBLE, (a, b) => operate(a, Number(b))),
  celFunc(name, [INT, DOUBLE], DOUBLE, (a, b) => operate(Number(a), b)),
])

/** The array of which a joined list shows the first `size` items. */
const backing = new WeakMap<CelList, CelValue[]>()

// `map` and `filter` join on one item at a time. The library nests each join, which overflows the stack, and
// copying is quadratic. So a list grows in the array behind it, of which the shorter lists go on seeing their part.
function join(head: CelList, tail: CelList): CelList {
  const shared = backing.get(head)
  const items = shared?.length === head.size ? shared : [...head]
  for (const item of [...tail]) items.push(item)
  const size = items.length
  const values = (): IterableIterator<CelValue> => items.values().take(size)
  const whole = celList(items)
  const list: CelList = Object.create(celListConcat(), {
    size: { value: size },
    get: { value: (index: number) => (index < size ? whole.get(index) : undefined) },
    values: { value: values },
    [Symbol.iterator]: { value: values },
  })
  backing.set(list, items)
  return list
}

export const environment: CelEnv = celEnv({
  funcs: [
    ...stringFunctions,
    ...timeFunctions,
    ...conversionFunctions,
    ...resultFunctions,
    ...optionalFunctions,
    ...listFunctions,
    ...mathFunctions,
    ...regexFunctions,
    ...encodingFunctions,
    ...timeFormatFunctions,
    ...cellFunctions,
    ...mixedArithmetic,
    ...numberTextFunctions(OPERATIONS),
    plusOnData((a, b) => environment.funcs.find('_+_')?.call(0, undefined, [a, b])),
    celFunc('_/_', [DOUBLE, DOUBLE], DOUBLE, divide),
    celFunc('_%_', [DOUBLE, DOUBLE], DOUBLE, remainder),
    celFunc('_+_', [LIST, LIST], LIST, join),
  ],
})
