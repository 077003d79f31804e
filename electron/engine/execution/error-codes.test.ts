import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { Refusal, toFailure } from '#shared/errors.ts'
import { failedStepOf } from '#shared/run/failures.ts'
import { Mask } from '../../connectors/masking.ts'
import { TestWorkspace } from '../../testing/workspace.ts'

const rootOf = (space, run) => space.service.runs.read(run).run.root
const AGENT = 'type: agent, instructions: Go, tools: []'

test.each([
  ['model_not_set', AGENT, {}],
  ['provider_not_set', `${AGENT}, model: nobody/x`, { provider: 'nobody' }],
  ['secret_not_set', 'type: api_call, url: "http://127.0.0.1/?key={secrets:shop}"', { name: 'shop' }],
  ['web_refused', 'type: api_call, url: "http://127.0.0.1/"', { host: '127.0.0.1' }],
  ['mail_account_unusable', 'type: email, to: a@shop.test, subject: Hi', {}],
  ['permission_refused', 'type: save_file, path: out.txt, input: x', { effect: 'write(out.txt)' }],
  ['file_unusable', 'type: read_file, path: none.txt', { reason: 'there is no such file', systemCode: 'ENOENT' }],
])('a run ends with the code %s, its details and its step', async (code, step, details) => {
  const space = new TestWorkspace({ flow: `mode: dont-ask\nnodes: [{id: a, ${step}}]` })
  const rules = { allow: ['web', 'email'], ask: [], deny: [] }
  const receipt = await space.run('flow', { rules })
  expect(rootOf(space, receipt.run).outcome.cause).toEqual({ code, details, step: 'a' })
  expect(receipt.trouble).toMatchObject({ code, step: 'a' })
})

test.each([
  [401, 'key_refused', { provider: 'local' }],
  [404, 'model_not_found', { provider: 'local', model: 'local/test' }],
])('a provider’s status %d is %s, in a chat too', async (status, code, details) => {
  const space = new TestWorkspace()
  await space.model(() => ({ status }))
  const { chats } = space.service
  const { run } = await chats['chats.send']({ workspace: space.folder, chat: null, text: 'Hello', inputs: {} })
  await space.rest(run)
  expect((await chats['chats.transcript']({ run })).cause).toMatchObject({ code, details })
})

const NESTED = {
  flow: 'nodes: [{id: each, type: workflow, workflow: inner, for_each: "[1]", retry: {attempts: 2, delay: 1ms}}]',
  inner: 'nodes: [{id: read, type: read_file, path: none.txt}]',
}

test('a code comes up through a called workflow, a retry and an item, and is read after a restart', async () => {
  const space = new TestWorkspace(NESTED)
  const { run, error } = await space.run('flow')
  expect(error).toMatch(/^Step "each" failed: Item 1: \/inner ended as failed\. Step "read" failed: none\.txt cannot/)
  space.quit()
  const root = rootOf(space, run)
  expect(root.outcome.cause).toMatchObject({ code: 'file_unusable', step: 'each[0]/read' })
  expect(failedStepOf(root).path).toBe('each')
})

test('an error that was stored as bare text reads the same, and leads to its step', async () => {
  const space = new TestWorkspace(NESTED)
  const receipt = await space.run('flow')
  space.quit()
  new Sqlite(space.databaseFile).exec(`UPDATE events SET body = json_remove(body, '$.cause')`).close()
  const trouble = { code: 'other', step: null, title: null, reason: receipt.error }
  expect(space.service.runs.receipt(receipt.run)).toEqual({ ...receipt, trouble })
  const root = rootOf(space, receipt.run)
  expect([root.steps[0].failure.code, failedStepOf(root).path]).toEqual(['other', 'each'])
})

test('a failure that a later run reuses keeps its code', async () => {
  const flow = (last) => `
nodes: [{id: read, type: read_file, path: none.txt}, {id: last, type: set, value: "${last}"}]
edges: [{from: read, to: last, error: true}]`
  const space = new TestWorkspace({ flow: flow('{{ incoming.data.nope }}') })
  const { run } = await space.run('flow')
  space.workflow('flow', flow('mended'))
  const again = await space.rest((await space.service.debugging.prepare({ run, origin: 'command' })).start())
  expect(rootOf(space, again.run).steps[0]).toMatchObject({ standIn: 'reused', failure: { code: 'file_unusable' } })
})

test('a code comes back from a child process', async () => {
  const space = new TestWorkspace({ flow: 'nodes: [{id: a, type: data, database: data.db, sql: SELECT 1}]' })
  space.write('data.db', 'This is no database, though it is long enough to have the head of one.'.repeat(9))
  expect(rootOf(space, (await space.run('flow')).run).outcome.cause).toMatchObject({ code: 'file_unusable' })
})

test('a secret is hidden in the details as it is in the message', () => {
  const error = new Refusal('top-secret.test is denied.', { code: 'web_refused', details: { host: 'top-secret.test' } })
  expect(toFailure(new Mask(['top-secret']).error(error))).toEqual({
    code: 'web_refused',
    details: { host: '[secret].test' },
    message: '[secret].test is denied.',
  })
})

test.each(['a', 'b'])('of two recorded failures, a test ends with that of %s if it expects so', async (id) => {
  const space = new TestWorkspace({
    flow: 'nodes: [{id: a, type: workflow, workflow: inner}, {id: b, type: workflow, workflow: inner}]',
    inner: 'nodes: [{id: read, title: Read it, type: read_file, path: none.txt, for_each: "[1]"}]',
  })
  const error = `Step "${id}" failed: /inner ended as failed. Step "read" (Read it) failed: Item 1: Gone.`
  const steps = { 'a/read[0]': { error: 'Gone.' }, 'b/read[0]': { error: 'Gone.' } }
  space.write('.agents/workflows/tests/flow/t.yaml', JSON.stringify({ steps, expect: { status: 'failed', error } }))
  expect(await space.service.debugging.runTests(space.folder, 'flow')).toMatchObject([{ problems: [] }])
})

test('the check gives codes for what the window treats in a way of its own', async () => {
  const space = new TestWorkspace({
    blank: 'nodes: []',
    flow: `nodes:
  - {id: a, type: read_file}
  - {id: b, type: api_call, url: "https://shop.test/{secrets:shop}"}
  - {id: c, type: api_call, url: "https://shop.test/", auth: {type: bearer}}
  - {id: d, type: api_call, url: "https://shop.test/", auth: {type: bearer, token: [1]}}`,
  })
  const listed = await space.service.workflows.list(space.folder)
  expect(listed.map(({ problems }) => problems.map(({ cause }) => cause?.code))).toEqual([
    ['no_steps'],
    ['value_missing', 'secret_not_set', 'value_missing', undefined],
  ])
})
