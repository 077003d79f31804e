import { Refusal } from '#shared/errors.ts'
import { plainNumber } from '#shared/plain-number.ts'
import type { Numbered } from '#shared/run/context.ts'
import { isBlank, type Json } from '#shared/value.ts'
import { described, excerpt } from '#shared/wording.ts'
import { isLocalDate } from '../../connectors/documents/csv-dates.ts'
import { numberReadings } from '../../connectors/documents/csv-numbers.ts'

/** Numbers come before texts. Null is an empty value. */
type Rank = number | string | null

let collator: Intl.Collator | undefined

/** Such as `1,200.50` or `€5`, and no code such as `007` or `+31`. */
function isAmount(key: Json): boolean {
  if (typeof key !== 'string' || plainNumber(key.trim()) !== undefined || !/\d[.,']\d|\p{Sc}/u.test(key)) return false
  return numberReadings(key).some((reading) => reading !== undefined)
}

function ranksOf(keys: Json[], items: Numbered[]): Rank[] {
  const fail = (place: number, fault: string): never => {
    throw new Refusal(`"sort_by" failed at item ${(items[place]?.index ?? 0) + 1}. ${fault}`)
  }
  const ranks = keys.map((key, place): Rank => {
    if (isBlank(key)) return null
    if (typeof key === 'object') return fail(place, `It gave ${described(key)}, which has no order.`)
    return typeof key === 'string' ? (plainNumber(key.trim()) ?? key) : Number(key)
  })
  const texts = ranks.filter((rank) => typeof rank === 'string')
  const isNumeric = texts.length < ranks.filter((rank) => rank !== null).length || texts.every(isAmount)
  const amount = isNumeric ? texts.find(isAmount) : undefined
  // A cell such as "unknown" does not make the dates around it words.
  const dates = texts.filter(isLocalDate)
  const [untyped, type] =
    amount === undefined && dates.length > texts.length / 2 ? [dates[0], 'date'] : [amount, 'number']
  if (untyped !== undefined) {
    const cure = `Give its column the type ${type} where the file is read.`
    fail(ranks.indexOf(untyped), `"${excerpt(untyped)}" would be sorted as text. ${cure}`)
  }
  // Beside 007, 12 is a code too.
  return texts.some((text) => /^\s*\d+\s*$/.test(text)) ? keys.map((key) => (isBlank(key) ? null : String(key))) : ranks
}

/** Items that are level keep their order, and empty values come last either way. A list sorts by each part in turn. */
export function sorted(items: Numbered[], keys: Json[], isDescending: boolean): Numbered[] {
  const width = keys.reduce<number>((most, key) => Math.max(most, Array.isArray(key) ? key.length : 1), 0)
  const partOf = (key: Json, part: number): Json => (Array.isArray(key) ? key[part] : part === 0 ? key : null) ?? null
  const columns = Array.from({ length: width }, (_, part) =>
    ranksOf(
      keys.map((key) => partOf(key, part)),
      items,
    ),
  )
  const direction = isDescending ? -1 : 1

  function compare(a: Rank = null, b: Rank = null): number {
    if (a === b) return 0
    if (a === null || b === null) return a === null ? 1 : -1
    if (typeof a === 'number') return typeof b === 'number' ? (a - b) * direction : -1
    if (typeof b === 'number') return 1
    // The same on every computer, with "item 9" before "item 10".
    collator ??= new Intl.Collator('en', { numeric: true })
    return collator.compare(a, b) * direction
  }

  const order = [...items.keys()].sort((a, b) => {
    for (const ranks of columns) {
      const difference = compare(ranks[a], ranks[b])
      if (difference !== 0) return difference
    }
    return 0
  })
  return order.flatMap((place) => items[place] ?? [])
}
