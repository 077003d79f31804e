import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { withApp } from './app.js'
import { scrollFrames } from './frames.js'
import { MEGABYTE, median, newPlace, typical } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const RUNS = 10_000
const IDLE_MS = 10_000
const WORKFLOW = {
  nodes: [
    { id: 'person', type: 'human_task', instructions: 'Refund order {{ input }}?', timeout: '30d' },
    { id: 'next', type: 'set', value: '{{ incoming.data.action }}' },
  ],
  edges: [{ from: 'person', to: 'next' }],
}

/** @typedef {import('./app.js').Opened} Opened */

/** @param {Opened['page']} page */
const tasksButton = (page) => page.getByRole('navigation').getByRole('button', { name: /^Tasks/ })

/** @param {Opened} opened */
async function usage({ app }) {
  const processes = await app.evaluate(({ app }) => app.getAppMetrics())
  return {
    bytes: processes.reduce((sum, { memory }) => sum + memory.workingSetSize * 1024, 0),
    cpuMs: processes.reduce((sum, { cpu }) => sum + cpu.cumulativeCPUUsage * 1000, 0),
  }
}

/** @param {Opened} opened */
async function atRest(opened) {
  await sleep(3000)
  return { startMs: opened.startMs, bytes: (await usage(opened)).bytes }
}

/** @param {Opened} opened */
export async function idlePercent(opened) {
  // Past the work that the runtime puts off until after start-up.
  await sleep(IDLE_MS)
  const before = await usage(opened)
  await sleep(IDLE_MS)
  return (((await usage(opened)).cpuMs - before.cpuMs) / IDLE_MS) * 100
}

/** Runs in the window. */
async function startRuns({ workspace, count }) {
  for (let index = 0; index < count; index++) {
    const { error } = await window.stepwell.call('runs.start', {
      workspace,
      name: 'flow',
      input: `${index}`,
      inputs: {},
    })
    if (error) throw new Error(error)
  }
  while ((await window.stepwell.call('tasks.count', {})).value < count);
}

/** Runs in the window, and gives the time from each answer to its next step. */
async function answerTasks() {
  const call = async (channel, input) => (await window.stepwell.call(channel, input)).value
  const times = []
  for (const { id, run } of (await call('tasks.list', {})).slice(0, 21)) {
    // A person sees a form, and takes a moment, before answering it.
    await call('tasks.get', { id })
    await new Promise((resolve) => setTimeout(resolve, 500))
    const askedAt = Date.now()
    const { outcome } = await call('tasks.answer', { id, answer: { action: 'approve', data: {} }, asStarted: false })
    if (outcome !== 'accepted') throw new Error(`The answer was ${outcome}.`)
    let started
    while (!started)
      started = JSON.parse(await call('runs.follow', { run, after: 0 })).events.find(({ path }) => path === 'next')
    times.push(started.at - askedAt)
  }
  return times
}

export async function waiting() {
  const [empty, full] = [newPlace(WORKFLOW), newPlace(WORKFLOW)]
  for (const [place, count] of [
    [empty, 0],
    [full, RUNS],
  ]) {
    fs.writeFileSync(path.join(place.home, 'settings.yaml'), 'appearance: {workflow_tasks: "off"}\n')
    await withApp(place, ({ page }) => page.evaluate(startRuns, { workspace: place.folder, count }))
  }

  const { startMs, moreMs, bytes, moreBytes } = await typical(5, async () => {
    const [none, many] = [await withApp(empty, atRest), await withApp(full, atRest)]
    return { ...none, moreMs: many.startMs - none.startMs, moreBytes: many.bytes - none.bytes }
  })
  const { cpu, frames, answers } = await withApp(full, async (opened) => {
    const { page } = opened
    const cpu = await idlePercent(opened)
    await tasksButton(page).click()
    const frames = await page.getByLabel('Waiting tasks').evaluate(scrollFrames)
    return { cpu, frames: frames.sort((a, b) => a - b), answers: await page.evaluate(answerTasks) }
  })

  const slowFrame = frames[Math.floor(frames.length * 0.95)]
  const slowAnswer = Math.max(...answers)
  const more = (value) => `${value < 0 ? '' : '+'}${figure(value)}`
  return table([
    [`With ${RUNS.toLocaleString('en')} waiting runs`, 'Measured', 'Target', ''],
    ['Start-up', `${more(moreMs)} ms on ${figure(startMs)}`, 'under 200 ms more', verdict(moreMs < 200)],
    [
      'Memory',
      `${more(moreBytes / MEGABYTE)} MB on ${figure(bytes / MEGABYTE)}`,
      'under 20 MB more',
      verdict(moreBytes < 20 * MEGABYTE),
    ],
    ['Idle CPU', `${figure(cpu)}%`, 'under 1%', verdict(cpu < 1)],
    [
      'Scrolling',
      `${figure(median(frames))} ms a frame; 95% within ${figure(slowFrame)} ms`,
      '95% within 50 ms',
      verdict(slowFrame <= 50),
    ],
    [
      'Answer',
      `${median(answers)} ms; the first ${answers[0]} ms, the slowest ${slowAnswer} ms`,
      'each within 100 ms',
      verdict(slowAnswer <= 100),
    ],
  ])
}
