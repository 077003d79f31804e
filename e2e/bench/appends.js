import assert from 'node:assert'
import fs from 'node:fs'
import path from 'node:path'
import { COMMAND, latestRun, newPlace, peer, succeed, typical } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const ROWS = 2000
const MOST_TIMES = 3

/** @param {number} [concurrency] */
async function ours(concurrency) {
  const rows = Array.from({ length: ROWS }, (_, id) => ({ id, name: `Customer ${id}` }))
  const save = { id: 'save', type: 'save_file', path: 'rows.csv', append: true, for_each: 'incoming.data', concurrency }
  const place = newPlace({
    mode: 'accept-edits',
    nodes: [{ id: 'read', type: 'read_file', path: 'rows.json' }, save],
    edges: [{ from: 'read', to: 'save' }],
  })
  fs.writeFileSync(path.join(place.folder, 'rows.json'), JSON.stringify(rows))
  await succeed([...COMMAND, 'run', 'flow'], place)
  const expected = `id,name\n${rows.map(({ id, name }) => `${id},${name}\n`).join('')}`
  assert.equal(fs.readFileSync(path.join(place.folder, 'rows.csv'), 'utf8'), expected)
  const { started, ended } = await latestRun(place)
  return ended - started
}

export async function appends() {
  const { usual, alone, bare } = await typical(7, async () => ({
    usual: await ours(),
    alone: await ours(1),
    bare: (await peer('appends', 'rows', ROWS)).ms,
  }))
  const measured = (ms) => `${figure(ms / ROWS)} ms a row, ${figure(ms / bare)} times the bare ${figure(bare / ROWS)}`
  return table([
    ['', 'Measured', 'Target', ''],
    [
      `${figure(ROWS)} items, each appended to a CSV`,
      measured(usual),
      `${MOST_TIMES} times`,
      verdict(usual <= MOST_TIMES * bare),
    ],
    ['The same with `concurrency: 1`', measured(alone), '', ''],
  ])
}
