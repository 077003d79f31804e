import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { COMMAND, launch, newPlace, succeed } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const FILES = 500
const A_FEW = 4
const LONGEST_MS = 180_000
/** Longer than a file takes to count as written, so that a second run of any would have begun. */
const AFTERWARDS_MS = 5000
const WORKFLOW = {
  nodes: [
    { id: 'read', type: 'read_file', path: '{{ input }}' },
    { id: 'save', type: 'save_file', path: '{{ input }}.out.txt' },
  ],
  edges: [{ from: 'read', to: 'save' }],
}
const WORKER = '---\nworkflow: flow\nwatch: inbox/*.txt\npermissions: ["write(inbox/**)"]\n---\n'

/** @param {{ started: string, ended: string }[]} runs */
function mostAtOnce(runs) {
  return Math.max(
    ...runs.map((run) => runs.filter(({ started, ended }) => started <= run.started && run.started < ended).length),
  )
}

/** @param {number} servers */
async function drop(servers) {
  const place = newPlace(WORKFLOW)
  const [inbox, worker] = ['inbox', '.agents/workers/inbox'].map((folder) => path.join(place.folder, folder))
  for (const folder of [inbox, worker]) fs.mkdirSync(folder, { recursive: true })
  fs.writeFileSync(path.join(worker, 'WORKER.md'), WORKER)
  await succeed([...COMMAND, 'worker', 'on', 'inbox'], place)
  const serving = Array.from({ length: servers }, () => launch([...COMMAND, 'serve'], place))
  await Promise.all(serving.map(({ child }) => new Promise((resolve) => child.stderr.once('data', resolve))))

  const dropped = Date.now()
  for (let index = 0; index < FILES; index++) fs.writeFileSync(path.join(inbox, `${index}.txt`), `File ${index}`)
  while (fs.readdirSync(inbox).length < 2 * FILES && Date.now() - dropped < LONGEST_MS) await sleep(250)
  await sleep(AFTERWARDS_MS)
  for (const { child } of serving) child.kill('SIGTERM')
  await Promise.all(serving.map(({ ended }) => ended))

  const runs = JSON.parse((await succeed([...COMMAND, 'runs', '--json'], place)).stdout)
  const done = runs.filter(
    ({ status, input, output }) => status === 'done' && output === `File ${path.parse(input).name}`,
  )
  const [files, most] = [new Set(done.map(({ input }) => input)).size, mostAtOnce(done)]
  const seconds = (Math.max(...done.map(({ ended }) => Date.parse(ended))) - dropped) / 1000
  return [
    servers === 1 ? 'One `serve`' : 'Two at once',
    `${runs.length} runs, of which ${files} files are done; at most ${most} at a time; ${figure(seconds)} s`,
    `exactly ${FILES}, a few at a time`,
    verdict(runs.length === FILES && files === FILES && most <= A_FEW),
  ]
}

export async function workers() {
  return table([[`${FILES} files dropped at once`, 'Measured', 'Target', ''], await drop(1), await drop(2)])
}
