import { createHmac } from 'node:crypto'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { COMMAND, launch, MEGABYTE, newPlace, succeed } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const FLOOD = 10_000
const AT_ONCE = 50
const BACKLOG = 1000
const SECRET = 'bench-hook-secret'
/** A third of what a run took when each request had a check and a commit of its own. */
const TARGET_CPU_MS = 3

/** `stepwell serve` with one worker that takes GitHub's signature. @param {object} step */
async function serve(step) {
  const place = newPlace({ mode: 'bypass', nodes: [{ id: 'first', ...step }] })
  const worker = path.join(place.folder, '.agents/workers/hook')
  fs.mkdirSync(worker, { recursive: true })
  const front = 'workflow: flow\nwebhook: {verify: github, secret: "{secrets:bench_hook}"}'
  fs.writeFileSync(path.join(worker, 'WORKER.md'), `---\n${front}\n---\n`)
  fs.writeFileSync(path.join(place.home, 'settings.yaml'), 'mode: bypass\nweb: {allow_private: true}\n')
  process.env.STEPWELL_SECRET_BENCH_HOOK = SECRET
  await succeed([...COMMAND, 'worker', 'on', 'hook'], place)
  const { child, ended } = launch([...COMMAND, 'serve', '--hooks-port', '0'], place)
  const address = await new Promise((resolve, reject) => {
    child.stderr.on('data', (said) => {
      const [found] = /http:\S+\/hooks\/hook/.exec(said) ?? []
      if (found) resolve(found)
    })
    ended.then(({ stderr }) => reject(new Error(`serve ended:\n${stderr}`)))
  })
  const agent = new http.Agent({ keepAlive: true })

  /** @param {number} number @returns {Promise<number | undefined>} */
  function send(number) {
    const body = JSON.stringify({ number })
    const headers = {
      'content-type': 'application/json',
      'x-github-delivery': number,
      'x-hub-signature-256': `sha256=${createHmac('sha256', SECRET).update(body).digest('hex')}`,
    }
    return new Promise((resolve, reject) => {
      const request = http.request(address, { method: 'POST', agent, headers }, (reply) =>
        resolve(reply.resume().statusCode),
      )
      request.on('error', reject).end(body)
    })
  }

  return {
    place,
    /** Gives the statuses. @param {number} from @param {number} count */
    async flood(from, count) {
      const unsent = Array.from({ length: count }, (_, index) => from + index).values()
      /** @type {(number | undefined)[]} */
      const statuses = []
      const sender = async () => {
        for (const number of unsent) statuses.push(await send(number))
      }
      await Promise.all(Array.from({ length: AT_ONCE }, sender))
      return statuses
    },
    /** As Linux counts them, in ticks of 10 ms and pages of 4 KB. */
    usage() {
      const fields = fs.readFileSync(`/proc/${child.pid}/stat`, 'utf8').split(') ')[1].split(' ').map(Number)
      return { cpuMs: (fields[11] + fields[12]) * 10, megabytes: (fields[21] * 4096) / MEGABYTE }
    },
    end() {
      agent.destroy()
      return child.kill() && ended
    },
  }
}

async function rate() {
  const { place, flood, usage, end } = await serve({ type: 'set', value: '{{ incoming.data.number }}' })
  const [before, began] = [usage(), Date.now()]
  await flood(0, FLOOD)
  const [cpuMs, ms] = [(usage().cpuMs - before.cpuMs) / FLOOD, Date.now() - began]
  await flood(0, BACKLOG)
  await end()
  const runs = JSON.parse((await succeed([...COMMAND, 'runs', '--json'], place)).stdout)
  const done = new Set(runs.flatMap(({ status, output }) => (status === 'done' ? output : []))).size
  return { runs: runs.length, done, cpuMs, ms }
}

async function overload() {
  const silent = http.createServer(() => undefined)
  await new Promise((resolve) => silent.listen(0, '127.0.0.1', () => resolve(undefined)))
  const { port } = /** @type {import('node:net').AddressInfo} */ (silent.address())
  const { flood, usage, end } = await serve({ type: 'api_call', url: `http://127.0.0.1:${port}`, timeout: '10m' })
  const first = await flood(0, FLOOD)
  const full = usage().megabytes
  const statuses = [...first, ...(await flood(FLOOD, FLOOD))]
  const later = usage().megabytes
  await end()
  silent.close().closeAllConnections()
  const count = (/** @type {number} */ status) => statuses.filter((one) => one === status).length
  return { taken: count(202), refused: count(429), full, later }
}

export async function signedWebhooks() {
  const { runs, done, cpuMs, ms } = await rate()
  const { taken, refused, full, later } = await overload()
  return table([
    ['', 'Measured', 'Target', ''],
    [
      `${figure(FLOOD)} signed webhooks, ${AT_ONCE} at a time, and ${figure(BACKLOG)} of them again`,
      `${figure(runs)} runs, ${figure(done)} done with their own body, in ${figure(ms / 1000)} s`,
      `exactly ${figure(FLOOD)} finished runs`,
      verdict(runs === FLOOD && done === FLOOD),
    ],
    ['CPU for each', `${figure(cpuMs)} ms`, `${TARGET_CPU_MS} ms`, verdict(cpuMs <= TARGET_CPU_MS)],
    [
      `${figure(FLOOD * 2)} for runs that do not end`,
      `${figure(taken)} taken, ${figure(refused)} got 429; ${figure(full)} MB halfway, ${figure(later)} MB at the end`,
      `${figure(BACKLOG)} taken, and memory within a tenth`,
      verdict(taken === BACKLOG && taken + refused === FLOOD * 2 && later <= full * 1.1),
    ],
  ])
}
