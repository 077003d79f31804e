import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { COMMAND, launch, median, newPlace, succeed } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const SINGLES = 101
const FLOOD = 1000
const AT_ONCE = 50
const GIVE_UP_MS = 120_000

/** `stepwell serve` with one webhook worker on. */
async function serve() {
  const place = newPlace({ nodes: [{ id: 'first', type: 'set', value: '{{ input }}' }] })
  const worker = path.join(place.folder, '.agents/workers/hook')
  fs.mkdirSync(worker, { recursive: true })
  fs.writeFileSync(path.join(worker, 'WORKER.md'), '---\nworkflow: flow\nwebhook: true\n---\n')
  await succeed([...COMMAND, 'worker', 'on', 'hook'], place)
  const authorization = `Bearer ${(await succeed([...COMMAND, 'token'], place)).stdout.trim()}`
  const { child, ended } = launch([...COMMAND, 'serve', '--port', '0'], place)
  const address = await new Promise((resolve, reject) => {
    child.stderr.on('data', (said) => {
      const [found] = /http:\/\/[\d.]+:\d+/.exec(said) ?? []
      if (found) resolve(found)
    })
    ended.then(({ stderr }) => reject(new Error(`serve ended:\n${stderr}`)))
  })
  return {
    /** With a body it is a POST. @param {string} route @param {string} [body] */
    async ask(route, body) {
      const method = body === undefined ? 'GET' : 'POST'
      const reply = await fetch(`${address}/v1${route}`, { method, headers: { authorization }, body })
      if (!reply.ok) throw new Error(`${route} gave ${reply.status}: ${await reply.text()}`)
      return reply.json()
    },
    end: () => child.kill() && ended,
  }
}

/** @typedef {Awaited<ReturnType<typeof serve>>['ask']} Ask */

/** @param {Ask} ask */
async function delays(ask) {
  // The first request loads this process's own HTTP client, which is not the server's time.
  await ask('/tasks')
  const found = []
  while (found.length < SINGLES) {
    const sent = Date.now()
    const { steps } = await ask('/webhooks/hook?wait=true', 'one')
    found.push(Date.parse(steps[0].started) - sent)
    await sleep(20)
  }
  return found
}

/** @param {Ask} ask */
async function flood(ask) {
  const began = Date.now()
  const bodies = Array.from({ length: FLOOD }, (_, index) => `hook ${index}`)
  const unsent = bodies.values()
  const sender = async () => {
    for (const body of unsent) await ask('/webhooks/hook', body)
  }
  await Promise.all(Array.from({ length: AT_ONCE }, sender))
  let runs
  do runs = await ask(`/runs?limit=${FLOOD * 2}`)
  while (runs.some(({ ended }) => ended === null) && Date.now() - began < GIVE_UP_MS)
  const outputs = new Set(runs.flatMap(({ status, output }) => (status === 'done' ? output : [])))
  const ms = Math.max(...runs.map(({ ended }) => Date.parse(ended))) - began
  return { runs: runs.length, done: bodies.filter((body) => outputs.has(body)).length, ms }
}

/** @template T @param {(ask: Ask) => Promise<T>} measure */
async function onNewServer(measure) {
  const { ask, end } = await serve()
  return measure(ask).finally(end)
}

export async function webhooks() {
  const times = await onNewServer(delays)
  const slowest = Math.max(...times)
  const { runs, done, ms } = await onNewServer(flood)
  return table([
    ['', 'Measured', 'Target', ''],
    [
      'From a webhook to its first step',
      `${median(times)} ms; the first ${times[0]} ms, the slowest ${slowest} ms`,
      'each within 50 ms',
      verdict(slowest <= 50),
    ],
    [
      `${figure(FLOOD)} webhooks, ${AT_ONCE} at a time`,
      `${figure(runs)} runs, ${figure(done)} done with their own body, in ${figure(ms / 1000)} s`,
      `exactly ${figure(FLOOD)} finished runs`,
      verdict(runs === FLOOD && done === FLOOD),
    ],
  ])
}
