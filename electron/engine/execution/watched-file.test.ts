import { expect, test } from 'vitest'
import { startMailServer } from '../../connectors/mail/testing/server.ts'
import { settle, watching } from '../../service/triggers/testing/watching.ts'

const FILE = 'inbox/a.txt'
const ASK = { type: 'human_task' }
const READ = { type: 'read_file', path: '{{ input }}' }
const script = (name, input) => ({ type: 'script', skill: 'desk', script: name, input })

async function landed(...steps) {
  const nodes = steps.map((step, index) => ({ id: `s${index}`, ...step }))
  const space = watching({ nodes, edges: nodes.slice(1).map(({ id }, index) => ({ from: `s${index}`, to: id })) })
  space.write('.agents/skills/desk/SKILL.md', 'Tidies.')
  space.write('.agents/skills/desk/scripts/tidy.sh', 'printf " tidy" >> "$1"')
  space.write('.agents/skills/desk/scripts/greet.sh', 'echo hello')
  const { account } = await startMailServer()
  space.settings({ email: { work: account } })
  await space.enable('watch: inbox/*\npermissions: [script, write, email]')
  space.write(FILE, 'first')
  await settle(space)
  return space
}

const approve = (space) => space.answer(space.service.tasks.inWorkspace(space.folder)[0], 'approve')

test.each([
  ['reads', READ],
  ['attaches', { type: 'email', to: 'ann@example.com', subject: 'Yours', attachments: ['{{ input }}'] }],
  ['adds to', { type: 'save_file', path: '{{ input }}', append: true, input: 'seen' }],
  ['queries', { type: 'data', database: '{{ input }}', sql: 'select 1' }],
  ['hands a script', script('tidy', '{{ input }}')],
])('a step that %s the file fails once that has changed, and the new content gets its own run', async (_, step) => {
  const space = await landed(ASK, step)
  space.write(FILE, 'second')
  expect(await approve(space)).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('inbox/a.txt has changed since it started this run'),
  })
  await settle(space)
  expect([space.runs.map(({ status }) => status), space.read(FILE)]).toEqual([['failed', 'waiting'], 'second'])
})

test('the same bytes written again fail nothing', async () => {
  const space = await landed(ASK, READ)
  space.write(FILE, 'first')
  expect(await approve(space)).toMatchObject({ status: 'done', output: 'first' })
})

test('a run reads what it has itself made of its file, after a restart too', async () => {
  const space = await landed(script('tidy', '{{ input }}'), ASK, READ)
  space.quit()
  expect(await approve(space)).toMatchObject({ status: 'done', output: 'first tidy' })
})

test('a change after the file was read fails no script that is not given it, and is not taken for the script’s', async () => {
  const space = await landed(READ, ASK, script('greet', 'Ann'))
  space.write(FILE, 'second')
  expect((await approve(space)).status).toBe('done')
  await settle(space)
  expect(space.runs.map(({ status }) => status)).toEqual(['done', 'waiting'])
})

const goOn = async (space, run) =>
  space.rest((await space.service.debugging.prepare({ run, origin: 'command' })).start())

test('going on does not handle new content beside its own run, but does once the worker is off', async () => {
  const space = await landed(ASK, READ)
  space.write(FILE, 'second')
  const { run } = await approve(space)
  expect((await goOn(space, run)).error).toContain('has changed since it started this run')
  space.service.triggers.switchOff(space.folder, 'job')
  expect((await goOn(space, run)).output).toBe('second')
})

test('what a rerun writes to the watched folder is the worker’s own, and starts nothing', async () => {
  const needs = { type: 'read_file', path: 'needed.txt' }
  const space = await landed(needs, script('tidy', '{{ input }}'), READ, { type: 'save_file', path: 'inbox/out.txt' })
  space.write('needed.txt', '')
  expect((await goOn(space, space.runs[0].run)).output).toBe('first tidy')
  await settle(space)
  expect(space.runs.map(({ status }) => status)).toEqual(['failed', 'done'])
})
