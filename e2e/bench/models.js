import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { withApp } from './app.js'
import { frameTimes } from './frames.js'
import { COMMAND, latestRun, median, newPlace, succeed, typical } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const [STEPS, AT_ONCE, REPLY_MS] = [200, 32, 200]
const IDEAL_MS = Math.ceil(STEPS / AT_ONCE) * REPLY_MS

/**
 * Uses a workflow of independent agent steps, and a model whose replies `write` streams.
 * @template T
 * @param {number} steps
 * @param {(say: (text: string) => void) => Promise<void>} write
 * @param {(place: import('./measuring.js').Place) => Promise<T>} use
 */
async function withModel(steps, write, use) {
  const server = http.createServer(async (request, response) => {
    const send = (choice, rest) => response.write(`data: ${JSON.stringify({ choices: [choice], ...rest })}\n\n`)
    await once(request.resume(), 'end')
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    await write((content) => send({ delta: { content } }))
    send({ delta: {}, finish_reason: 'stop' }, { usage: { prompt_tokens: 10, completion_tokens: 5 } })
    response.end('data: [DONE]\n\n')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const nodes = Array.from({ length: steps }, (_, index) => ({
    id: `step-${index}`,
    type: 'agent',
    instructions: 'Write.',
    position: { x: (index % 8) * 280, y: Math.floor(index / 8) * 120 },
  }))
  const place = newPlace({ concurrency: AT_ONCE, nodes })
  const local = { base_url: `http://127.0.0.1:${server.address().port}/v1`, prices: { m: { input: 1, output: 1 } } }
  fs.writeFileSync(path.join(place.home, 'settings.yaml'), JSON.stringify({ model: 'local/m', providers: { local } }))
  return use(place).finally(() => server.close().closeAllConnections())
}

/**
 * Runs the workflow in the window with the Stream tab open. `measure` runs there once every step is writing.
 * @param {number} steps
 * @param {number} gapMs Between tokens.
 * @param {() => string} token
 * @param {() => Promise<number[]>} measure
 */
function whileStreaming(steps, gapMs, token, measure) {
  let isOver = false
  async function write(say) {
    while (!isOver) {
      say(token())
      await sleep(gapMs)
    }
  }
  return withModel(steps, write, (place) =>
    withApp(place, async ({ page }) => {
      try {
        await page.getByRole('listitem').getByRole('button').first().click()
        await page.getByRole('button', { name: 'Run', exact: true }).click()
        await page.getByRole('dialog').getByRole('button', { name: 'Run' }).click()
        await page.getByRole('tab', { name: 'Stream' }).click()
        await page.waitForFunction(
          (count) => document.querySelectorAll('.stream p:not(:empty)').length === count,
          steps,
        )
        return (await page.evaluate(measure)).sort((a, b) => a - b)
      } finally {
        isOver = true
      }
    }),
  )
}

/** Runs in the window, and gives the time from each token's sending to the frame that has it. */
async function tokenDelays() {
  const tokens = () => document.querySelector('.stream p').textContent.trim().split(' ')
  const [before, delays] = [tokens().length, []]
  while (delays.length < 200) {
    await new Promise(requestAnimationFrame)
    for (const sent of tokens().slice(before + delays.length)) delays.push(Date.now() - Number(sent))
  }
  return delays
}

function manySteps() {
  const write = (say) => sleep(REPLY_MS).then(() => say('Done.'))
  return withModel(STEPS, write, async (place) => {
    await succeed([...COMMAND, 'run', 'flow'], place)
    const { started, ended } = await latestRun(place)
    return { ms: ended - started }
  })
}

export async function models() {
  const delays = await whileStreaming(1, 30, () => `${Date.now()} `, tokenDelays)
  const frames = await whileStreaming(AT_ONCE, 20, () => 'word ', frameTimes)
  const { ms } = await typical(3, manySteps)
  const slow = (sorted) => sorted[Math.floor(sorted.length * 0.95)]
  return table([
    ['With a scripted model', 'Measured', 'Target', ''],
    [
      'A token, until the Stream tab has it',
      `${median(delays)} ms; 95% within ${slow(delays)} ms, the slowest ${delays.at(-1)} ms`,
      'each within 100 ms',
      verdict(delays.at(-1) <= 100),
    ],
    [
      `Moving the canvas while ${AT_ONCE} steps each stream 50 tokens a second`,
      `${figure(median(frames))} ms a frame; 95% within ${figure(slow(frames))} ms`,
      '95% within 50 ms',
      verdict(slow(frames) <= 50),
    ],
    [
      `${STEPS} steps of ${REPLY_MS} ms, ${AT_ONCE} at a time`,
      `${figure(ms)} ms, ${(ms / IDEAL_MS).toFixed(2)} times the ideal ${figure(IDEAL_MS)}`,
      'within 1.5 times',
      verdict(ms <= IDEAL_MS * 1.5),
    ],
  ])
}
