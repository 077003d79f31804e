import {
  type CelFunc,
  type CelList,
  CelScalar,
  type CelValue,
  celFunc,
  celMethod,
  celType,
  isCelList,
  isCelUint,
  listType,
} from '@bufbuild/cel'
import { isReflectMessage } from '@bufbuild/protobuf/reflect'
import { LIMITS } from '../limits.ts'
import { isObject } from '../value.ts'
import { counted, described, excerpt } from '../wording.ts'
import { asWhole, fromCel } from './cel-values.ts'
import { numberIn } from './number-texts.ts'
import { optionalOf } from './optionals.ts'

const { DYN } = CelScalar
const LIST = listType(DYN)

type Rank = string | number | bigint | boolean

/** What a value is ordered by, and the kind of those that it can be compared with. */
function rankOf(value: CelValue): [kind: string, rank: Rank] {
  if (typeof value === 'number' || typeof value === 'bigint') return ['number', value]
  if (typeof value === 'string' || typeof value === 'boolean') return [typeof value, value]
  if (isCelUint(value)) return ['number', value.value]
  if (!isReflectMessage(value)) throw new Error(`${described(fromCel(value))} cannot be put in order`)
  const { seconds = 0n, nanos = 0 } = value.message as { seconds?: bigint; nanos?: number }
  return [celType(value).name, seconds * 1_000_000_000n + BigInt(nanos)]
}

const asNumberIfPlain = (item: CelValue): CelValue => (typeof item === 'string' ? (numberIn(item) ?? item) : item)

/** Texts that are plain numbers count as those, unless another text shows that they are words or codes. */
function withNumbers(list: CelList): CelValue[] {
  const read = Array.from(list, asNumberIfPlain)
  return read.some((item) => typeof item === 'string' && item.trim() !== '') ? [...list] : read
}

function ranksOf(list: CelList): Rank[] {
  const ranked = withNumbers(list).map(rankOf)
  const odd = ranked.findIndex(([kind]) => kind !== ranked[0]?.[0])
  if (odd < 0) return ranked.map(([, rank]) => rank)
  const [first, other] = [0, odd].map((place) => described(fromCel(list.get(place) ?? null)))
  throw new Error(`item 1 is ${first} and item ${odd + 1} is ${other}, so they cannot be put in order`)
}

function sortBy(list: CelList, keys: CelList): CelValue[] {
  const ranked = ranksOf(keys).map((rank, place) => ({ rank, item: list.get(place) ?? null }))
  return ranked.sort((a, b) => (a.rank < b.rank ? -1 : Number(a.rank > b.rank))).map(({ item }) => item)
}

export function extreme(which: 'least' | 'greatest', list: CelList): CelValue {
  if (list.size === 0) throw new Error(`an empty list has no ${which} item`)
  const ranks = ranksOf(list)
  const beats = (a: Rank, b: Rank): boolean => (which === 'least' ? a < b : a > b)
  const best = ranks.reduce<number>((best, rank, place) => (beats(rank, ranks[best] ?? rank) ? place : best), 0)
  return withNumbers(list)[best] ?? null
}

function sum(list: CelList): number | bigint {
  const items = Array.from(list, asNumberIfPlain)
  if (items.length > 0 && items.every((item) => typeof item === 'bigint')) return items.reduce((a, b) => a + b)
  // Neumaier's sum, which keeps what each addition rounds away.
  let [total, lost] = [0, 0]
  for (const [place, item] of items.entries()) {
    if (typeof item !== 'number' && typeof item !== 'bigint') {
      const what = typeof item === 'string' ? `the text "${excerpt(item)}"` : described(fromCel(item))
      throw new Error(`sum adds numbers, and item ${place + 1} is ${what}`)
    }
    const [next, before] = [Number(item), total]
    total += next
    lost += Math.abs(before) >= Math.abs(next) ? before - total + next : next - total + before
  }
  // As a spreadsheet has it, 0.1 and 0.2 make 0.3: the largest item holds only 15 digits for sure.
  const largest = items.reduce<number>((most, item) => Math.max(most, Math.abs(Number(item))), Math.abs(total))
  const decimals = 14 - Math.floor(Math.log10(largest))
  return decimals > 0 && decimals <= 100 ? Number((total + lost).toFixed(decimals)) : total + lost
}

/** The same for two values that CEL counts as equal. */
function identityOf(value: CelValue): string {
  return JSON.stringify(fromCel(value), (_, part) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  )
}

function distinct(list: CelList): CelValue[] {
  return Array.from(Map.groupBy(list, identityOf).values(), ([first = null]) => first)
}

function flatten(list: CelList, depth: number): CelValue[] {
  if (depth < 0) throw new Error('flatten cannot go a negative number of levels down')
  return [...list].flatMap((item) => (depth > 0 && isCelList(item) ? flatten(item, depth - 1) : [item]))
}

/** The end may lie past the list's, so that `slice(0, 10)` gives up to ten. */
function slice(list: CelList, start: number, end: number): CelValue[] {
  if (start < 0 || start > end) throw new Error(`slice cannot start at ${start} and end at ${end}`)
  return [...list].slice(start, end)
}

function range(count: number): bigint[] {
  if (count > LIMITS.items) throw new Error(`a range can have ${counted(LIMITS.items, 'item')} at most`)
  return Array.from({ length: count }, (_, place) => BigInt(place))
}

/** A method of lists, whose arguments are whole numbers. */
function method(
  name: string,
  count: number,
  work: (list: CelList, ...numbers: number[]) => CelValue | CelValue[],
): CelFunc {
  return celMethod(name, LIST, Array(count).fill(DYN), DYN, function (...values: CelValue[]) {
    return work(this, ...values.map((value) => Number(asWhole(value))))
  })
}

export const listFunctions: CelFunc[] = [
  method('sort', 0, (list) => sortBy(list, list)),
  method('distinct', 0, distinct),
  method('flatten', 0, (list) => flatten(list, 1)),
  method('flatten', 1, flatten),
  method('slice', 2, slice),
  method('reverse', 0, (list) => [...list].reverse()),
  method('first', 0, (list) => optionalOf(list.get(0))),
  method('last', 0, (list) => optionalOf(list.get(list.size - 1))),
  method('sum', 0, sum),
  method('min', 0, (list) => extreme('least', list)),
  method('max', 0, (list) => extreme('greatest', list)),
  celFunc('lists.range', [DYN], LIST, (count) => range(Number(asWhole(count)))),
  celFunc('__sortBy', [LIST, LIST], LIST, sortBy),
]
