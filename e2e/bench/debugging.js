import fs from 'node:fs'
import path from 'node:path'
import { withApp } from './app.js'
import { scrollFrames } from './frames.js'
import { COMMAND, launch, MEGABYTE, median, newPlace, placeFor, succeed, typical } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const [ITEMS, FAILING, STEPS, EVENTS, LARGE_MB] = [10_000, 9000, 1000, 100_000, 20]
const TIMES = 3

/** @typedef {import('./app.js').Opened['page']} Page */

/** @param {string} value */
const eachOf = (value) => ({
  nodes: [
    { id: 'list', type: 'read_file', path: 'items.json' },
    {
      id: 'each',
      type: 'function',
      module: 'std::math',
      function: 'divide',
      for_each: 'incoming.data',
      arguments: { a: 1, b: value },
      concurrency: 1,
    },
  ],
  edges: [{ from: 'list', to: 'each' }],
})

/**
 * @param {import('./measuring.js').Place} place
 * @param {number} count
 */
function writeItems({ folder }, count) {
  fs.writeFileSync(path.join(folder, 'items.json'), JSON.stringify(Array.from({ length: count }, (_, index) => index)))
}

async function goingOn() {
  const place = newPlace(eachOf(`{{ item - ${FAILING} }}`))
  writeItems(place, ITEMS)
  const failed = JSON.parse((await launch([...COMMAND, 'run', 'flow', '--json'], place).ended).stdout)
  const mended = eachOf(`{{ item == ${FAILING} ? 1 : item - ${FAILING} }}`)
  fs.writeFileSync(path.join(place.folder, '.agents/workflows/flow.flow.yaml'), JSON.stringify(mended))
  const launched = Date.now()
  const { steps, started } = JSON.parse((await succeed([...COMMAND, 'rerun', failed.run, '--json'], place)).stdout)
  const fresh = steps[1].items.filter(({ reused }) => !reused)
  return { ran: fresh.length, startMs: Date.parse(started) - launched, itemMs: Date.parse(fresh[0].started) - launched }
}

/**
 * From a click until the frame in which something is on the page.
 * @param {import('@playwright/test').Locator} button
 * @param {string} selector
 */
function untilShown(button, selector) {
  return button.evaluate(async (element, wanted) => {
    const began = performance.now()
    element.click()
    while (!document.querySelector(wanted)) await new Promise(requestAnimationFrame)
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))
    return performance.now() - began
  }, selector)
}

/** @param {Page} page */
async function latestInRuns(page) {
  await page.getByRole('navigation').getByRole('button', { name: 'Runs' }).click()
  return page.locator('.run-table .opener').first()
}

async function comparing() {
  const place = placeFor('chain', STEPS)
  const file = path.join(place.folder, '.agents/workflows/flow.flow.yaml')
  await succeed([...COMMAND, 'run', 'flow'], place)
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('0 + 1', '0 + 2'))
  await succeed([...COMMAND, 'run', 'flow'], place)
  return typical(TIMES, () =>
    withApp(place, async ({ page }) => {
      await (await latestInRuns(page)).click()
      await page.getByRole('button', { name: 'More for this run' }).click()
      return { ms: await untilShown(page.getByRole('menuitem', { name: 'Compare' }), '.compare .diff') }
    }),
  )
}

async function largeOutput() {
  const place = newPlace({ nodes: [{ id: 'read', type: 'read_file', path: 'large.json' }] })
  const record = { name: 'A line of an order', note: 'x'.repeat(60), total: 1 }
  const count = Math.ceil((LARGE_MB * MEGABYTE) / (JSON.stringify(record).length + 1))
  fs.writeFileSync(path.join(place.folder, 'large.json'), JSON.stringify(Array(count).fill(record)))
  await succeed([...COMMAND, 'run', 'flow'], place)
  return typical(TIMES, () =>
    withApp(place, async ({ page }) => {
      await (await latestInRuns(page)).click()
      return { ms: await untilShown(page.locator('button.step-row'), '.value-view .verbatim') }
    }),
  )
}

async function longRun() {
  const place = newPlace(eachOf('{{ item + 1 }}'))
  writeItems(place, EVENTS / 2)
  await succeed([...COMMAND, 'run', 'flow'], place)
  return withApp(place, async ({ page }) => {
    const openMs = await untilShown(await latestInRuns(page), '.run-headline .glyph.done')
    await page.getByRole('radio', { name: 'Timeline' }).click()
    await page.getByRole('button', { name: 'What is in each' }).click()
    const steps = await page.getByLabel('Steps of the run').evaluate(scrollFrames)
    await page.getByRole('tab', { name: 'Events' }).click()
    const list = page.getByLabel('Events of the run')
    await list.evaluate((element) => element.scrollTo({ top: element.scrollHeight / 2 }))
    return { openMs, frameMs: Math.max(median(steps), median(await list.evaluate(scrollFrames))) }
  })
}

export async function debugging() {
  const { ran, startMs, itemMs } = await typical(TIMES, goingOn)
  const [compared, large, long] = [await comparing(), await largeOutput(), await longRun()]
  const timed = (what, ms, most) => [what, `${figure(ms)} ms`, `under ${figure(most)} ms`, verdict(ms < most)]
  const rest = ITEMS - FAILING
  return table([
    ['', 'Measured', 'Target', ''],
    [
      `Items that run, going on after ${figure(FAILING)} of ${figure(ITEMS)}`,
      figure(ran),
      figure(rest),
      verdict(ran === rest),
    ],
    timed('Until that run has started', startMs, 1000),
    timed('Until the first of those items has', itemMs, 1000),
    timed(`Comparing two runs of ${figure(STEPS)} steps`, compared.ms, 1000),
    timed(`The preview of an output of ${LARGE_MB} MB`, large.ms, 1000),
    [`Opening a run of ${figure(EVENTS)} events`, `${figure(long.openMs)} ms`, '', ''],
    timed('A frame while it scrolls', long.frameMs, 34),
  ])
}
