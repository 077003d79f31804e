import assert from 'node:assert'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { withApp } from './app.js'
import { COMMAND, latestRun, newPlace, succeed, typical } from './measuring.js'
import { placeWithRows, ROWS } from './rows.js'
import { figure, table, verdict } from './tables.js'

const GETS = 1000
const AT_A_TIME = 16
const LONGEST_HOLD_MS = 500

/** @param {string} address */
async function ourGets(address) {
  const get = { id: 'get', type: 'api_call', url: `${address}/{{ item }}`, for_each: 'incoming.data' }
  const place = newPlace({
    nodes: [
      { id: 'list', type: 'set', value: [...Array(GETS).keys()] },
      { ...get, concurrency: AT_A_TIME },
    ],
    edges: [{ from: 'list', to: 'get' }],
  })
  fs.writeFileSync(path.join(place.home, 'settings.yaml'), 'web: {allow_private: true, allow_domains: [127.0.0.1]}\n')
  await succeed([...COMMAND, 'run', 'flow'], place)
  const { started, ended, output } = await latestRun(place)
  assert(output.endsWith(`{"id":${GETS - 1}}`))
  return ended - started
}

/** @param {string} address */
async function bareGets(address) {
  const { stdout } = await succeed([path.join(import.meta.dirname, 'undici.js'), address, `${GETS}`, `${AT_A_TIME}`])
  const { ms, replies } = JSON.parse(stdout)
  assert.equal(replies.at(-1).id, GETS - 1)
  return ms
}

async function gets() {
  const server = http.createServer(({ url = '' }, response) => response.end(`{"id":${url.slice(1)}}`))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const address = `http://127.0.0.1:${server.address().port}`
  return typical(7, async () => ({ ours: await ourGets(address), bare: await bareGets(address) })).finally(() =>
    server.close(),
  )
}

/** Runs in the main process or in the window, and keeps the longest time for which it could do nothing else. */
function watchGaps() {
  const later = globalThis.requestAnimationFrame ?? ((tick) => setTimeout(tick, 5))
  let last = performance.now()
  globalThis.longestGap = 0
  later(function tick() {
    globalThis.longestGap = Math.max(globalThis.longestGap, performance.now() - last)
    last = performance.now()
    later(tick)
  })
}

async function rows() {
  const place = placeWithRows()
  const [main, window] = await withApp(place, async ({ app, page }) => {
    await page.getByRole('listitem').getByRole('button').first().click()
    await page.getByRole('button', { name: 'Run', exact: true }).click()
    // Past the work of opening the canvas.
    await sleep(2000)
    for (const side of [app, page]) await side.evaluate(watchGaps)
    await page.getByRole('dialog').getByRole('button', { name: 'Run' }).click()
    await page.locator('.run-headline').getByRole('status').getByText('Done').waitFor({ timeout: 60_000 })
    await sleep(1000)
    return Promise.all([app, page].map((side) => side.evaluate(() => globalThis.longestGap)))
  })
  assert.equal(fs.readFileSync(path.join(place.folder, 'out.csv'), 'utf8').trim().split('\n').length, ROWS + 1)
  const { started, ended } = await latestRun(place)
  return { ms: ended - started, main, window }
}

export async function connectors() {
  const { ours, bare } = await gets()
  const { ms, main, window } = await typical(3, rows)
  const more = (ours - bare) / GETS
  const heldUp = (who, gap) => [
    `Meanwhile, ${who} is held up for at most`,
    `${figure(gap)} ms`,
    `under ${LONGEST_HOLD_MS} ms`,
    verdict(gap < LONGEST_HOLD_MS),
  ]
  return table([
    ['', 'Measured', 'Target', ''],
    [
      `${figure(GETS)} GETs, ${AT_A_TIME} at a time, against bare undici`,
      `${figure(more)} ms a request more (${figure(ours)} ms against ${figure(bare)})`,
      'under 1 ms more',
      verdict(more < 1),
    ],
    [`${figure(ROWS)} CSV rows through read, SQL and save`, `${figure(ms / 1000)} s`, 'under 5 s', verdict(ms < 5000)],
    heldUp('the main process', main),
    heldUp('the window', window),
  ])
}
