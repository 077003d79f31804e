import { expect, test, vi } from 'vitest'
import { isCurl } from '#shared/curl/shell.ts'
import { stepOfCurl } from '#shared/curl/step.ts'
import { secretVariable } from '#shared/secrets.ts'
import { type Seen, startServer } from '../connectors/http/testing/servers.ts'
import { TestWorkspace } from '../testing/workspace.ts'

const raw = String.raw
const FORM = 'application/x-www-form-urlencoded'
const basic = (login: string): string => `Basic ${btoa(login)}`

/** Each with what its server must get. Every credential has `s3cr` in it. */
const COMMANDS: [string, Partial<Seen>][] = [
  [
    raw`curl 'URL/a?ids\[\]=1&api_key=s3cr%2Bt' \
  -H 'accept: */*' \
  -H 'authorization: Bearer s3cret' \
  -b 'sid=s3cret1; theme=dark' \
  -H 'content-type: application/json' \
  --data-raw $'{"note":"it\'s {{ 1 + 1 }} {secrets:other}","user":{"password":"s3cr\\"t"},"max_tokens":5}'`,
    {
      method: 'POST',
      url: '/a?ids[]=1&api_key=s3cr%2Bt',
      headers: {
        authorization: 'Bearer s3cret',
        cookie: 'sid=s3cret1; theme=dark',
        'content-type': 'application/json',
      },
      body: raw`{"note":"it's {{ 1 + 1 }} {secrets:other}","user":{"password":"s3cr\"t"},"max_tokens":5}`,
    },
  ],
  [
    'curl ^"URL/a?q=caf^%^C3^%^A9^&n=1^" ^\r\n  -H ^"X-Api-Key: s3cret^" ^\r\n  -H ^"content-type: application/json^" ^\r\n  --data-raw ^"^{^\\^"a^\\^":^\\^"b c^\\^"^}^"',
    { url: '/a?q=caf%C3%A9&n=1', headers: { 'x-api-key': 's3cret' }, body: '{"a":"b c"}' },
  ],
  [
    raw`curl URL/v1/charges -u sk_s3cret: -d amount=2000 -d "to[]"=a -d "to[]"=b --data-urlencode "memo=5 \$ & more"`,
    {
      headers: { authorization: basic('sk_s3cret:'), 'content-type': FORM },
      body: 'amount=2000&to%5B%5D=a&to%5B%5D=b&memo=5+%24+%26+more',
    },
  ],
  [
    'curl -sSG URL/find?x=1 --data-urlencode "q=a/b" -d key=s3cret --url-query page_token=7',
    { method: 'GET', url: '/find?x=1&page_token=7&q=a%2Fb&key=s3cret', body: '' },
  ],
  [
    `curl -XPUT --json '{"id":12345678901234567890,' --json '"token":"s3cret"}' URL`,
    { method: 'PUT', headers: { accept: 'application/json' }, body: '{"id":12345678901234567890,"token":"s3cret"}' },
  ],
  [`curl URL -d '{"a": 1}'`, { headers: { 'content-type': FORM }, body: '{"a": 1}' }],
  [
    'curl -X POST URL -H "Authorization: Token s3cret" -A me',
    { headers: { authorization: 'Token s3cret', 'user-agent': 'me' }, body: '' },
  ],
  [
    '# Sign in\nexport PASS=s3cret\ncurl URL -u "ann:$PASS" -H "Content-Type: text/xml" --data-binary @- <<EOF\n<a><password>$PASS</password></a>\nEOF',
    { headers: { authorization: basic('ann:s3cret') }, body: '<a><password>s3cret</password></a>' },
  ],
  [
    'export RATES_KEY=s3cret\ncurl URL/v6/$RATES_KEY/latest -H "X-Odd: $RATES_KEY" -H "X-Shop: s3cr9f2c41d07be6a5"',
    { url: '/v6/s3cret/latest', headers: { 'x-odd': 's3cret', 'x-shop': 's3cr9f2c41d07be6a5' } },
  ],
  [`curl URL --data-binary 'one \\\ntwo $HOME' -H 'Content-Type: text/plain' | cat`, { body: 'one \\\ntwo $HOME' }],
]

test.each(COMMANDS)('the step sends what this sends, and holds no credential: %s', async (command, expected) => {
  const server = await startServer((_, response) => response.end('ok'))
  const { settings, secrets } = stepOfCurl(command.replace('URL', server.url), [])
  expect(isCurl(command)).toBe(true)
  expect(JSON.stringify(settings)).not.toContain('s3cr')
  const space = new TestWorkspace({ f: { nodes: [{ id: 'api', type: 'api_call', ...settings }] } })
  space.settings({ web: { allow_private: true }, permissions: { allow: ['web'] } })
  for (const { name, value } of secrets) vi.stubEnv(secretVariable(name), value)
  expect(await space.run('f', { input: 'not for sending' })).toMatchObject({ status: 'done', error: null })
  expect(server.requests).toMatchObject([expected])
})

test('variables and files become secrets and inputs, and a placeholder has no value', () => {
  const command = `$ curl "$BASE_URL/items/\${ITEM}" -H "Authorization: Bearer $TOKEN" -H 'X-Key: <your key>' -F scan=@a.pdf -F 'n="1;2"'`
  expect(stepOfCurl(command, [])).toEqual({
    settings: {
      method: 'POST',
      url: '{{ inputs.base_url }}/items/{{ inputs.item }}',
      headers: [{ name: 'X-Key', value: '{secrets:api_key}' }],
      form: { scan: '{{ inputs.scan }}', n: '1;2' },
      auth: { type: 'bearer', token: '{secrets:token}' },
    },
    secrets: [
      { name: 'token', value: '' },
      { name: 'api_key', value: '' },
    ],
    inputs: [{ name: 'scan', type: 'file' }, { name: 'base_url' }, { name: 'item' }],
    notes: [expect.stringContaining('a.pdf')],
  })
  expect(stepOfCurl('curl https://a.example -H "X-Token: %SHOP_TOKEN%"', []).settings.headers).toEqual([
    { name: 'X-Token', value: '{secrets:shop_token}' },
  ])
})

test.each([
  'curl https://ann:s3cret@shop.example',
  'curl https://hooks.slack.com/services/T1/B2/s3cret',
  'curl https://shop.example -u s3cret:X',
  'curl https://shop.example --oauth2-bearer s3cret',
  'curl https://shop.example -e "https://a.example/?access_token=s3cret"',
  'curl https://shop.example -b "a=$A; b=s3cret"',
  'curl https://shop.example -F clientSecret=s3cret',
  'curl https://shop.example -d "name=%E9&password=s3cret"',
  `curl https://shop.example -H 'X-Other: ghp_s3cret${'a'.repeat(20)}'`,
  'curl https://shop.example?code=s3cret9f2c41d07be6a5',
  'curl https://shop.example -d hapi=s3cret9f2c41d07be6a5',
  `curl https://shop.example --json '{"login": {"key": "s3cret9f2c41d07be6a5"}}'`,
])('the credential is taken out of %s', (command) => {
  const { settings, secrets } = stepOfCurl(command, [])
  expect(JSON.stringify(settings)).not.toContain('s3cr')
  expect(secrets.map(({ value }) => value).join()).toContain('s3cret')
})

test('ids, dates and names are no credentials', () => {
  const body =
    '{"orderId":"9f2c41d07be6a5c3d1","since":"2027-01-31T08:30:00Z","model":"a1-b2-c3-instruct","to":"quarterly-report-2027"}'
  expect(stepOfCurl(`curl https://shop.example?page_token=9f2c41d07be6a5c3d1 --json '${body}'`, []).secrets).toEqual([])
})

test('a secret that there is already is never replaced', () => {
  expect(stepOfCurl('curl https://api.shop.example -H "Authorization: Bearer new"', ['shop_token']).secrets).toEqual([
    { name: 'shop_token_2', value: 'new' },
  ])
})

test('what the step cannot do is named, and its value is not taken for the address', () => {
  const command =
    'curl -kx http://proxy.example --cert me.pem -b jar.txt --digest -u a:b --new https://shop.example -m 5 > out'
  const { settings, notes } = stepOfCurl(command, [])
  expect(settings).toEqual({ url: 'https://shop.example', timeout: '5s' })
  for (const option of ['-k', '-x', '--cert', '-b', '--digest', '-u', '--new', 'redirection'])
    expect(notes.join(' ')).toContain(`${option} `)
})

test.each([
  ["curl 'https://shop.example", 'never closed'],
  ['curl -s', 'no address'],
  ['curl https://shop.example -H', 'needs a value'],
  ['curl ftp://shop.example', 'only https://'],
  ['curl -X PROPFIND https://shop.example', 'PROPFIND'],
])('%s is refused', (command, message) => {
  expect(() => stepOfCurl(command, [])).toThrow(message)
})

test('steps that mention curl are no command', () => {
  expect(isCurl('nodes:\n  - id: a\n    prompt: |\n      curl https://shop.example')).toBe(false)
  expect(isCurl('https://shop.example/?q=1 curl x')).toBe(false)
})
