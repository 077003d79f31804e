import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { ROOT } from '../support/app.ts'
import { expect, test } from '../support/cluster.ts'

test.skip(!process.env.UPDATE_HISTORIES, 'It stores the histories that histories.test.ts replays.')

test('a run, a register and a worker leave their histories', async ({ cluster }) => {
  const nodes = [
    { id: 'keep', type: 'remember', name: 'n', value: 1 },
    { id: 'again', type: 'remember', name: 'n', value: 2 },
    { id: 'ask', type: 'human_task' },
    { id: 'nap', type: 'timer', wait: '1s' },
    { id: 'last', type: 'human_task' },
  ]
  cluster.writeFlow('f', nodes)
  cluster.write('.agents/workers/job/WORKER.md', '---\nworkflow: f\non: cluster\nschedule: "0 3 1 2 *"\n---\n')
  const laptop = cluster.machine()
  await cluster.runner(undefined, '--name', 'runner')
  await laptop.command('worker', 'on', 'job')
  const { run, tasks } = await laptop.json('run', 'f', '--cluster')
  await laptop.json('answer', tasks[0].id, 'approve')
  expect((await laptop.json('stop', run)).status).toBe('stopped')

  const query = `TaskQueue = '${cluster.queue}' AND WorkflowType = 'stepwellRegister'`
  const historyOf = (id) => cluster.temporal.run('workflow', 'show', '-w', id, '-o', 'json')
  const registers = JSON.parse(cluster.temporal.run('workflow', 'list', '--query', query, '-o', 'json'))
  const histories = {
    run: historyOf(run),
    register: registers
      .map(({ execution }) => historyOf(execution.workflowId))
      .find((history) => history.includes('swap')),
    worker: historyOf(`${cluster.queue}/worker/job`),
  }
  const { version } = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'))
  const folder = path.join(ROOT, 'electron/engine/cluster/fixtures')
  fs.mkdirSync(folder, { recursive: true })
  for (const [name, history] of Object.entries(histories)) {
    const plain = JSON.stringify(JSON.parse(history.replaceAll(`@${os.hostname()}`, '@client')))
    fs.writeFileSync(path.join(folder, `${version}-${name}.json`), `${plain}\n`)
  }
})
