import { afterEach, expect, test, vi } from 'vitest'
import { startServer } from '../connectors/http/testing/servers.ts'
import { chain } from './testing/spaces.ts'

afterEach(() => vi.unstubAllEnvs())

const TEXT = 'R&D + 5% <"é\'s">\\\n]]>'
const SECRET = 'ab+cd&ef="gh'
const FORM = 'application/x-www-form-urlencoded'

async function sent(body: string, type?: string, input = TEXT) {
  vi.stubEnv('STEPWELL_SECRET_PW', SECRET)
  const site = await startServer((_, response) => response.end())
  const headers = type && { 'Content-Type': type }
  const { error } = await chain([{ type: 'api_call', method: 'POST', url: site.url, headers, body }]).run('flow', {
    input,
  })
  return { error, ...site.requests[0] }
}

test.each([FORM, `${FORM}; charset=utf-8`, `{{ "${FORM}" }}`])(
  'a form of the type %s keeps its fields',
  async (type) => {
    const { body } = await sent('pw={secrets:pw}&team={{ input }}&as=a+b\n', type)
    expect(Object.fromEntries(new URLSearchParams(body))).toEqual({ pw: SECRET, team: TEXT, as: 'a b' })
  },
)

test.each([undefined, 'application/json', 'text/plain'])(
  'JSON written as text, of the type %s, stays JSON',
  async (type) => {
    const written = '{"say": "\\"Hi\\" {{ input }}", "pw": "{secrets:pw}", "n": {{ "5" }}, "all": {{ [1, input] }}}'
    const { body, headers } = await sent(written, type)
    expect(JSON.parse(body)).toEqual({ say: `"Hi" ${TEXT}`, pw: SECRET, n: 5, all: [1, TEXT] })
    expect(headers['content-type']).toBe(type ?? 'application/json')
  },
)

test('text with no quotes around it cannot add keys to JSON', async () => {
  expect(await sent('{"n": {{ input }}}', undefined, '1, "paid": true')).toEqual({
    error: expect.stringContaining('Put quotes around it'),
  })
})

test('a form that one template gives is sent as it is, with no line end in its last field', async () => {
  expect((await sent('{{ input }}\n', FORM, 'a=1&b=2')).body).toBe('a=1&b=2')
})

test('XML keeps its elements', async () => {
  expect((await sent('<a pw="{secrets:pw}"><![CDATA[{{ input }}]]>{{ input }}</a>', 'text/xml')).body).toBe(
    '<a pw="ab+cd&amp;ef=&quot;gh"><![CDATA[R&D + 5% <"é\'s">\\\n]]]]><![CDATA[>]]>R&amp;D + 5% &lt;&quot;é&#39;s&quot;&gt;\\\n]]&gt;</a>',
  )
})

test.each([
  ['{{ input }}', FORM, TEXT],
  ['{{ input }}', 'application/json', TEXT],
  ['{secrets:pw}', FORM, SECRET],
  ['[{{ "note" }}] {{ input }}', undefined, `[note] ${TEXT}`],
])('%s of the type %s is sent as it is', async (written, type, body) => {
  expect((await sent(written, type)).body).toBe(body)
})

test.each(['127.0.0.1', 'localhost'])(
  'a form that a 308 sends on to another origin at %s is still a form',
  async (host) => {
    const other = await startServer((_, response) => response.end())
    const site = await startServer((_, response) =>
      response.writeHead(308, { location: `http://${host}:${other.port}` }).end(),
    )
    const headers = { 'Content-Type': FORM, 'X-Key': 'private' }
    await chain([{ type: 'api_call', method: 'POST', url: site.url, headers, body: 'a=1' }]).run('flow')
    expect(other.requests).toMatchObject([{ body: 'a=1', headers: { 'content-type': FORM } }])
    expect(other.requests[0].headers).not.toHaveProperty('x-key')
  },
)
