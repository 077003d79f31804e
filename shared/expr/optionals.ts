import {
  type CelFunc,
  type CelList,
  CelScalar,
  type CelValue,
  celFunc,
  celList,
  celMap,
  celMethod,
  isCelList,
  isCelMap,
  isCelUint,
  listType,
} from '@bufbuild/cel'

const { BOOL, DYN } = CelScalar
const LIST = listType(DYN)

/** An optional value is a list of one value or none, known by being in here. */
const optionals = new WeakSet<CelList>()

export function optionalOf(value: CelValue | undefined): CelList {
  const optional = celList(value === undefined ? [] : [value])
  optionals.add(optional)
  return optional
}

export function isOptional(value: CelValue): boolean {
  return isCelList(value) && optionals.has(value)
}

/** What an optional value holds. Any other value holds itself. */
export function held(value: CelValue): CelValue | undefined {
  return isCelList(value) && optionals.has(value) ? value.get(0) : value
}

function isZero(value: CelValue): boolean {
  if (isCelList(value) || isCelMap(value)) return value.size === 0
  return value instanceof Uint8Array ? value.length === 0 : !(isCelUint(value) ? value.value : value)
}

function index(operand: CelValue, key: CelValue): CelValue | undefined {
  const value = held(operand)
  if (value === undefined || value === null) return undefined
  if (isCelMap(value)) return value.get(key as string)
  const place = typeof key === 'bigint' || typeof key === 'number' ? Number(key) : Number.NaN
  if (isCelList(value) && Number.isInteger(place)) return value.get(place)
  throw new Error(`"${key}" is looked for in something that is not a record`)
}

function unwrap(list: CelList): CelValue[] {
  return Array.from(list, held).filter((value) => value !== undefined)
}

export const optionalFunctions: CelFunc[] = [
  celFunc('optional.of', [DYN], DYN, optionalOf),
  celFunc('optional.none', [], DYN, () => optionalOf(undefined)),
  celFunc('optional.ofNonZeroValue', [DYN], DYN, (value) => optionalOf(isZero(value) ? undefined : value)),
  celFunc('optional.unwrap', [LIST], LIST, unwrap),
  celMethod('unwrapOpt', LIST, [], LIST, function () {
    return unwrap(this)
  }),
  celMethod('hasValue', DYN, [], BOOL, function () {
    return held(this) !== undefined
  }),
  celMethod('value', DYN, [], DYN, function () {
    const value = held(this)
    if (value === undefined) throw new Error('value() is asked of something that is missing')
    return value
  }),
  // Data says "nothing" with null as often as with no key, so `orValue` stands in for both.
  celFunc('__isSet', [DYN], BOOL, (value) => (held(value) ?? null) !== null),
  celFunc('__index', [DYN, DYN], DYN, (operand, key) => optionalOf(index(operand, key))),
  celFunc('__unwrapMap', [LIST, LIST], DYN, (keys, values) => {
    const entries = Array.from(values, held).flatMap((value, place) =>
      value === undefined ? [] : [[keys.get(place) as string, value] as const],
    )
    return celMap(new Map(entries))
  }),
]
