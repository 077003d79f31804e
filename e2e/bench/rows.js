import assert from 'node:assert'
import fs from 'node:fs'
import path from 'node:path'
import { COMMAND, latestRun, launch, MEGABYTE, newPlace, succeed, typical } from './measuring.js'
import { figure, table, verdict } from './tables.js'

export const ROWS = 100_000
const SORTED = 'select *, quantity * price as total from input order by total desc'
const SUMMED = 'select customer, count(*) as orders, sum(quantity) as items from input group by customer order by 1'
const [MOST_TIMES, LARGE_MB, MOST_MEMORY_MB, MOST_DATABASE_MB] = [2, 45, 400, 58]
const HEADER = 'id,customer,day,quantity,price'

/** @param {number} id */
const cellsOf = (id) => [id, `Customer ${id % 977}`, `2026-03-${10 + (id % 19)}`, 1 + (id % 7), (id % 9973) / 100]

export function placeWithRows() {
  const fields = Object.entries({ day: 'date', quantity: 'number', price: 'number' })
  const place = newPlace({
    mode: 'accept-edits',
    nodes: [
      { id: 'read', type: 'read_file', path: 'in.csv', fields: fields.map(([name, type]) => ({ name, type })) },
      { id: 'query', type: 'data', sql: SORTED },
      { id: 'save', type: 'save_file', path: 'out.csv' },
    ],
    edges: [
      { from: 'read', to: 'query' },
      { from: 'query', to: 'save' },
    ],
  })
  const lines = Array.from({ length: ROWS }, (_, id) => `${cellsOf(id)}\n`)
  fs.writeFileSync(path.join(place.folder, 'in.csv'), `${HEADER}\n${lines.join('')}`)
  return place
}

async function sorted() {
  const place = placeWithRows()
  const saved = path.join(place.folder, 'out.csv')
  const bare = Number((await succeed([path.join(import.meta.dirname, 'bare/rows.js'), SORTED], place)).stdout)
  const expected = fs.readFileSync(saved, 'utf8')
  fs.rmSync(saved)
  await succeed([...COMMAND, 'run', 'flow'], place)
  assert.equal(expected.trim().split('\n').length, ROWS + 1)
  assert(fs.readFileSync(saved, 'utf8') === expected, 'The saved rows differ from those of the bare script.')
  const { started, ended } = await latestRun(place)
  return { ours: ended - started, bare }
}

/** Each row has a note of made-up words in no order, so that it compresses no better than prose. */
function largeFile() {
  let seed = 1
  const below = (limit) => {
    seed = (seed * 48_271) % 2_147_483_647
    return seed % limit
  }
  const word = () => Array.from({ length: 3 + below(7) }, () => String.fromCharCode(97 + below(26))).join('')
  const words = Array.from({ length: 5000 }, word)
  const [lines, sums] = [[`${HEADER},note\n`], new Map()]
  for (let size = 0; size < LARGE_MB * MEGABYTE; size += lines.at(-1).length) {
    const cells = cellsOf(lines.length)
    lines.push(`${cells},${Array.from({ length: 9 }, () => words[below(words.length)]).join(' ')}\n`)
    const [, customer, , quantity] = cells
    const { orders = 0, items = 0 } = sums.get(customer) ?? {}
    sums.set(customer, { orders: orders + 1, items: items + quantity })
  }
  const expected = [...sums.keys()].sort().map((customer) => ({ customer, ...sums.get(customer) }))
  return { text: lines.join(''), count: lines.length - 1, expected }
}

/**
 * The resident bytes of a process and its children, as Linux counts them. They share the program's own pages.
 * @param {number | undefined} pid
 */
function residentWithChildren(pid) {
  const read = (file) => {
    try {
      return fs.readFileSync(file, 'utf8')
    } catch {
      // The process has just ended.
      return ''
    }
  }
  const children = read(`/proc/${pid}/task/${pid}/children`).match(/\d+/g) ?? []
  const statuses = [pid, ...children].map((id) => read(`/proc/${id}/status`))
  const bytesOf = (name) => statuses.map((status) => 1024 * Number(status.match(`${name}:\\s+(\\d+)`)?.[1] ?? 0))
  return [...bytesOf('RssAnon'), ...bytesOf('RssShmem')].reduce((a, b) => a + b, Math.max(...bytesOf('RssFile')))
}

/** @param {ReturnType<typeof largeFile>} file */
async function summed({ text, expected }) {
  const place = newPlace({
    nodes: [
      { id: 'read', type: 'read_file', path: 'in.csv' },
      { id: 'query', type: 'data', sql: SUMMED },
    ],
    edges: [{ from: 'read', to: 'query' }],
  })
  fs.writeFileSync(path.join(place.folder, 'in.csv'), text)
  const { child, ended } = launch([...COMMAND, 'run', 'flow'], place)
  let together = 0
  const watch = setInterval(() => {
    together = Math.max(together, residentWithChildren(child.pid))
  }, 5)
  const { code, stderr, ms } = await ended.finally(() => clearInterval(watch))
  assert.equal(code, 0, stderr)
  const stored = fs.readdirSync(place.home).filter((name) => name.startsWith('stepwell.db'))
  const database = stored.reduce((sum, name) => sum + fs.statSync(path.join(place.home, name)).size, 0)
  const [{ data }] = JSON.parse((await succeed([...COMMAND, 'runs', '--json'], place)).stdout)
  assert.deepEqual(data, expected)
  for (const folder of Object.values(place)) fs.rmSync(folder, { recursive: true })
  const alone = Number(/^peak (\d+)$/m.exec(stderr)?.[1])
  return { together: together / MEGABYTE, alone: alone / MEGABYTE, database: database / MEGABYTE, ms }
}

export async function rows() {
  const { ours, bare } = await typical(7, sorted)
  const file = largeFile()
  const { together, alone, database, ms } = await typical(3, () => summed(file))
  const atMost = (megabytes, most) => [`${figure(megabytes)} MB`, `${most} MB`, verdict(megabytes <= most)]
  return table([
    ['', 'Measured', 'Target', ''],
    [
      `${figure(ROWS)} rows through read, SQL and save`,
      `${figure(ours)} ms, ${figure(ours / bare)} times the bare ${figure(bare)} ms`,
      `${MOST_TIMES} times`,
      verdict(ours <= MOST_TIMES * bare),
    ],
    [`${LARGE_MB} MB in ${figure(file.count)} rows, through read and SQL`, `${figure(ms / 1000)} s`, '', ''],
    [
      'Its peak memory, with child processes',
      ...(together ? atMost(together, MOST_MEMORY_MB) : ['Linux only', '', '']),
    ],
    ['Its peak memory, without them', `${figure(alone)} MB`, '', ''],
    ['Its database', ...atMost(database, MOST_DATABASE_MB)],
  ])
}
