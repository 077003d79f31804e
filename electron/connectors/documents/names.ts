import type { Json, JsonObject } from '#shared/value.ts'

/** Makes repeated names differ, as in `id` and `id_2`, so that no column is lost from a record. */
export function distinctNames(names: readonly string[]): string[] {
  const taken = new Set(names)
  const seen = new Set<string>()
  return names.map((name) => {
    let distinct = name
    if (seen.has(name)) for (let count = 2; taken.has(distinct); count++) distinct = `${name}_${count}`
    seen.add(name)
    taken.add(distinct)
    return distinct
  })
}

/** `Unit Price`, `unit_price` and `UNITPRICE` all come to the same. */
export function looseName(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^'|[\s_\u200b\ufeff-]/g, '')
}

/** The places in a header that a name could mean. Its exact spelling comes first. */
export function columnsNamed(header: readonly string[], name: string): number[] {
  const where = (holds: (title: string) => boolean): number[] =>
    header.flatMap((title, index) => (holds(title) ? [index] : []))
  const exact = where((title) => title === name)
  return exact.length > 0 ? exact : where((title) => title !== '' && looseName(title) === looseName(name))
}

/** The keys of all the records, in the order in which they first come. */
export function keysOf(records: readonly JsonObject[]): Set<string> {
  const keys = new Set<string>()
  const latest: string[] = []
  for (const record of records) {
    let place = 0
    // Most records have the keys of the one before.
    for (const key in record) {
      if (latest[place] !== key) keys.add(key)
      latest[place++] = key
    }
  }
  return keys
}

/** Filling in a copy of this is much quicker than `Object.fromEntries`. Parsed, it has room inside for every key. */
function blankRecord(keys: readonly string[]): JsonObject {
  return JSON.parse(JSON.stringify(Object.fromEntries(keys.map((key) => [key, null]))))
}

/** Makes records that all have the same keys. */
export function recordMaker(keys: readonly string[]): (values: readonly Json[]) => JsonObject {
  const blank = blankRecord(keys)
  return (values) => {
    const record = { ...blank }
    for (let place = 0; place < keys.length; place++) record[keys[place] as string] = values[place] ?? null
    return record
  }
}

/** A record for each row of these columns. */
export function recordsFrom(keys: readonly string[], columns: Json[][], count = columns[0]?.length ?? 0): JsonObject[] {
  const makeRecord = recordMaker(keys)
  return Array.from({ length: count }, (_, index) => makeRecord(columns.map((column) => column[index] ?? null)))
}
