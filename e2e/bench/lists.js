import assert from 'node:assert'
import fs from 'node:fs'
import path from 'node:path'
import { COMMAND, newPlace, succeed, typical } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const RECORDS = 100_000
const MOST_MS = 1000
/** A run offers this many items, of which half are new. */
const OFFERED = 1000
const MOST_TIMES = 2

const READ = { id: 'read', type: 'read_file', path: 'rows.json' }

/** @param {object} step */
function placeWith(step) {
  return newPlace({ nodes: [READ, { id: 'step', ...step }], edges: [{ from: 'read', to: 'step' }], result: 'Done' })
}

/**
 * Gives the time from the step's start to the run's end, which includes storing its result.
 * @param {import('./measuring.js').Place} place
 * @param {unknown[]} rows
 * @param {number} expected
 */
async function timed(place, rows, expected) {
  fs.writeFileSync(path.join(place.folder, 'rows.json'), JSON.stringify(rows))
  const { steps, ended } = JSON.parse((await succeed([...COMMAND, 'run', 'flow', '--json'], place)).stdout)
  assert.equal(steps[1].data.length, expected)
  return Date.parse(ended) - Date.parse(steps[1].started)
}

function shaping() {
  // As a CSV gives them, with numbers as text.
  const rows = Array.from({ length: RECORDS }, (_, id) => ({
    id: `${id}`,
    name: `Customer ${id}`,
    total: `${(id * 7919) % 1000}.50`,
  }))
  const place = placeWith({
    type: 'list',
    where: 'item.total > 100',
    unique_by: 'item.id',
    sort_by: 'item.total',
    select: { name: '{{ item.name }}', gross: '{{ item.total * 1.21 }}' },
  })
  return timed(place, rows, RECORDS * 0.9)
}

/** Keys in no order, as a feed's are. */
const keysFrom = (first, count) =>
  Array.from({ length: count }, (_, n) => (Math.imul(first + n, 2654435761) >>> 0).toString(16))

/** @param {number} behind */
async function claiming(behind) {
  const place = placeWith({ type: 'only_new' })
  const batch = Math.min(behind, RECORDS)
  for (let first = 0; first < behind; first += batch) await timed(place, keysFrom(first, batch), batch)
  let next = behind - OFFERED / 2
  return () => {
    next += OFFERED / 2
    return timed(place, keysFrom(next - OFFERED / 2, OFFERED), OFFERED / 2)
  }
}

export async function lists() {
  const { list } = await typical(5, async () => ({ list: await shaping() }))
  const [afterFew, afterMany] = [await claiming(1000), await claiming(1_000_000)]
  const { few, many } = await typical(7, async () => ({ few: await afterFew(), many: await afterMany() }))
  return table([
    ['', 'Measured', 'Target', ''],
    [`\`list\` on ${figure(RECORDS)} records`, `${figure(list)} ms`, '1 s', verdict(list < MOST_MS)],
    [
      '`only_new` with a million keys behind it',
      `${figure(many)} ms, ${figure(many / few)} times the ${figure(few)} with a thousand`,
      `${MOST_TIMES} times`,
      verdict(many < MOST_TIMES * few),
    ],
  ])
}
