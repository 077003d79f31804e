import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { root } from '../../scripts/setup/project.js'
import { withApp } from './app.js'
import { COMMAND, MEGABYTE, placeFor, succeed, typical } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const RECEIPTS = 100_000
const DAYS = 100
const IDLE_MS = 60_000

/** Runs on Electron's Node. Copies the one real run, as if it had been made evenly over the days before. */
function multiply(file, count, days) {
  const database = new (require('better-sqlite3'))(file)
  const step = Math.floor((days * 86_400_000) / count)
  const own = { key: 'n', id: "'copy' || n", started: `started - (${count} - n) * ${step}` }
  own.ended = own.started.replace('started', 'ended')
  const columns = database.pragma('table_info(runs)').map(({ name }) => own[name] ?? name)
  database.exec(`
    WITH RECURSIVE numbers(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${count})
    INSERT INTO runs SELECT ${columns} FROM numbers, runs WHERE key = 1;
    INSERT INTO events SELECT key, number, body FROM runs, events WHERE key > 1 AND run = 1`)
  database.close()
}

/**
 * Runs in the window, and gives the time from a click until the frame that has the list's rows.
 * @param {HTMLElement} button
 */
async function untilListed(button) {
  const began = performance.now()
  button.click()
  while (document.querySelectorAll('[aria-label=Runs] button').length < 5) await new Promise(requestAnimationFrame)
  await new Promise(requestAnimationFrame)
  return performance.now() - began
}

/** @param {import('./app.js').Opened} opened */
async function openLists({ page }) {
  const button = (name) => page.getByRole('button', { name, exact: true })
  await button('Studio').click()
  await page.locator('.workflow-row .pick').first().click()
  await button('Past runs').waitFor()
  await sleep(1500)
  const pastRuns = await button('Past runs').evaluate(untilListed)
  return { pastRuns }
}

/** @param {import('./app.js').Opened} opened */
async function idleClosed({ app }) {
  const metrics = () => app.evaluate(({ app }) => app.getAppMetrics())
  const sum = (processes, part) => processes.reduce((total, each) => total + part(each), 0)
  const cpuMs = (processes) => sum(processes, ({ cpu }) => cpu.cumulativeCPUUsage * 1000)
  await app.evaluate(({ BrowserWindow }) => setTimeout(() => BrowserWindow.getAllWindows()[0].close()) && null)
  await sleep(10_000)
  const before = await metrics()
  await sleep(IDLE_MS)
  const after = await metrics()
  return {
    cpu: ((cpuMs(after) - cpuMs(before)) / IDLE_MS) * 100,
    renderers: after.filter(({ type }) => type === 'Tab').length,
    bytes: sum(after, ({ memory }) => memory.workingSetSize * 1024),
  }
}

/** Runs in the window. Keeps a week, and meanwhile asks the main process a question again and again. */
async function keepAWeek() {
  const call = async (channel, input = {}) => (await window.stepwell.call(channel, input)).value
  await call('settings.set', { path: ['history', 'keep_days'], value: 7 })
  const began = performance.now()
  let [isOver, slowest] = [false, 0]
  void call('history.prune').then(() => {
    isOver = true
  })
  while (!isOver) {
    const asked = performance.now()
    await call('tasks.count')
    slowest = Math.max(slowest, performance.now() - asked)
    await new Promise((resolve) => setTimeout(resolve, 20))
  }
  return { ms: performance.now() - began, slowest, ...(await call('history.use')) }
}

export async function history() {
  const place = placeFor('chain', 3)
  const file = path.join(place.home, 'stepwell.db')
  await succeed([...COMMAND, 'run', 'flow'], place)
  await succeed(['-e', `(${multiply})(...${JSON.stringify([file, RECEIPTS, DAYS])})`], { folder: root })
  const { size } = fs.statSync(file)

  const { pastRuns } = await typical(3, () => withApp(place, openLists))
  const idle = await withApp(place, idleClosed)
  const pruned = await withApp(place, ({ page }) => page.evaluate(keepAWeek))
  const megabytes = (bytes) => `${figure(bytes / MEGABYTE)} MB`
  return table([
    [`With ${figure(RECEIPTS)} receipts`, 'Measured', 'Target', ''],
    ['Opening Past runs', `${figure(pastRuns)} ms`, 'under 200 ms', verdict(pastRuns < 200)],
    ['Window closed: idle CPU', `${figure(idle.cpu)}%`, 'under 1%', verdict(idle.cpu < 1)],
    [
      'Window closed: renderers',
      `${idle.renderers}, with ${megabytes(idle.bytes)} in the other processes`,
      'none',
      verdict(idle.renderers === 0),
    ],
    [
      `Deleting ${figure(RECEIPTS - pruned.runs)} of them`,
      `${figure(pruned.ms / 1000)} s, from ${megabytes(size)} to ${megabytes(pruned.bytes)}; the slowest call meanwhile ${figure(pruned.slowest)} ms`,
      '',
      '',
    ],
  ])
}
