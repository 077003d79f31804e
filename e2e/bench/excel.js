import assert from 'node:assert'
import fs from 'node:fs'
import path from 'node:path'
import { COMMAND, latestRun, newPlace, succeed, typical } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const ROWS = 100_000
const MOST_TIMES = 1.5
const ADDED = 1000

const HEADER = ['id', 'name', 'amount', 'place', 'mail', 'group', 'mark', 'day']
const MAKER = import.meta.resolve('../../electron/connectors/documents/testing/workbook.ts')

/**
 * Made on Electron's Node, which reads TypeScript.
 * @param {number} count
 */
async function workbookWith(count) {
  const script = `import(${JSON.stringify(MAKER)}).then(({ day, workbookOf }) => {
    const rowOf = (n) => [n, 'name ' + n, n * 1.5, 'café 日本', 'u' + n + '@example.test', n % 7, 'x', day(45_000 + (n % 999))]
    const rows = [${JSON.stringify(HEADER)}, ...Array.from({ length: ${count} }, (_, n) => rowOf(n))]
    console.log(workbookOf({ Rows: rows }).toString('base64'))
  })`
  return Buffer.from((await succeed(['-e', script])).stdout, 'base64')
}

/**
 * @param {Buffer} workbook
 * @param {object[]} steps
 */
async function timed(workbook, ...steps) {
  const nodes = steps.map((step, index) => ({ id: `s${index}`, ...step }))
  const edges = nodes.slice(1).map(({ id }, index) => ({ from: `s${index}`, to: id }))
  const place = newPlace({ mode: 'bypass', nodes, edges })
  fs.writeFileSync(path.join(place.home, 'settings.yaml'), 'mode: bypass')
  fs.writeFileSync(path.join(place.folder, 'a.xlsx'), workbook)
  await succeed([...COMMAND, 'run', 'flow'], place)
  const { started, ended, output } = await latestRun(place)
  return { ms: ended - started, output, file: path.join(place.folder, 'a.xlsx') }
}

/** @param {string} file */
async function bare(file) {
  const script = `const start = performance.now()
    require(${JSON.stringify(import.meta.resolve('read-excel-file/node').replace('file://', ''))}).readSheet(${JSON.stringify(file)}, { trim: false })
      .then((rows) => console.log(JSON.stringify({ ms: performance.now() - start, rows: rows.length - 1 })))`
  return JSON.parse((await succeed(['-e', script])).stdout)
}

export async function excel() {
  const workbook = await workbookWith(ROWS)
  const read = { type: 'read_file', path: 'a.xlsx' }
  const add = { type: 'save_file', path: 'a.xlsx', append: true }
  const { ours, library } = await typical(3, async () => {
    const { ms, output, file } = await timed(workbook, read, { type: 'set', value: '{{ size(incoming.data) }}' })
    const theirs = await bare(file)
    assert.deepEqual([Number(output), theirs.rows], [ROWS, ROWS])
    return { ours: ms, library: theirs.ms }
  })
  const one = await timed(workbook, { type: 'set', value: { id: ROWS } }, add)
  assert.equal((await bare(one.file)).rows, ROWS + 1)
  const list = { type: 'set', value: Array.from({ length: ADDED }, (_, id) => ({ id })) }
  const many = await timed(await workbookWith(0), list, {
    ...add,
    for_each: 'incoming.data',
    input: '{{ item }}',
  })
  assert.equal((await bare(many.file)).rows, ADDED)

  /** @param {number} ms */
  const seconds = (ms) => `${figure(ms / 1000)} s`
  return table([
    ['Excel', 'Measured', 'Target', ''],
    [
      `Reading ${figure(ROWS)} rows of ${HEADER.length} cells`,
      `${seconds(ours)}, ${figure(ours / library)} times the bare library’s ${seconds(library)}`,
      `within ${MOST_TIMES} times`,
      verdict(ours / library <= MOST_TIMES),
    ],
    ['Adding a row to them', seconds(one.ms), '', ''],
    [`${figure(ADDED)} items that each add a row to a new sheet`, seconds(many.ms), '', ''],
  ])
}
