import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { _electron } from '@playwright/test'
import { build } from 'vite'
import { withApp } from './app.js'
import { GRID, GRID_LINKS } from './bare/grid.js'
import { cardsDrawn, frameTimes, timeKeys } from './frames.js'
import { ELECTRON, median, newPlace, typical } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const BARE = path.join(import.meta.dirname, 'bare')
const TIMES = 1.5
/** A step that calls the server makes three events, so this gives 500 a second. */
const STEP_MS = 6

const slow = (sorted) => sorted[Math.floor(sorted.length * 0.95)]
const button = (page, name) => page.getByRole('button', { name, exact: true })

async function canvasShown(page) {
  await page.waitForFunction(() => document.querySelector('.react-flow__edge, .card'))
  await page.evaluate(() => new Promise((shown) => requestAnimationFrame(() => setTimeout(shown))))
}

async function dragging(page, id) {
  const { x, y } = await page.locator(`.react-flow__node[data-id="${id}"]`).boundingBox()
  await page.mouse.move(x + 40, y + 20)
  await page.mouse.down()
  const times = await page.evaluate(frameTimes, { x: x + 40, y: y + 20 })
  await page.mouse.up()
  return times
}

async function moving(page) {
  const pan = await page.evaluate(frameTimes)
  const drag = await dragging(page, 's41')
  return { pan: median(pan), slowPan: slow(pan), drag: median(drag), slowDrag: slow(drag) }
}

async function barePage() {
  const { home, folder } = newPlace({})
  await build({
    root: BARE,
    base: './',
    configFile: false,
    logLevel: 'error',
    build: { outDir: folder, emptyOutDir: false },
  })
  return typical(3, async () => {
    const began = performance.now()
    const args = [path.join(BARE, 'main.cjs'), path.join(folder, 'index.html'), home]
    const app = await _electron.launch({ executablePath: ELECTRON, args })
    try {
      const page = await app.firstWindow()
      await canvasShown(page)
      return { launch: performance.now() - began, ...(await moving(page)) }
    } finally {
      await app.close()
    }
  })
}

async function startRun(page) {
  await button(page, 'Run').click()
  await page.getByRole('dialog').getByRole('button', { name: 'Run' }).click()
  await page.locator('.card[data-status]').first().waitFor()
}

/** Asks the main process, so that a window which lags behind does not lower the figure. */
function eventsSoFar(page, workspace) {
  return page.evaluate(async (asked) => {
    const [{ run }] = (await window.stepwell.call('runs.list', { workspace: asked, limit: 1 })).value
    for (let after = 0; ; ) {
      const { events, hasMore } = JSON.parse((await window.stepwell.call('runs.follow', { run, after })).value)
      after += events.length
      if (!hasMore) return { events: after, at: Date.now() }
    }
  }, workspace)
}

async function typing(page) {
  await page.locator('.react-flow__node[data-id="s41"]').dblclick()
  await page.evaluate(timeKeys)
  await page.keyboard.type('The quick brown fox jumps over the lazy dog', { delay: 120 })
  await page.locator('.card', { hasText: 'lazy dog' }).waitFor()
  const delays = (await page.evaluate(() => window.keyDelays)).sort((a, b) => a - b)
  await page.keyboard.press('ControlOrMeta+z')
  return { key: median(delays), slowKey: slow(delays) }
}

/** @param {object} workflow */
async function openedPlace(workflow) {
  const place = newPlace(workflow)
  await withApp(place, async ({ page }) => {
    await page.getByRole('listitem').getByRole('button').first().click()
    await canvasShown(page)
  })
  return place
}

/** Answers on a steady beat, however long the app takes between its requests. */
async function pacedServer() {
  let due = 0
  const server = http.createServer((_, response) => {
    due = Math.max(due + STEP_MS, performance.now() - 100)
    setTimeout(() => response.end('ok'), Math.max(0, due - performance.now()))
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return `http://127.0.0.1:${server.address().port}/`
}

function plainSteps(url) {
  const nodes = GRID.map((step) => ({ ...step, type: 'api_call', url }))
  return { nodes, edges: [...GRID_LINKS, { from: 's999', to: 's0', loop: 100 }] }
}

/** The same steps in 100 groups of ten, four to a row. */
function groupedSteps(url) {
  const groups = Array.from({ length: 100 }, (_, index) => ({
    id: `g${index}`,
    type: 'group',
    for_each: '[1]',
    position: { x: (index % 4) * 2848, y: Math.floor(index / 4) * 220 },
  }))
  const members = GRID.map(({ id }, index) => ({
    id,
    type: 'api_call',
    url,
    parent: `g${Math.floor(index / 10)}`,
    position: { x: 24 + (index % 10) * 280, y: 72 },
  }))
  const edges = [
    ...GRID_LINKS.filter((_, index) => index % 10 < 9),
    ...groups.map(({ id }, index) => ({ from: id, to: `g${(index + 1) % 100}`, ...(index === 99 && { loop: 100 }) })),
  ]
  return { nodes: [...groups, ...members], edges }
}

/** @param {(url: string) => object} workflowFor */
async function ours(workflowFor) {
  const place = await openedPlace(workflowFor(await pacedServer()))
  const web = { allow_private: true, allow_domains: ['127.0.0.1'] }
  fs.writeFileSync(path.join(place.home, 'settings.yaml'), JSON.stringify({ web }))
  return typical(3, async () => {
    const began = performance.now()
    return withApp(place, async ({ page }) => {
      await canvasShown(page)
      const launch = performance.now() - began
      await startRun(page)
      const before = await eventsSoFar(page, place.folder)
      const frames = await moving(page)
      await page.keyboard.press('ControlOrMeta+z')
      const whole = workflowFor === groupedSteps ? await dragging(page, 'g4') : undefined
      if (whole) await page.keyboard.press('ControlOrMeta+z')
      const keys = await typing(page)
      const after = await eventsSoFar(page, place.folder)
      await button(page, 'Stop').last().click()
      await button(page, 'Copy the receipt').waitFor()
      const group = whole && { dragGroup: median(whole), slowDragGroup: slow(whole) }
      return {
        launch,
        ...frames,
        ...group,
        ...keys,
        rate: (1000 * (after.events - before.events)) / (after.at - before.at),
      }
    })
  })
}

/** Of 1,000 steps, one waits for a person and then ends. */
async function cardsForOneChange() {
  const nodes = GRID.map((step, index) => ({ ...step, type: index === 41 ? 'human_task' : 'accumulate' }))
  return withApp(await openedPlace({ nodes }), async ({ page }) => {
    await startRun(page)
    await button(page, 'Answer').click()
    await sleep(500)
    await page.evaluate(cardsDrawn)
    await button(page, 'Approve').click()
    await page.locator('[data-id="s41"] [data-status="done"]').waitFor()
    return page.evaluate(cardsDrawn)
  })
}

/**
 * @param {string} label
 * @param {number} base
 * @param {number} measured
 */
function comparison(label, base, measured) {
  // Frames come in whole beats of the screen, whose times are rounded.
  const isMet = measured <= base * TIMES + 0.5
  return [label, `${figure(base)} ms`, `${figure(measured)} ms`, `within ${TIMES} times`, verdict(isMet)]
}

export async function canvas() {
  const [cards, bare, found] = [await cardsForOneChange(), await barePage(), await ours(plainSteps)]
  const compared = (label, key) => comparison(label, bare[key], found[key])
  return table([
    [`1,000 steps, ${figure(found.rate)} run events a second`, 'Bare page', 'Stepwell', 'Target', ''],
    compared('Launch to the canvas', 'launch'),
    compared('A frame while dragging, median', 'drag'),
    compared('A frame while dragging, 95th percentile', 'slowDrag'),
    compared('A frame while panning, median', 'pan'),
    compared('A frame while panning, 95th percentile', 'slowPan'),
    [
      'A key, until it shows',
      '',
      `${figure(found.key)} ms; 95% within ${figure(found.slowKey)} ms`,
      '50 ms',
      verdict(found.slowKey <= 50),
    ],
    ['Cards drawn for one change of status', '', String(cards), '1', verdict(cards === 1)],
  ])
}

export async function frames() {
  const [plain, grouped] = [await ours(plainSteps), await ours(groupedSteps)]
  const compared = (label, key, plainKey = key) => comparison(label, plain[plainKey], grouped[key])
  return table([
    [`At ${figure(grouped.rate)} run events a second`, '1,000 steps', '100 groups of ten', 'Target', ''],
    compared('Launch to the canvas', 'launch'),
    compared('A frame while dragging a step, median', 'drag'),
    compared('A frame while dragging a step, 95th percentile', 'slowDrag'),
    compared('A frame while dragging a group, median', 'dragGroup', 'drag'),
    compared('A frame while dragging a group, 95th percentile', 'slowDragGroup', 'slowDrag'),
    compared('A frame while panning, median', 'pan'),
    compared('A frame while panning, 95th percentile', 'slowPan'),
    compared('A key, until it shows, 95th percentile', 'slowKey'),
  ])
}
