import {
  type CelFunc,
  type CelResult,
  CelScalar,
  type CelValue,
  celEnv,
  celFunc,
  celType,
  isCelError,
  listType,
} from '@bufbuild/cel'
import { plainNumber } from '../plain-number.ts'
import { excerpt } from '../wording.ts'

// A CSV's cells are text, so that 007 stays 007. One that is a plain number counts as that number beside another.

const { BOOL, DOUBLE, DYN, INT, STRING } = CelScalar

export type Operation<T = number> = (a: number, b: number) => T

const ORDERS: Record<string, <T extends number | string>(a: T, b: T) => boolean> = {
  '_<_': (a, b) => a < b,
  '_<=_': (a, b) => a <= b,
  '_>_': (a, b) => a > b,
  '_>=_': (a, b) => a >= b,
}

export function numberIn(text: string): number | undefined {
  return plainNumber(text.trim())
}

function needed(text: string): number {
  const number = numberIn(text)
  if (number !== undefined) return number
  throw new Error(
    `${text.trim() === '' ? 'an empty text' : `the text "${excerpt(text, 40)}"`} is not a plain number. Give its column the type number, or convert with string() or double()`,
  )
}

const standardEquals = celEnv().funcs.find('_==_')

function equals(a: CelValue, b: CelValue): boolean {
  const isNumber = (value: CelValue): boolean => typeof value === 'number' || typeof value === 'bigint'
  if (typeof a === 'string') return isNumber(b) ? numberIn(a) === Number(b) : a === b
  if (typeof b === 'string') return isNumber(a) && numberIn(b) === Number(a)
  return standardEquals?.call(0, undefined, [a, b]) === true
}

function withNumbers<T extends number | boolean>(
  name: string,
  gives: typeof BOOL | typeof DOUBLE,
  operate: Operation<T>,
): CelFunc[] {
  return [INT, DOUBLE].flatMap((type) => [
    celFunc(name, [STRING, type], gives, (a, b) => operate(needed(a), Number(b))),
    celFunc(name, [type, STRING], gives, (a, b) => operate(Number(a), needed(b))),
  ])
}

/** `+` between two values from data. Two cells such as 9 and 10 may be amounts or parts of a code, and nothing tells. */
export function plusOnData(plus: (a: CelValue, b: CelValue) => CelResult | undefined): CelFunc {
  return celFunc('__plus', [DYN, DYN], DYN, (a, b) => {
    if ([a, b].every((value) => typeof value === 'string' && numberIn(value) !== undefined))
      throw new Error(
        `"${a}" and "${b}" are texts, which + could add or join. To add, give their columns the type number or write double(a) + double(b). To join, write string(a) + b`,
      )
    const sum = plus(a, b)
    if (isCelError(sum)) throw sum
    if (sum !== undefined) return sum
    throw new Error(
      `+ does not work on (${celType(a)}, ${celType(b)}). Convert a value with string(), double() or int()`,
    )
  })
}

/** Two texts are still joined by `+`, and are equal only if they are spelt alike. */
export function numberTextFunctions(arithmetic: Record<string, Operation>): CelFunc[] {
  return [
    ...Object.entries(arithmetic).flatMap(([name, operate]) => [
      ...withNumbers(name, DOUBLE, operate),
      ...(name === '_+_' ? [] : [celFunc(name, [STRING, STRING], DOUBLE, (a, b) => operate(needed(a), needed(b)))]),
    ]),
    celFunc('-_', [STRING], DOUBLE, (text) => -needed(text)),
    ...Object.entries(ORDERS).flatMap(([name, holds]) => [
      ...withNumbers(name, BOOL, holds<number>),
      celFunc(name, [STRING, STRING], BOOL, (a, b) => {
        const [x, y] = [numberIn(a), numberIn(b)]
        return x === undefined || y === undefined ? holds(a, b) : holds(x, y)
      }),
    ]),
    celFunc('_==_', [DYN, DYN], BOOL, equals),
    celFunc('_!=_', [DYN, DYN], BOOL, (a, b) => !equals(a, b)),
    celFunc('@in', [DYN, listType(DYN)], BOOL, (a, list) => Iterator.from(list).some((b) => equals(a, b))),
  ]
}
