import { Refusal } from '../errors.ts'
import type { Parameter } from '../schema/parameters.ts'
import { NUMBER, type Shape } from '../schema/shape.ts'
import { type JsonObject, own } from '../value.ts'
import { checkedArguments, type Signature, unknownFunction } from './signature.ts'

export const MATH_MODULE = 'std::math'

type Operands = { a: number; b: number; value: number; precision?: number; values: number[] }
type MathFunction = { description: string; parameters: Parameter[]; work(operands: Operands): number }

const number = (name: string, optional = false): Parameter => ({ name, shape: NUMBER, optional, typeText: 'number' })
const NUMBERS: Shape = { kind: 'list', item: NUMBER }
const PAIR = [number('a'), number('b')]
const VALUE = [number('value')]
const VALUES = [{ name: 'values', shape: NUMBERS, optional: false, typeText: 'number[]' }]

const FUNCTIONS: Record<string, MathFunction> = {
  add: { description: 'a plus b.', parameters: PAIR, work: ({ a, b }) => a + b },
  subtract: { description: 'a minus b.', parameters: PAIR, work: ({ a, b }) => a - b },
  multiply: { description: 'a times b.', parameters: PAIR, work: ({ a, b }) => a * b },
  divide: { description: 'a divided by b.', parameters: PAIR, work: ({ a, b }) => a / divisor(b) },
  remainder: {
    description: 'What is left when a is divided by b.',
    parameters: PAIR,
    work: ({ a, b }) => a % divisor(b),
  },
  power: { description: 'a to the power of b.', parameters: PAIR, work: ({ a, b }) => a ** b },
  min: { description: 'The smaller of a and b.', parameters: PAIR, work: ({ a, b }) => Math.min(a, b) },
  max: { description: 'The larger of a and b.', parameters: PAIR, work: ({ a, b }) => Math.max(a, b) },
  round: {
    description: 'The value to so many decimal places, or to none. Halves go away from zero.',
    parameters: [...VALUE, number('precision', true)],
    work: ({ value, precision = 0 }) => round(value, precision),
  },
  floor: { description: 'The value rounded down.', parameters: VALUE, work: ({ value }) => Math.floor(value) },
  ceil: { description: 'The value rounded up.', parameters: VALUE, work: ({ value }) => Math.ceil(value) },
  abs: { description: 'The value without its sign.', parameters: VALUE, work: ({ value }) => Math.abs(value) },
  sqrt: { description: 'The square root of the value.', parameters: VALUE, work: ({ value }) => Math.sqrt(value) },
  sum: {
    description: 'The total of a list.',
    parameters: VALUES,
    work: ({ values }) => values.reduce((a, b) => a + b, 0),
  },
}

export const MATH_SIGNATURES: Signature[] = Object.entries(FUNCTIONS).map(([name, { description, parameters }]) => ({
  name,
  parameters,
  returns: NUMBER,
  returnsText: 'number',
  description,
}))

export function callMath(name: string, given: JsonObject): number {
  const signature = MATH_SIGNATURES.find((candidate) => candidate.name === name)
  const work = own(FUNCTIONS, name)?.work
  if (!signature || !work) throw new Refusal(unknownFunction(MATH_MODULE, name, Object.keys(FUNCTIONS)))
  const result = work(checkedArguments(signature, given) as Operands)
  if (!Number.isFinite(result)) throw new Refusal(`The result of ${name} is not a finite number.`)
  // JSON has no negative zero.
  return result + 0
}

function divisor(b: number): number {
  if (b === 0) throw new Refusal('Division by zero: the argument "b" is 0.')
  return b
}

function round(value: number, precision: number): number {
  if (!Number.isInteger(precision) || Math.abs(precision) > 100) {
    throw new Refusal('The argument "precision" of round needs a whole number from -100 to 100.')
  }
  return Math.sign(value) * movePoint(Math.round(movePoint(Math.abs(value), precision)), -precision)
}

/** By way of the digits, since 1.005 * 100 is a little under 100.5. */
function movePoint(value: number, places: number): number {
  const [digits, exponent] = value.toExponential().split('e')
  return Number(`${digits}e${Number(exponent) + places}`)
}
