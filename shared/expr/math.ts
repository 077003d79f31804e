import { type CelFunc, CelScalar, type CelValue, celFunc, celList, celUint, isCelList } from '@bufbuild/cel'
import { described } from '../wording.ts'
import { asWhole, fromCel } from './cel-values.ts'
import { extreme } from './lists.ts'

const { BOOL, DOUBLE, DYN, INT, UINT } = CelScalar

const sign = (whole: bigint): bigint => BigInt(Math.sign(Number(whole)))

/** Each also takes an int, and gives it back as it is. */
const ROUNDINGS: Record<string, (number: number) => number> = {
  ceil: Math.ceil,
  floor: Math.floor,
  trunc: Math.trunc,
  round: (number) => Math.sign(number) * Math.round(Math.abs(number)),
}
const TESTS: Record<string, (number: number) => boolean> = {
  isNaN: Number.isNaN,
  isFinite: Number.isFinite,
  isInf: (number) => Math.abs(number) === Number.POSITIVE_INFINITY,
}
const BITWISE: Record<string, (a: bigint, b: bigint) => bigint> = {
  bitAnd: (a, b) => a & b,
  bitOr: (a, b) => a | b,
  bitXor: (a, b) => a ^ b,
}
const SHIFTS: Record<string, (bits: bigint, by: bigint) => bigint> = {
  bitShiftLeft: (bits, by) => bits << by,
  bitShiftRight: (bits, by) => BigInt.asUintN(64, bits) >> by,
}

function shiftBy(value: CelValue): bigint {
  const by = asWhole(value)
  if (by < 0n) throw new Error('bits cannot be shifted by a negative number')
  return by > 64n ? 64n : by
}

function abs(whole: bigint): bigint {
  if (whole === -(2n ** 63n)) throw new Error('the result is too large for an int')
  return whole < 0n ? -whole : whole
}

function numbers(given: CelValue): CelValue[] {
  const items = isCelList(given) ? [...given] : [given]
  const odd = items.find((item) => typeof item === 'string' || typeof item === 'boolean')
  if (odd !== undefined) throw new Error(`math works on numbers, and this is ${described(fromCel(odd))}`)
  return items
}

export const mathFunctions: CelFunc[] = [
  ...(['least', 'greatest'] as const).map((which) =>
    celFunc(`math.${which}`, [DYN], DYN, (given) => extreme(which, celList(numbers(given)))),
  ),
  ...Object.entries(ROUNDINGS).flatMap(([name, round]) => [
    celFunc(`math.${name}`, [DOUBLE], DOUBLE, round),
    celFunc(`math.${name}`, [INT], INT, (whole) => whole),
  ]),
  ...Object.entries(TESTS).map(([name, holds]) => celFunc(`math.${name}`, [DOUBLE], BOOL, holds)),
  celFunc('math.abs', [DOUBLE], DOUBLE, Math.abs),
  celFunc('math.abs', [INT], INT, abs),
  celFunc('math.abs', [UINT], UINT, (whole) => whole),
  celFunc('math.sign', [DOUBLE], DOUBLE, Math.sign),
  celFunc('math.sign', [INT], INT, sign),
  celFunc('math.sign', [UINT], UINT, ({ value }) => celUint(sign(value))),
  celFunc('math.sqrt', [DOUBLE], DOUBLE, Math.sqrt),
  celFunc('math.sqrt', [INT], DOUBLE, (whole) => Math.sqrt(Number(whole))),
  ...Object.entries(BITWISE).flatMap(([name, combine]) => [
    celFunc(`math.${name}`, [UINT, UINT], UINT, (a, b) => celUint(combine(a.value, b.value))),
    celFunc(`math.${name}`, [DYN, DYN], INT, (a, b) => combine(asWhole(a), asWhole(b))),
  ]),
  celFunc('math.bitNot', [UINT], UINT, ({ value }) => celUint(BigInt.asUintN(64, ~value))),
  celFunc('math.bitNot', [DYN], INT, (bits) => ~asWhole(bits)),
  ...Object.entries(SHIFTS).flatMap(([name, shift]) => [
    celFunc(`math.${name}`, [UINT, DYN], UINT, ({ value }, by) =>
      celUint(BigInt.asUintN(64, shift(value, shiftBy(by)))),
    ),
    celFunc(`math.${name}`, [DYN, DYN], INT, (bits, by) => BigInt.asIntN(64, shift(asWhole(bits), shiftBy(by)))),
  ]),
]
