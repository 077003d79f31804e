import path from 'node:path'
import { startAgent } from '../../../electron/connectors/a2a/testing/agent.ts'
import { startServer } from '../../../electron/connectors/http/testing/servers.ts'
import { startMailServer } from '../../../electron/connectors/mail/testing/server.ts'
import { APP_ROOT } from '../../../electron/workspace/home.ts'
import { expect, test } from '../../testing/app.ts'

const EVERYTHING = path.join(APP_ROOT, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js')

async function answer(app, title, action) {
  await app.runPanel.locator('.notice').filter({ hasText: title }).getByRole('button', { name: 'Answer' }).click()
  await app.button(action).click()
  await expect(app.dialog).toBeHidden()
}

const latestRun = async (app) => (await app.json('runs'))[0]

test('an API call is set up in the inspector, with a secret that is sent and never shown', async ({ app }) => {
  const shop = await startServer((request, response) => response.end(JSON.stringify(request)))
  app.workflow('f', 'nodes: []\n')
  const page = await app.open('f')
  await expect(page.getByText('Add the first step')).toBeVisible()
  await expect(page.getByText(/1 problem|no steps yet/)).toHaveCount(0)
  await app.addStep('Call an API', 'api')
  await app.field('Method').selectOption('POST')
  await app.field('Address').fill(`${shop.url}/orders/{{ input }}`)
  await app.button('Add to Query').click()
  await app.field('Query 1: name').fill('note')
  await app.field('Query 1: value').fill('{{ input }}')
  await app.field('JSON body: edit as').getByRole('radio', { name: 'JSON' }).click()
  await app.field('JSON body').fill('{"count": "{{ 1 + 1 }}",')
  await expect(app.field('JSON body')).toHaveAccessibleDescription(/not valid JSON yet/)
  await app.field('JSON body').fill('{"count": "{{ 1 + 1 }}"}')
  await app.field('Sign in with').selectOption('A bearer token')
  await expect(app.field('Token')).toHaveAccessibleDescription(/Fill this in/)
  await app.field('Token').fill('{secrets:shop_token}')
  await app.button('Set the secret shop_token').click()
  await expect(app.dialog.getByLabel('Value')).toBeFocused()
  await page.keyboard.type('token-for-the-shop')
  await app.dialog.getByRole('button', { name: 'Save' }).click()
  await expect(app.button('Set the secret shop_token')).toBeHidden()

  await app.pressRun('a/b')
  await expect(app.runPanel.getByRole('alert')).toContainText('“Private addresses too” in Settings')
  await app.runPanel.getByRole('button', { name: 'Open Settings' }).click()
  await expect(page.getByRole('region', { name: 'Web', exact: true })).toBeVisible()
  await page.getByRole('switch', { name: 'Private addresses too' }).click()
  await expect(page.getByRole('switch', { name: 'Private addresses too' })).toBeChecked()
  await app.button('Studio').click()
  await app.pressRun('a/b')
  await answer(app, 'Connect to 127.0.0.1?', 'Approve')
  await expect(app.runStatus).toHaveText('Done')
  expect(shop.requests).toMatchObject([
    {
      method: 'POST',
      url: '/orders/a%2Fb?note=a%2Fb',
      body: '{"count":2}',
      headers: { authorization: 'Bearer token-for-the-shop' },
    },
  ])
  expect((await latestRun(app)).data.body.headers.authorization).toBe('Bearer [secret]')

  await app.button('All workflows').click()
  await app.button('Secrets').click()
  await expect(page.getByRole('listitem')).toContainText('shop_tokenFor this workspace')
})

test('a way of paging begins with the usual names', async ({ app }) => {
  app.workflow('f', { nodes: [{ id: 'api', type: 'api_call', url: 'https://shop.example/orders' }] })
  await app.open('f')
  await app.card('api').click()
  await app.field('Pages').selectOption('All, by page number')
  await expect(app.field('Name in the query')).toHaveValue('page')
  await app.field('Pages').selectOption('All, by a cursor in the reply')
  await expect(app.field('Key of the next cursor')).toHaveValue('next_cursor')
})

test('an MCP server is added and tested in Studio, and its tool gets a form from its schema', async ({ app }) => {
  app.workflow('f', 'nodes: []\n')
  const page = await app.open('f')
  await app.addStep('Call an MCP tool', 'tool')
  await app.button('Add a server').click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('MCP servers')
  await app.button('Add a server').click()
  await page.getByLabel('Name', { exact: true }).fill('everything')
  await page.getByLabel('Program', { exact: true }).fill('node')
  await page.getByLabel('Arguments').fill(`${EVERYTHING}\nstdio`)
  await app.button('Save').click()
  await app.button('Start and test').click()
  await expect(page.getByRole('region', { name: 'everything' })).toContainText('get-sum')

  await app.button('Back to f').click()
  await app.field('Server').selectOption('everything')
  await app.field('Tool').selectOption('get-sum')
  await app.field('a').fill('2')
  await app.field('b').fill('{{ size(input) }}')
  await app.pressRun('tea')
  await answer(app, 'Call everything:get-sum?', 'Approve')
  await expect(app.runStatus).toHaveText('Done')
  expect((await latestRun(app)).output).toBe('The sum of 2 and 3 is 5.')
})

test('files, SQL and a function are set up in the inspector, and rows are added to a CSV file', async ({ app }) => {
  app.write('in/may.csv', 'Orders in May\r\n\r\nCode;Total\r\n007;1,5\r\n007;2\r\n')
  app.write(
    'tax.ts',
    'export function withTax(net: number, rate = 0.5): { gross: number } { return { gross: net * (1 + rate) } }',
  )
  app.write('out.csv', 'gross\n1\n')
  app.workflow('f', 'mode: accept-edits\nnodes: []\n')
  await app.open('f')
  await app.addStep('List files', 'files')
  await app.field('Glob').fill('in/*.csv')
  await app.addStep('Read a file', 'read')
  await app.field('File').fill('{{ incoming.data[0] }}')
  await app.button('Add to Columns').click()
  await app.field('Name').fill('total')
  await app.field('Type').fill('number')
  await app.addStep('Query with SQL', 'query')
  await app.field('SQL').fill('select sum(total) as net from input where total > ?')
  await app.button('As a list').click()
  await app.button('Add to Parameters').click()
  await app.field('Parameters 1: value').fill('1')
  await app.addStep('Call a function', 'function')
  await app.field('Module').fill('tax.ts')
  await app.field('Function').selectOption('withTax')
  await expect(app.field('Function')).toHaveAccessibleDescription(
    /withTax\(net: number, rate\?: number\): \{ gross: number \}/,
  )
  await app.field('net').fill('lots')
  await expect(app.field('net')).toHaveAccessibleDescription(/needs a number/)
  await app.field('net').fill('{{ incoming.data[0].net }}')
  await app.addStep('Save to a file', 'save')
  await app.field('File').fill('out.csv')
  await app.inspector.getByRole('switch', { name: 'Add to the end of the file' }).click()
  await app.pressRun()
  await expect(app.runStatus).toHaveText('Done')
  expect(app.read('out.csv')).toBe('gross\n1\n5.25\n')
})

test('a script, a remote agent and a mail are set up in the inspector, with an account tested in Settings', async ({
  app,
}) => {
  const mailServer = await startMailServer()
  const remoteAgent = await startAgent({ reply: (text) => text.toUpperCase() })
  app.write('.agents/skills/kit/SKILL.md', '---\nname: kit\n---\n')
  app.settings({
    web: { allow_private: true, allow_domains: ['127.0.0.1'] },
    permissions: { allow: ['script(kit/*)'] },
  })
  app.workflow('f', 'nodes: []\n')
  const page = await app.open('f')
  await app.button('Settings').click()
  await app.button('Add a mail account').click()
  const account = {
    'SMTP server': '127.0.0.1',
    Port: `${mailServer.account.port}`,
    User: 'me',
    Password: 'mail-password',
    From: 'me@example.com',
  }
  for (const [label, value] of Object.entries(account)) await app.dialog.getByLabel(label, { exact: true }).fill(value)
  await app.button('Save').click()
  await expect(app.dialog).toBeHidden()
  await app.button('Test work').click()
  await expect(page.getByText('The server accepts this account.')).toBeVisible()
  expect(app.readSettings()).not.toContain('mail-password')

  await app.button('Studio').click()
  await app.addStep('Run a script', 'script')
  await app.field('Skill').selectOption('kit')
  await expect(app.inspector).toContainText('.agents/skills/kit/scripts')
  app.write('.agents/skills/kit/scripts/greet.js', 'console.log(process.argv.slice(2).join(" "))')
  app.focus()
  await app.field('Script').selectOption('greet')
  await app.field('Arguments').fill('fresh')
  await app.addStep('Ask a remote agent', 'remote')
  await app.field('Address').fill(remoteAgent.url)
  await app.field('Skill').fill('look_up')
  await app.addStep('Send mail', 'mail')
  await app.field('To').fill('orders@example.com')
  await app.field('Subject').fill('News')
  await app.pressRun('tea')
  await answer(app, 'Send mail to orders@example.com?', 'Approve')
  await expect(app.runStatus).toHaveText('Done')
  expect(remoteAgent.messages).toHaveLength(1)
  expect(mailServer.mails).toMatchObject([{ source: expect.stringMatching(/Subject: News.*FRESH TEA/s) }])
})
