import { afterEach, expect, test, vi } from 'vitest'
import { stepDefinitions } from '#shared/steps/registry.ts'
import { startMailServer } from '../../connectors/mail/testing/server.ts'
import { addScript, chain } from '../../steps/testing/spaces.ts'
import { TestWorkspace } from '../../testing/workspace.ts'
import { fillStep } from './filling.ts'

afterEach(() => void vi.unstubAllEnvs())

const NULL = '{{ null }}'
const SCOPE = { input: '', inputs: {}, run: {}, steps: { get: () => undefined, names: () => [] } }
const filled = (type, settings, rest) => fillStep({ id: 'a', type, settings, ...rest }, SCOPE, {})

test.each([
  ['{{ input }}\n', 'a\na\n'],
  ['{{ size(input) }}\n', '1\n1\n'],
  ['{{ [input] }}\n', '["a"]\n["a"]\n'],
])('%j keeps its line end, as an input and as a value', async (text, log) => {
  const save = { type: 'save_file', path: 'log.txt', append: true }
  const space = chain([{ type: 'set', value: text }, save, { ...save, input: text }])
  await space.run('flow', { input: 'a' })
  expect(space.read('log.txt')).toBe(log)
})

test('a YAML block that holds one template gives its list, record or number', async () => {
  const space = new TestWorkspace({
    flow: `nodes:
  - id: list
    type: set
    value: |
      {{ [1, 2].map(n,
        {"n": n}) }}
  - id: record
    type: set
    value:
      rows: >
        {{ incoming.data }}
      count: |
        {{ size(incoming.data) }}
edges: [{from: list, to: record}]`,
  })
  expect((await space.run('flow')).data).toEqual({ rows: [{ n: 1 }, { n: 2 }], count: 2 })
})

const templated = Object.entries(stepDefinitions).flatMap(([type, { settings }]) =>
  Object.entries(settings).flatMap(([key, { evaluation, control, perItem, refusesNull, required = refusesNull }]) => {
    const written = { lines: [NULL], pairs: [{ name: NULL, value: 'a' }] }[control] ?? NULL
    const isFilledFirst = evaluation && evaluation !== 'expression' && !perItem
    const keepsNull = control === 'value' && required && !refusesNull
    return isFilledFirst && !keepsNull ? [{ type, key, written, required }] : []
  }),
)

test.each(templated.filter(({ required }) => !required))(
  'null leaves $key of $type out',
  async ({ type, key, written }) => {
    expect(await filled(type, { [key]: written })).toEqual({ settings: {} })
  },
)

test.each(templated.filter(({ required }) => required))('null is no $key of $type', async ({ type, key, written }) => {
  await expect(filled(type, { [key]: written })).rejects.toThrow(`"${key}" needs a value, but its template gave null.`)
})

test('a null never has the step’s whole input saved or sent in its place', async () => {
  await expect(filled('email', { body: NULL })).rejects.toThrow('"body" needs a value')
  await expect(filled('api_call', { json: NULL })).rejects.toThrow('"json" needs a value')
  await expect(filled('save_file', {}, { input: NULL })).rejects.toThrow('"input" needs a value')
  expect(await filled('agent', {}, { input: NULL })).toEqual({ settings: {} })
})

test('in data null is a value', async () => {
  for (const type of ['set', 'remember'])
    expect((await filled(type, { value: NULL })).settings).toEqual({ value: null })
  expect((await filled('api_call', { json: { a: NULL, b: [NULL] } })).settings).toEqual({
    json: { a: null, b: [null] },
  })
})

test('the parts of a sign-in are left out or refused alike, and secrets keep their places', async () => {
  const headers = [
    { name: NULL, value: 'a' },
    { name: 'b', value: '{secrets:key}' },
  ]
  expect(await filled('api_call', { headers, auth: { type: 'basic', username: 'ann', password: NULL } })).toEqual({
    settings: { headers: headers.slice(1), auth: { type: 'basic', username: 'ann' } },
    secrets: [{ path: ['headers', 0, 'value'], at: 0, key: 'key' }],
  })
  await expect(filled('api_call', { auth: { type: 'bearer', token: NULL } })).rejects.toThrow(
    '"auth.token" needs a value',
  )
})

test('a mail goes to the recipients that are not null', async () => {
  const server = await startMailServer({})
  const mail = { type: 'email', to: [NULL, 'ann@shop.test'], cc: NULL, subject: 'Hi', attachments: NULL }
  vi.stubEnv('STEPWELL_SECRET_SMTP', 'mail-password')
  const space = chain([mail], 'bypass', { email: { work: { ...server.account, password: '{secrets:smtp}' } } })
  await space.run('flow', { input: 'Hello' })
  expect(server.mails).toEqual([{ to: ['ann@shop.test'], source: expect.stringContaining('Hello') }])
})

test('a null does not move a script’s later arguments', async () => {
  const space = chain([{ type: 'script', skill: 'kit', script: 'say', args: [NULL, 'a'] }])
  addScript(space, 'say.js', 'console.log(process.argv.slice(2).join())')
  expect((await space.run('flow', { input: 'b' })).error).toContain('"args" needs a value')
})

test('a write to a database that is null fails', async () => {
  const space = chain([{ type: 'data', sql: 'create table t (a)', database: NULL, allow_writes: true }])
  expect((await space.run('flow')).error).toContain('no file to write to')
})

test('a result keeps its line end in its text, and its type in its data', async () => {
  const space = new TestWorkspace({ flow: { result: '{{ [1] }}\n', nodes: [{ id: 'a', type: 'set', value: 1 }] } })
  expect(await space.run('flow')).toMatchObject({ output: '[1]\n', data: [1] })
})
