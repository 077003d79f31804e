import assert from 'node:assert'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { startTemporal } from '../support/servers.js'
import { COMMAND, launch, newPlace, peer, placeFor, succeed, typical } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const [CHAIN, MODEL_MS, MODEL_STEPS, SLOTS, RUNS, GETS] = [1000, 200, 10, 2, 16, 200]
const SAID = { choices: [{ delta: { content: 'Yes' }, finish_reason: 'stop' }] }

function chainOf(count, step) {
  const nodes = Array.from({ length: count }, (_, at) => ({ id: `s${at}`, ...step }))
  return { nodes, edges: nodes.slice(1).map(({ id }, at) => ({ from: `s${at}`, to: id })) }
}

/** A queue of its own, with runners and a site. `answer` is awaited before each reply. */
async function withQueue(temporal, placeWith, runners, answer, use) {
  const site = http.createServer(async (request, response) => {
    await once(request.resume(), 'end')
    await answer(request)
    response.end(request.method === 'GET' ? 'ok' : `data: ${JSON.stringify(SAID)}\n\n`)
  })
  await once(site.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${site.address().port}`
  const place = placeWith(url)
  const cluster = { address: temporal.address, queue: path.basename(place.home), store: place.home }
  const settings = {
    cluster,
    web: { allow_private: true, allow_domains: ['127.0.0.1'] },
    model: 'local/m',
    providers: { local: { base_url: url } },
  }
  fs.writeFileSync(path.join(place.home, 'settings.yaml'), JSON.stringify(settings))
  const started = []
  async function addRunner() {
    const runner = launch([...COMMAND, 'runner', '--runs', String(SLOTS)], place)
    started.push(runner)
    await once(runner.child.stderr, 'data')
    return runner
  }
  async function run() {
    const receipt = JSON.parse(
      (await succeed([...COMMAND, 'run', 'flow', '--cluster', '--wait', '--json'], place)).stdout,
    )
    return Date.parse(receipt.ended) - Date.parse(receipt.started)
  }
  /** Each command is left once its run is in the queue. */
  async function queue(count) {
    const commands = Array.from({ length: count }, () => launch([...COMMAND, 'run', 'flow', '--cluster'], place))
    const query = `TaskQueue = '${cluster.queue}' AND WorkflowType = 'stepwellRun'`
    while (!temporal.run('workflow', 'count', '--query', query).includes(`Total: ${count}`)) await sleep(1000)
    for (const { child } of commands) child.kill('SIGKILL')
    await sleep(1000)
  }
  try {
    while (started.length < runners) await addRunner()
    return await use({ run, queue, addRunner, started })
  } finally {
    for (const { child } of started) child.kill('SIGKILL')
    site.close().closeAllConnections()
  }
}

/** Model steps a second. The model holds its first replies until all the runs are queued. */
function throughput(temporal, runners) {
  const [times, gate] = [[], {}]
  const opened = new Promise((resolve) => Object.assign(gate, { resolve }))
  const answer = () => opened.then(() => sleep(MODEL_MS)).then(() => times.push(performance.now()))
  const place = () => newPlace(chainOf(MODEL_STEPS, { type: 'agent', instructions: 'Go' }))
  return withQueue(temporal, place, runners, answer, async ({ queue }) => {
    await queue(RUNS)
    const began = performance.now()
    gate.resolve()
    while (times.length < RUNS * MODEL_STEPS) await sleep(50)
    return (1000 * times.length) / (times.at(-1) - began)
  })
}

function takeover(temporal) {
  const times = []
  const place = (url) => newPlace(chainOf(40, { type: 'api_call', url }))
  return withQueue(
    temporal,
    place,
    1,
    () => sleep(100, times.push(performance.now())),
    async ({ run, addRunner, started }) => {
      const running = run()
      while (times.length < 1) await sleep(10)
      await addRunner()
      assert(times.length < 40)
      started[0].child.kill('SIGKILL')
      await running
      return Math.max(...times.slice(1).map((time, at) => time - times[at]))
    },
  )
}

function commitCost(temporal) {
  const cpuMs = () =>
    10 *
    fs
      .readFileSync(`/proc/${temporal.pid()}/stat`, 'utf8')
      .split(' ')
      .slice(13, 15)
      .reduce((sum, ticks) => sum + Number(ticks), 0)
  const place = (url) => newPlace(chainOf(GETS, { type: 'api_call', url }))
  return withQueue(
    temporal,
    place,
    1,
    () => undefined,
    async ({ run }) => {
      const before = cpuMs()
      return { ms: (await run()) / (2 * GETS), cpu: (cpuMs() - before) / (2 * GETS) }
    },
  )
}

export async function cluster() {
  const temporal = await startTemporal()
  try {
    const { ms } = await withQueue(
      temporal,
      () => placeFor('chain', CHAIN),
      1,
      undefined,
      ({ run }) => typical(3, async () => ({ ms: await run() })),
    )
    const [one, two] = [await throughput(temporal, 1), await throughput(temporal, 2)]
    const { gap } = await typical(3, async () => ({ gap: await takeover(temporal) }))
    const commit = await commitCost(temporal)
    const plain = (await peer('temporal', temporal.address, CHAIN)).ms
    return table([
      ['', 'Measured', 'Target', ''],
      [
        `A chain of ${figure(CHAIN)} steps with no effect`,
        `${figure(ms)} ms, against ${figure(plain)} ms with an activity for each`,
        'A tenth',
        verdict(ms < plain / 10),
      ],
      [
        `Model steps of ${MODEL_MS} ms, on two runners`,
        `${figure(two)} a second, ${figure(two / one)} times one runner’s`,
        '1.7 times',
        verdict(two >= 1.7 * one),
      ],
      ['A killed runner’s run goes on after', `${figure(gap / 1000)} s`, '15 s', verdict(gap <= 15_000)],
      ['One commit', `${figure(commit.ms)} ms, and ${figure(commit.cpu)} ms of the server’s CPU`, '', ''],
    ])
  } finally {
    await temporal[Symbol.asyncDispose]()
  }
}
