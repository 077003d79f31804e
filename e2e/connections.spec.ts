import path from 'node:path'
import { ROOT } from './support/app.ts'
import { card } from './support/canvas.ts'
import { expect, test } from './support/counterparts.ts'

const EVERYTHING = path.join(ROOT, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js')

/** Adds a step after the one that is selected. */
async function addNext(app, label, id) {
  await app.button('Add a step').click()
  await app.page.keyboard.type(`${label}\n`)
  await expect(card(app.page, id)).toBeVisible()
}

async function answer(app, title, action) {
  await app.runPanel.locator('.notice', { hasText: title }).getByRole('button', { name: 'Answer' }).click()
  await app.button(action).click()
  await expect(app.page.getByRole('dialog')).toBeHidden()
}

const latestRun = async (app) => (await app.json('runs'))[0]

test('an API call is set up in the inspector, with a secret that is sent and never shown', async ({
  app,
  shop,
  keychain: _,
}) => {
  app.writeFlow('f', 'nodes: []\n')
  const page = await app.open('f')
  await expect(page.getByText('Add the first step')).toBeVisible()
  await expect(page.getByText(/1 problem|no steps yet/)).toHaveCount(0)
  await addNext(app, 'Call an API', 'api')
  await app.field('Method').selectOption('POST')
  await app.field('Address').fill(`${shop.url}/orders/{{ input }}`)
  await app.button('Add to Query').click()
  await app.field('Query 1: name').fill('note')
  await app.field('Query 1: value').fill('{{ input }}')
  await app.field('JSON body').fill('{"count": "{{ 1 + 1 }}",')
  await expect(app.field('JSON body')).toHaveAccessibleDescription(/not valid JSON yet/)
  await app.field('JSON body').fill('{"count": "{{ 1 + 1 }}"}')
  await app.field('Sign in with').selectOption('A bearer token')
  await expect(app.field('Token')).toHaveAccessibleDescription(/Fill this in/)
  await app.field('Token').fill('{secrets:shop_token}')
  await app.button('Set the secret shop_token').click()
  await expect(page.getByRole('dialog').getByLabel('Value')).toBeFocused()
  await page.keyboard.insertText('token-for-the-shop')
  await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click()
  await expect(app.button('Set the secret shop_token')).toBeHidden()

  await app.run('a/b')
  await expect(app.runPanel.getByRole('alert')).toContainText('“Private addresses too” in Settings')
  await app.runPanel.getByRole('button', { name: 'Open Settings' }).click()
  await expect(page.getByRole('region', { name: 'Web' })).toBeInViewport({ ratio: 1 })
  await page.getByRole('switch', { name: 'Private addresses too' }).click()
  await expect(page.getByRole('switch', { name: 'Private addresses too' })).toBeChecked()
  await app.button('Studio').click()
  await app.run('a/b')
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

test('an MCP server is added and tested in Studio, and its tool gets a form from its schema', async ({ app }) => {
  app.writeFlow('f', 'nodes: []\n')
  const page = await app.open('f')
  await addNext(app, 'Call an MCP tool', 'tool')
  await app.button('Add a server').click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('MCP servers')
  await app.button('Add a server').click()
  await page.getByLabel('Name', { exact: true }).fill('everything')
  await page.getByLabel('Program', { exact: true }).fill(process.execPath)
  await page.getByLabel('Arguments').fill(`${EVERYTHING}\nstdio`)
  await app.button('Save').click()
  await app.button('Start and test').click()
  await expect(page.getByRole('region', { name: 'everything' })).toContainText('get-sum')

  await app.button('Back to f').click()
  await app.field('Server').selectOption('everything')
  await app.field('Tool').selectOption('get-sum')
  await app.field('a').fill('2')
  await app.field('b').fill('{{ size(input) }}')
  await app.run('tea')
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
  app.writeFlow('f', 'mode: accept-edits\nnodes: []\n')
  await app.open('f')
  await addNext(app, 'List files', 'files')
  await app.field('Glob').fill('in/*.csv')
  await addNext(app, 'Read a file', 'read')
  await app.field('File').fill('{{ incoming.data[0] }}')
  await app.button('Add to Columns').click()
  await app.field('Name').fill('total')
  await app.field('Type').fill('number')
  await addNext(app, 'Query with SQL', 'query')
  await app.field('SQL').fill('select sum(total) as net from input where total > ?')
  await app.field('Parameters').fill('[1]')
  await addNext(app, 'Call a function', 'function')
  await app.field('Module').fill('tax.ts')
  await app.field('Function').selectOption('withTax')
  await expect(app.field('Function')).toHaveAccessibleDescription(
    /withTax\(net: number, rate\?: number\): \{ gross: number \}/,
  )
  await app.field('net').fill('lots')
  await expect(app.field('net')).toHaveAccessibleDescription(/needs a number/)
  await app.field('net').fill('{{ incoming.data[0].net }}')
  await addNext(app, 'Save to a file', 'save')
  await app.field('File').fill('out.csv')
  await app.inspector.getByRole('switch', { name: 'Add to the end of the file' }).click()
  await app.run()
  await expect(app.runStatus).toHaveText('Done')
  expect(app.read('out.csv')).toBe('gross\n1\n5.25\n')
})

test('a script, a remote agent and a mail are set up in the inspector, with an account tested in Settings', async ({
  app,
  mailServer,
  remoteAgent,
  keychain: _,
}) => {
  app.write('.agents/skills/kit/SKILL.md', '---\nname: kit\n---\n')
  app.writeSettings({
    web: { allow_private: true, allow_domains: ['127.0.0.1'] },
    permissions: { allow: ['script(kit/*)'] },
  })
  app.writeFlow('f', 'nodes: []\n')
  const page = await app.open('f')
  await app.button('Settings').click()
  await app.button('Add a mail account').click()
  const account = {
    'SMTP server': '127.0.0.1',
    Port: `${mailServer.port}`,
    User: 'me',
    Password: 'mail-password',
    From: 'me@example.com',
  }
  for (const [label, value] of Object.entries(account))
    await page.getByRole('dialog').getByLabel(label, { exact: true }).fill(value)
  await app.button('Save').click()
  await expect(page.getByRole('dialog')).toBeHidden()
  await app.button('Test work').click()
  await expect(page.getByText('The server accepts this account.')).toBeVisible()
  expect(app.readSettings()).not.toContain('mail-password')

  await app.button('Studio').click()
  await addNext(app, 'Run a script', 'script')
  await app.field('Skill').selectOption('kit')
  await expect(app.inspector).toContainText('.agents/skills/kit/scripts')
  app.write('.agents/skills/kit/scripts/greet.js', 'console.log(process.argv.slice(2).join(" "))')
  await app.inMain(({ BaseWindow }) => {
    const other = new BaseWindow()
    other.once('focus', () => other.close())
  })
  await app.field('Script').selectOption('greet')
  await app.field('Arguments').fill('fresh')
  await addNext(app, 'Ask a remote agent', 'remote')
  await app.field('Address').fill(remoteAgent)
  await app.field('Skill').fill('shout')
  await addNext(app, 'Send mail', 'mail')
  await app.field('To').fill('orders@example.com')
  await app.field('Subject').fill('News')
  await app.run('tea')
  await answer(app, 'Send mail to orders@example.com?', 'Approve')
  await expect(app.runStatus).toHaveText('Done')
  expect(mailServer.mails).toEqual([expect.stringMatching(/Subject: News.*FRESH TEA/s)])
})
