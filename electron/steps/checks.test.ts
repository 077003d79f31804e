import { expect, test } from 'vitest'
import { WorkspaceCheck } from '../service/workflows/checking.ts'
import { addScript, addServer, chain } from './testing/spaces.ts'

// What the check says of these steps, given a real workspace.

function check(...steps) {
  const space = chain(steps, 'bypass', { email: { work: { host: 'mail.test' } } })
  addScript(space, 'job.sh', '')
  addServer(space, { command: 'kit' })
  space.write(
    'prices.ts',
    'export const gross = (net: number): { total: number; name: string } => ({ total: net, name: "" })',
  )
  return new WorkspaceCheck(space.folder).one({ name: 'flow' })
}

const gross = (given, name = 'gross') => ({ type: 'function', module: 'prices.ts', function: name, arguments: given })
const api = (settings) => ({ type: 'api_call', url: 'https://shop.test', ...settings })

test.each([
  [[gross({ net: 1 }, 'gros')], 'exports no function "gros"'],
  [[{ ...gross({}), module: 'gone.ts' }], 'no such file'],
  [[gross({})], 'needs the argument "net"'],
  [[gross({ net: 1, tax: 2 })], 'no parameter "tax"'],
  [[gross({ net: 'ten' })], 'needs a number'],
  [[gross({ net: 1 }), gross({ net: '{{ steps.a.data.name }}' })], 'needs a number'],
  [[gross({ net: 1 }), gross({ net: '{{ steps.a.data.totl }}' })], 'has no "totl"'],
  [[{ type: 'mcp_call', server: 'kat', tool: 'echo' }], 'no server "kat"'],
  [[{ type: 'script', skill: 'kat', script: 'job' }], 'no skill "kat"'],
  [[{ type: 'script', skill: 'kit', script: 'jab' }], 'no script "jab"'],
  [[{ type: 'script', skill: 'kit', script: 'job', args: ['{secrets:key}'] }], 'not filled in here'],
  [[api({ input: '{secrets:key}' })], 'not filled in here'],
  [[{ type: 'data', sql: 'select {{ input }}' }], 'put the template in "params"'],
  [[api({ url: 'shop.test' })], 'starts with https://'],
  [[api({ body: 'a' })], 'has no body'],
  [[api({ method: 'POST', body: 'a', json: {} })], 'not both'],
  [[{ type: 'email', to: 'ann', subject: 'Hi' }], 'needs mail addresses'],
])('%j is an error: %s', async (steps, words) => {
  expect((await check(...steps)).problems).toMatchObject([
    { severity: 'error', message: expect.stringContaining(words) },
  ])
})

test('a secret that is not set, or an account that is missing, is only a warning', async () => {
  const mail = { type: 'email', to: 'ann@shop.test', subject: 'Hi', account: 'home' }
  expect((await check(api({ auth: { type: 'bearer', token: '{secrets:gone}' } }), mail)).problems).toMatchObject([
    { severity: 'warning', step: 'a', message: expect.stringContaining('"gone" is not set') },
    { severity: 'warning', step: 'b', field: 'account' },
  ])
})

test.each([
  [api({ url: 'https://Shop.test:8443/{{ input }}' }), ['web(shop.test)']],
  [api({ url: 'https://shop.test{{ input }}' }), ['web']],
  [
    api({ auth: { type: 'oauth2', token_url: 'https://id.test/token', client_id: 'a', client_secret: '{{ input }}' } }),
    ['web(id.test)', 'web(shop.test)'],
  ],
  [{ type: 'a2a_call', url: 'https://agent.test' }, ['web(agent.test)']],
  [{ type: 'mcp_call', server: 'kit', tool: 'echo' }, ['mcp(kit:echo)']],
  [{ type: 'script', skill: 'kit', script: 'job.sh' }, ['script(kit/job)']],
  [
    { type: 'email', to: 'Ann <ann@shop.test>', cc: '{{ input }}', subject: 'Hi', attachments: ['./a.pdf'] },
    ['email', 'email(ann@shop.test)', 'read(a.pdf)'],
  ],
  [{ type: 'data', sql: 'delete from t', database: 'a.db', allow_writes: true }, ['read(a.db)', 'write(a.db)']],
  [{ type: 'list_files', path: 'in/*' }, ['read(in/*)']],
])('%j has the effects %j', async (step, expected) => {
  const { problems, effects } = await check(step)
  expect([problems, effects.toSorted()]).toEqual([[], expected])
})
