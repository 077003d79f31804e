import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { root } from '../../scripts/setup/project.js'
import { withApp } from './app.js'
import { COMMAND, launch, newPlace, succeed, typical } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const [RUNS, WORKFLOWS, WORKERS, DAYS] = [100_000, 200, 20, 30]

const FLOW = {
  nodes: [
    { id: 'new', type: 'only_new', key: 'item', input: ['{{ input }}'] },
    { id: 'read', type: 'read_file', path: '{{ input }}' },
  ],
  edges: [{ from: 'new', to: 'read' }],
}

/** Runs on Electron's Node. Of the copies, 5% are of the run that failed, 45% of the quiet one, and the rest of the one that is done. */
function multiply(file, count, workflows, days) {
  const database = new (require('better-sqlite3'))(file)
  const step = Math.floor((days * 86_400_000) / count)
  const source = 'iif(n % 20 = 7, 3, iif(n % 20 > 10, 2, 1))'
  const own = {
    key: 'n',
    id: "'copy' || n",
    workflow: `'flow-' || (n * 7 + n / ${workflows}) % ${workflows}`,
    started: `started - (${count} - n) * ${step}`,
    ended: `ended - (${count} - n) * ${step}`,
    head: `json_set(head, '$.subject', 'inbox/invoice-' || n || '.pdf')`,
  }
  const columns = database.pragma('table_info(runs)').map(({ name }) => own[name] ?? name)
  database.exec(`
    WITH RECURSIVE numbers(n) AS (SELECT 4 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${count})
    INSERT INTO runs SELECT ${columns} FROM numbers CROSS JOIN runs WHERE key = ${source};
    INSERT INTO spend SELECT workspace, date(started / 1000, 'unixepoch', 'localtime') AS day, workflow, count(*) * 0.01, 0
    FROM runs GROUP BY day, workflow`)
  database.close()
}

/**
 * Runs in the window: from a click, or from typing, until the frame that has what is wanted.
 * @param {HTMLElement} element
 * @param {{ wanted: string, typed?: string }} options
 */
async function untilShown(element, { wanted, typed }) {
  const began = performance.now()
  if (typed === undefined) element.click()
  else {
    element.focus()
    document.execCommand('insertText', false, typed)
  }
  while (!document.querySelector(wanted)) await new Promise(requestAnimationFrame)
  await new Promise(requestAnimationFrame)
  return performance.now() - began
}

/** @param {import('./app.js').Opened} opened */
async function look({ page }) {
  const view = (name) => page.getByRole('navigation').getByRole('button', { name, exact: true })
  await page.locator('.failure-group').first().waitFor()
  await sleep(2000)
  const runs = await view('Runs').evaluate(untilShown, { wanted: '.run-table tbody tr' })
  await sleep(500)
  const search = await page
    .getByLabel('Search the runs')
    .evaluate(untilShown, { typed: 'invoice-120.pdf', wanted: '.run-table [title^="inbox/invoice-120.pdf"]' })
  await sleep(1000)
  const home = await view('Studio').evaluate(untilShown, { wanted: '.home:has(.workflow-row) .failure-group' })
  return { home, runs, search }
}

export async function overview() {
  const place = newPlace(FLOW)
  fs.writeFileSync(path.join(place.folder, 'a.txt'), 'The total of this invoice is 120 euros. '.repeat(5))
  for (const input of ['a.txt', 'a.txt', 'gone.txt']) await launch([...COMMAND, 'run', 'flow', input], place).ended
  const file = path.join(place.home, 'stepwell.db')
  await succeed(['-e', `(${multiply})(...${JSON.stringify([file, RUNS, WORKFLOWS, DAYS])})`], { folder: root })
  const agents = path.join(place.folder, '.agents')
  for (let n = 0; n < WORKFLOWS; n += 1) {
    fs.writeFileSync(path.join(agents, `workflows/flow-${n}.flow.yaml`), JSON.stringify({ title: `Job ${n}`, ...FLOW }))
    if (n >= WORKERS) continue
    fs.mkdirSync(path.join(agents, `workers/job-${n}`), { recursive: true })
    fs.writeFileSync(
      path.join(agents, `workers/job-${n}/WORKER.md`),
      `---\nworkflow: flow-${n}\nschedule: 0 6 1 1 *\n---\n`,
    )
  }

  const { home, runs, search } = await typical(3, () => withApp(place, look))
  const timed = (what, ms, most) => [what, `${figure(ms)} ms`, `under ${most} ms`, verdict(ms < most)]
  return table([
    [`With ${figure(RUNS)} runs of ${WORKFLOWS} workflows`, 'Measured', 'Target', ''],
    timed('Opening the home', home, 200),
    timed('Opening Runs', runs, 200),
    timed('A search that reads every run', search, 300),
  ])
}
