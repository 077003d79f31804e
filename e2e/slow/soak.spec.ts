import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from '../support/app.ts'

const RUNS = 10_000
const AT_ONCE = 50
/** The app is killed as it works on the runs that follow each of these. Its last life is the long one. */
const KILLS = [500, 1500, 2500, 3500, 4500]
const WARM_AT = 6500

const SOAK = {
  mode: 'accept-edits',
  nodes: [
    { id: 'number', type: 'set', value: '{{ int(input) }}' },
    { id: 'note', type: 'save_file', path: 'notes.txt', append: true, input: '<{{ input }}>' },
    { id: 'rest', type: 'timer', wait: '200ms' },
    { id: 'ask', type: 'human_task' },
  ],
  edges: [
    { from: 'number', to: 'note', when: 'int(input) % 10 == 0' },
    { from: 'number', to: 'rest', when: 'int(input) % 10 == 1' },
    { from: 'number', to: 'ask', when: 'int(input) % 100 == 2' },
  ],
  result: '{{ steps.number.data * 2 }}',
}

test('10,000 runs with kills among them: none is lost or doubled, and memory is level', async ({ app }) => {
  test.setTimeout(8 * 60_000)
  app.writeSettings({ appearance: { workflow_tasks: 'off' } })
  app.writeFlow('soak', SOAK)
  const { workspace } = app
  const callAll = (channel, inputs) =>
    app.page
      .evaluate(
        async ({ channel, inputs }) => {
          const replies = await Promise.all(inputs.map((input) => window.stepwell.call(channel, input)))
          const fault = replies.find((reply) => 'error' in reply)
          if (fault) throw new Error(fault.error)
          return JSON.stringify(replies.map(({ value }) => value))
        },
        { channel, inputs },
      )
      .then(JSON.parse)
  const call = async (channel, input = {}) => (await callAll(channel, [input]))[0]
  const listed = (limit) => call('runs.list', { workspace, limit })

  const acknowledged = new Map()
  async function start(numbers) {
    const requests = numbers.map((number) => ({ workspace, name: 'soak', input: String(number), inputs: {} }))
    for (const [index, run] of (await callAll('runs.start', requests)).entries()) acknowledged.set(run, numbers[index])
  }

  /** Answers as a person would, who looks into the file to see whether an append that was cut off took effect. */
  async function settle() {
    const answerAll = async () => {
      const answers = (await call('tasks.list')).map(({ id, kind, run }) => {
        const isNoted = () => app.read('notes.txt').includes(`<${acknowledged.get(run)}>`)
        const action = kind === 'form' ? 'approve' : isNoted() ? 'skip' : 'retry'
        return { id, answer: { action, data: {} }, asStarted: false }
      })
      await callAll('tasks.answer', answers)
      return call('runs.underWay', { workspace, name: 'soak' })
    }
    await expect.poll(answerAll, { timeout: 60_000 }).toBeNull()
  }

  async function memory() {
    await settle()
    return app.inMain(() => {
      process.getBuiltinModule('v8').setFlagsFromString('--expose-gc')
      process.getBuiltinModule('vm').runInNewContext('gc')()
      return process.memoryUsage()
    })
  }

  let [warm, cutOff] = [undefined, 0]
  await app.launch()
  for (let first = 0; first < RUNS; first += AT_ONCE) {
    const numbers = Array.from({ length: AT_ONCE }, (_, index) => first + index)
    // Appends to one file take turns, so without this their queue would grow for as long as the test ran.
    while ((await call('runs.running')).length > AT_ONCE / 2) await sleep(20)
    if (first === WARM_AT) warm = await memory()
    if (!KILLS.includes(first)) {
      await start(numbers)
      continue
    }
    await Promise.all([start(numbers).catch(() => undefined), app.kill()])
    const killedAt = Date.now()
    await app.launch()
    // A start that was not acknowledged may or may not have been stored.
    const stored = await listed(10 * AT_ONCE)
    cutOff += stored.filter(({ ended }) => ended === null || ended > killedAt).length
    const unheard = stored.filter(({ input }) => Number(input) >= first)
    for (const { run, input } of unheard) acknowledged.set(run, Number(input))
    await start(numbers.filter((number) => !unheard.some(({ input }) => Number(input) === number)))
  }
  const last = await memory()

  const all = Array.from({ length: RUNS }, (_, number) => number)
  const inOrder = (numbers) => numbers.sort((a, b) => a - b).join()
  const runs = await listed(2 * RUNS)
  expect(inOrder(runs.map(({ input }) => Number(input)))).toBe(all.join())
  expect(runs.filter(({ run, input, status }) => status !== 'done' || acknowledged.get(run) !== Number(input))).toEqual(
    [],
  )
  expect(inOrder(app.read('notes.txt').match(/\d+/g).map(Number))).toBe(all.filter((n) => n % 10 === 0).join())
  expect(cutOff).toBeGreaterThan(KILLS.length)

  const grown = (kind) => (last[kind] - warm[kind]) / 2 ** 20
  console.log(
    `${cutOff} runs outlived a kill. Over the last ${RUNS - WARM_AT} runs the heap grew by ${grown('heapUsed').toFixed(2)} MB, the process by ${grown('rss').toFixed(0)} MB.`,
  )
  // A kilobyte kept for each run would pass the first.
  expect(grown('heapUsed')).toBeLessThan(3)
  expect(grown('rss')).toBeLessThan(60)
})
