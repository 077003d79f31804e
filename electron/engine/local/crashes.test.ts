import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { chain } from '../../steps/testing/spaces.ts'
import { NEVER } from '../../testing/model.ts'
import { CRASHES_TO_FAIL, CRASHES_TO_HOLD } from './crashes.ts'

const think = (instructions) => ({ type: 'agent', instructions })

async function hanging() {
  const space = chain([think('one'), think('two')])
  const model = await space.model(() => NEVER)
  const run = await space.start('flow')
  await expect.poll(() => model.requests).toHaveLength(1)
  space.quit()

  /** Leaves the run as a process does that is killed, when `earlier` have been before it. */
  function crashAfter(earlier) {
    space.quit()
    const database = new Sqlite(space.databaseFile)
    database.prepare(`UPDATE runs SET owner = 'gone', crashes = coalesce(?, crashes)`).run(earlier)
    database.close()
  }
  async function isAsked(line) {
    model.requests.length = 0
    space.service.runs.goOn(run)
    await expect.poll(() => model.requests.at(-1)?.line).toBe(line)
  }
  return { space, model, run, crashAfter, isAsked }
}

test('a run whose process dies at every take-up is held, and goes on when asked to', async () => {
  const { space, model, run } = await hanging()
  for (let crashes = 0; crashes < CRASHES_TO_HOLD; crashes += 1) {
    const { child, ended } = space.spawn('resume', run)
    model.script = () => child.kill('SIGKILL') && NEVER
    expect((await ended).code).toBe(null)
  }
  model.script = ({ line }) => line
  const { status, tasks } = await space.rest(run)
  expect([status, tasks]).toMatchObject([
    'waiting',
    [{ kind: 'interrupted', note: expect.stringContaining('4 times') }],
  ])

  space.quit()
  expect((await space.rest(run)).tasks).toEqual(tasks)
  expect(await space.answer(tasks[0], 'retry')).toMatchObject({ status: 'done', output: 'two' })
  expect(space.service.runs.read(run).run.asStarted).toBe(false)
})

test('a held run can be stopped', async () => {
  const { space, run, crashAfter } = await hanging()
  crashAfter(CRASHES_TO_HOLD - 1)
  expect((await space.answer((await space.rest(run)).tasks[0], 'stop')).status).toBe('stopped')
})

test('quitting does not count, and progress starts the count again', async () => {
  const { space, model, crashAfter, isAsked } = await hanging()
  crashAfter(CRASHES_TO_HOLD - 2)
  await isAsked('one')
  space.quit()
  model.script = ({ line }) => (line === 'one' ? line : NEVER)
  await isAsked('two')
  crashAfter(null)
  await isAsked('two')
})

test('one that cannot even be held fails, and says why', async () => {
  const { space, run, crashAfter } = await hanging()
  crashAfter(CRASHES_TO_FAIL - 1)
  space.service.runs.goOn(run)
  expect(space.service.runs.heads(space.folder)).toMatchObject([
    { status: 'failed', error: expect.stringContaining('7 times') },
  ])
})
