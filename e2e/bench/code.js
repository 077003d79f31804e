import assert from 'node:assert'
import fs from 'node:fs'
import path from 'node:path'
import { COMMAND, latestRun, newPlace, succeed, typical } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const ITEMS = 10_000

async function once() {
  const step = {
    id: 'gross',
    type: 'code',
    for_each: 'incoming.data',
    code: 'return { id: item.id, gross: item.net * 2 }',
  }
  const place = newPlace({
    nodes: [{ id: 'read', type: 'read_file', path: 'rows.json' }, step],
    edges: [{ from: 'read', to: 'gross' }],
  })
  const rows = Array.from({ length: ITEMS }, (_, id) => ({ id, net: id + 0.5 }))
  fs.writeFileSync(path.join(place.folder, 'rows.json'), JSON.stringify(rows))
  const { stdout } = await succeed([...COMMAND, 'run', 'flow', '--json'], place)
  assert.deepEqual(
    JSON.parse(stdout).data,
    rows.map(({ id, net }) => ({ id, gross: net * 2 })),
  )
  const { started, ended } = await latestRun(place)
  return { ms: ended - started }
}

export async function code() {
  const { ms } = await typical(3, once)
  return table([
    ['', 'Measured', 'Target', ''],
    [`A Code step over ${figure(ITEMS)} items`, `${figure(ms / ITEMS)} ms each`, 'under 1 ms', verdict(ms < ITEMS)],
  ])
}
