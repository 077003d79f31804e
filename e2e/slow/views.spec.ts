import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { json } from 'node:stream/consumers'
import { pdfOf } from '../../electron/connectors/documents/testing/pdf.ts'
import { ledger } from '../../electron/connectors/documents/testing/workbook.ts'
import { SHOP } from '../../electron/steps/testing/descriptions.ts'
import { FutureProvider, RIGHT_KEY } from '../../electron/testing/provider.ts'
import { HOSTED_PROVIDERS } from '../../shared/providers.ts'
import { STEP_TYPES } from '../../shared/steps/registry.ts'
import { ROOT } from '../support/app.ts'
import { axeFindings } from '../support/axe.ts'
import { card, frame } from '../support/canvas.ts'
import { expect, test } from '../support/model.ts'
import { openAfterAWeek } from '../support/week.ts'

// Every view in both themes: axe goes over each, and its picture is left in test-results/ for a look.

test.setTimeout(300_000)

async function inspect(app, name, within = 'body') {
  await app.page.emulateMedia({ reducedMotion: 'reduce' })
  for (const theme of ['light', 'dark']) {
    await app.page.emulateMedia({ colorScheme: theme })
    await app.page.screenshot({ path: test.info().outputPath(`${name}-${theme}.png`) })
    const serious = (await axeFindings(app.page, within)).filter((finding) => /^(serious|critical)/.test(finding))
    expect.soft(serious, `${name}, ${theme}`).toEqual([])
  }
}

async function inspectOverlay(app, name, role = 'dialog') {
  await expect(app.page.getByRole(role)).toBeVisible()
  await inspect(app, name, `[role=${role}]`)
  await app.page.keyboard.press('Escape')
  await expect(app.page.getByRole(role)).toBeHidden()
}

async function command(app, words) {
  await app.page.keyboard.press('ControlOrMeta+k')
  await app.page.getByRole('combobox', { name: 'Find a command' }).fill(words)
  await app.page.keyboard.press('Enter')
  await expect(app.page.getByRole('dialog', { name: 'Commands' })).toBeHidden()
}

function furnish(app, model) {
  const refund = fs.readFileSync(path.join(ROOT, 'workflows/starter/refund.flow.yaml'), 'utf8')
  app.writeSettings(model.settings)
  app.writeFlow('refund', `${refund}notes:\n  - {text: "Over **100** needs a person.", position: {x: 0, y: -80}}\n`)
  app.writeFlow('brief', {
    category: 'Writing',
    nodes: [
      { id: 'draft', type: 'agent', title: 'Draft it', instructions: 'Write a brief.' },
      { id: 'read', type: 'read_file', title: 'Read the notes', path: 'gone.md' },
    ],
    edges: [{ from: 'draft', to: 'read' }],
  })
  app.write('.agents/agents/writer.md', '---\ndescription: Writes plainly.\n---\nYou write plainly.\n')
  app.write('.agents/rules/short.md', 'The answer is short.\n')
  app.write('.agents/workers/nightly/WORKER.md', '---\nworkflow: refund\nschedule: every weekday at 9:00\n---\n')
  app.write('.mcp.json', { mcpServers: { files: { command: 'files-server', args: ['--quiet'] } } })
  model.finishReplies()
}

test('a bot, an alert and the phone', async ({ app }) => {
  const update = { update_id: 1, message: { chat: { id: 123_456_789, first_name: 'Ann' }, text: 'Hello' } }
  const bot = http.createServer(async (request, response) => {
    const updates = 'offset' in ((await json(request)) as object) ? [] : [update]
    response.end(
      JSON.stringify({ ok: true, result: /getUpdates/.test(request.url) ? updates : { username: 'shop_bot' } }),
    )
  })
  await once(bot.listen(0, '127.0.0.1').unref(), 'listening')
  const server = `http://127.0.0.1:${bot.address().port}`
  app.env.STEPWELL_SECRET_BOT = app.env.STEPWELL_SECRET_PHONE = '1:a-token-for-tests'
  const phone = { telegram: { server, token: '{secrets:phone}', chat: 1 } }
  app.writeSettings({ web: { allow_private: true }, phone })
  app.write('.agents/connections/bot.yaml', { app: 'telegram', base_url: server, auth: { token: '{secrets:bot}' } })
  app.write('.agents/workers/a/WORKER.md', '---\nworkflow: f\ntelegram: {connection: bot, chats: [42]}\n---\n')
  app.write('.agents/workers/b/WORKER.md', '---\nworkflow: f\non_failure: [nightly]\n---\n')
  for (const name of ['f', 'nightly']) app.writeFlow(name, { nodes: [{ id: 'say', type: 'set', value: 1 }] })
  const page = await app.open('f')
  await inspect(app, 'cards')
  await app.inspector.getByRole('button', { name: 'Change a', exact: true }).click()
  await app.button('Find the chat').click()
  await expect(app.button('Use Ann')).toBeVisible()
  await inspectOverlay(app, 'bot')
  await app.inspector.getByRole('button', { name: 'Change b', exact: true }).click()
  await inspectOverlay(app, 'alert')
  await app.button('Settings').click()
  await app.button('Test the phone').click()
  await expect(page.getByRole('region', { name: 'Phone' })).toContainText('on its way')
  await inspect(app, 'phone')
  await app.button('Change the phone').click()
  await inspect(app, 'phone by Telegram', '[role=dialog]')
  await page.getByRole('radio', { name: 'ntfy' }).click()
  await inspectOverlay(app, 'phone by ntfy')
})

test('the form builder and the inbox', async ({ app }) => {
  const bill = { supplier: 'Example Paper Mill', date: '2026-03-02', total: 128.4, paid: false }
  app.write(
    'bill.pdf',
    fs.readFileSync(path.join(ROOT, 'workflows/templates/invoices/files/samples/invoices/paper.pdf')),
  )
  app.writeFlow('bills', {
    nodes: [
      { id: 'read', type: 'read_file', path: 'bill.pdf' },
      { id: 'bill', type: 'set', value: bill },
      { id: 'ask', type: 'human_task', title: 'Check it', instructions: 'Is this right?' },
    ],
    edges: [
      { from: 'read', to: 'bill' },
      { from: 'bill', to: 'ask' },
    ],
  })
  const page = await app.open('bills')
  await card(page, 'ask').click()
  await app.button('Start from').click()
  await page.getByRole('menuitem', { name: 'From this step’s data' }).click()
  await app.inspector.getByRole('button', { name: 'Edit', exact: true }).click()
  await app.button('More for Total').click()
  await inspect(app, 'form-builder', '[role=dialog]')
  await app.button('Add a field').click()
  await page.getByRole('dialog').getByLabel('Type').last().selectOption('One choice')
  await inspect(app, 'form-builder-choice', '[role=dialog]')
  await app.button('Done').click()
  await app.save()
  for (const input of ['March paper', 'April paper', 'May paper']) await app.command('run', 'bills', input)
  await app.button('Tasks').click()
  await expect(page.getByRole('img', { name: 'Preview of bill.pdf' })).toBeVisible()
  await inspect(app, 'inbox')
  await page.keyboard.press('a')
  await expect(app.button('Approve all 3')).toBeEnabled()
  await inspect(app, 'inbox-together')
})

test('chips, Data to use and a step side by side', async ({ app }) => {
  app.write('stock.csv', 'sku,price\nA-1,12.5\n')
  const value = '{{ item.sku }} costs {{ item.price * 2 }}, {{ item.gone }}'
  app.writeFlow('f', {
    nodes: [
      { id: 'rows', type: 'read_file', path: 'stock.csv' },
      { id: 'note', type: 'set', for_each: 'incoming.data', value },
    ],
    edges: [{ from: 'rows', to: 'note' }],
  })
  const page = await app.open('f')
  await card(page, 'note').click()
  await expect(app.field('Value')).toContainText('not found')
  await inspect(app, 'chips', '.inspector')
  await app.field('Value').getByText('Item › sku').click()
  await inspectOverlay(app, 'chip-options')
  await app.button('Insert data').first().click()
  await inspectOverlay(app, 'field-picker')
  await app.button('Side by side').click()
  await inspect(app, 'side-by-side', '.inspector')
})

test('the editor and a run', async ({ app, model }) => {
  furnish(app, model)
  const page = await app.open('refund')
  await inspect(app, 'canvas')
  await app.button('Steps').click()
  await inspect(app, 'steps')
  await app.button('A file').click()
  await inspectOverlay(app, 'started-by')
  await card(page, 'ask').click({ button: 'right' })
  await inspectOverlay(app, 'canvas-menu', 'menu')
  for (const name of ['Add a step', 'Find a step', 'Shortcuts', 'Ask for a change']) {
    await command(app, name)
    await inspectOverlay(app, name)
  }
  await app.button('Run').click()
  await inspect(app, 'run-dialog', '[role=dialog]')
  await page.getByRole('dialog').getByRole('button', { name: 'Run' }).click()
  await expect(card(page, 'ask')).toContainText('Needs you')
  await inspect(app, 'waiting')
  await app.button('Answer').click()
  await inspectOverlay(app, 'task')
  await page.getByRole('radio', { name: 'YAML' }).click()
  await expect(page.locator('.view-lines')).toContainText('nodes')
  await inspect(app, 'yaml')
  await app.button('Tasks').click()
  await expect(app.button('Approve')).toBeVisible()
  await inspect(app, 'tasks')

  await command(app, 'All workflows')
  await app.pick('brief')
  await app.run('Tea')
  await expect(app.runStatus).toHaveText('Failed')
  await card(page, 'draft').click()
  await inspect(app, 'failed')
  for (const tab of ['Events', 'Stream', 'Output']) {
    await page.getByRole('tab', { name: tab }).click()
    await inspect(app, tab, '.run-panel')
  }
  await app.button('Tests').click()
  await inspectOverlay(app, 'tests')
  await app.button('Runs').click()
  await expect(page.getByRole('main')).toContainText('brief')
  await inspect(app, 'runs')
  await page.locator('.run-table tbody tr').filter({ hasText: 'brief' }).first().click()
  await inspect(app, 'runs-receipt')

  await app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(880, 560))
  await page.waitForFunction(() => innerWidth <= 880)
  await app.runPanel.getByRole('button', { name: 'Draft it' }).click()
  await inspect(app, 'runs-small')
  expect(await app.runPanel.evaluate((panel) => panel.scrollWidth - panel.clientWidth), 'overflow').toBe(0)
})

test('conditions and records as rows, and problems that mend themselves', async ({ app }) => {
  app.write('orders.csv', 'sku,city,total,due\n007,Paris,150,2027-01-31\n008,Rome,,2027-02-02\n')
  app.writeFlow('orders', {
    nodes: [
      { id: 'rows', type: 'read_file', title: 'Read orders', path: 'orders.csv' },
      {
        id: 'keep',
        type: 'list',
        where: 'item.total > 100 && item.city.lower() == "Paris".lower() && day(item.due) < run.date',
        sort_by: 'item.total',
      },
      {
        id: 'shape',
        type: 'list',
        select: { sku: '{{ item.sku }}', qty: 7, ship: { to: '{{ item.cty }}', tags: ['007', true] } },
        limt: 5,
      },
      { id: 'routes', type: 'exclusive' },
      { id: 'stop', type: 'stop', status: 'failed' },
      { id: 'go', type: 'accumulate' },
    ],
    edges: [
      { from: 'rows', to: 'keep' },
      { from: 'keep', to: 'shape' },
      { from: 'shape', to: 'routes' },
      { from: 'routes', to: 'stop', when: 'output.text.contains("ERROR")' },
      { from: 'routes', to: 'go', default: true },
    ],
  })
  const page = await app.open('orders')
  for (const id of ['keep', 'shape', 'routes']) {
    await command(app, 'Find a step')
    await page.keyboard.type(id)
    await page.keyboard.press('Enter')
    await expect(
      app.inspector.locator(id === 'shape' ? '.record-row .chip-field' : '.field-button').first(),
    ).toBeVisible()
    if (id === 'shape') await app.inspector.locator('.record-rows').first().scrollIntoViewIfNeeded()
    await inspect(app, `rows-${id}`, '.inspector')
  }
  await app.button('2 problems').click()
  await inspectOverlay(app, 'problems', 'menu')
})

test('groups, before and after a run', async ({ app }) => {
  app.writeFlow('teas', {
    nodes: [
      {
        id: 'rows',
        type: 'set',
        title: 'Read the teas',
        value: [{ tea: 'Sencha', n: 1 }, { tea: 'Assam' }, { tea: 'Oolong', n: 9 }],
      },
      { id: 'each', type: 'group', title: 'For each tea', for_each: 'incoming.data', keep_going: true, rate: '50/s' },
      { id: 'count', parent: 'each', type: 'set', title: 'Count the stock', value: '{{ item.n * 2 }}' },
      { id: 'low', parent: 'each', type: 'set', title: 'Running low', value: '{{ item.tea }}' },
      { id: 'tell', type: 'group', title: 'Tell the team', folded: true },
      { id: 'note', parent: 'tell', type: 'set', value: '{{ incoming.text }}' },
    ],
    edges: [
      { from: 'rows', to: 'each' },
      { from: 'count', to: 'low', when: 'output.data < 5' },
      { from: 'each', to: 'tell' },
    ],
  })
  const page = await app.open('teas')
  await frame(page, 'each').getByText('For each tea').click()
  await page.keyboard.press('Shift+F')
  await inspect(app, 'group')
  await app.run()
  await expect(app.runStatus).toHaveText('Done')
  await app.button('What is in For each tea').click()
  await card(page, 'count').click()
  await inspect(app, 'group-failed-item')
  await app.inspector.getByRole('button', { name: 'Item 2 of 3' }).click()
  await inspectOverlay(app, 'group-items')
  await app.inspector.getByRole('button', { name: 'Next item' }).click()
  await inspect(app, 'group-item-left-out')
  await frame(page, 'each').getByText('For each tea').click()
  await command(app, 'Add a step')
  await page.keyboard.type('Ask a person\n')
  await inspectOverlay(app, 'group-offer')
})

test('files, their previews and citations', async ({ app }) => {
  const lease = pdfOf(['The rent is 450.', 'Three months of notice end the lease.'])
  app.write('documents/lease.pdf', lease)
  app.write('ledger.xlsx', ledger())
  app.writeFlow('papers', {
    inputs: [{ name: 'scan', type: 'file' }],
    nodes: [
      { id: 'find', type: 'search', path: 'documents', query: 'notice' },
      { id: 'page', type: 'parse', as: 'html', input: '<li><b>Tea</b>', each: 'li', select: { name: 'b' } },
      { id: 'book', type: 'read_file', path: 'ledger.xlsx', as: 'file' },
    ],
    edges: [
      { from: 'find', to: 'page' },
      { from: 'page', to: 'book' },
    ],
  })
  const page = await app.open('papers')
  const dialog = page.getByRole('dialog')
  await card(page, 'page').click()
  await inspect(app, 'parse-page', '.inspector')
  await app.button('Run').click()
  await inspect(app, 'run-file-empty', '[role=dialog]')
  const chooser = page.waitForEvent('filechooser')
  await dialog.getByText('Drop a file here').click()
  await (await chooser).setFiles({ name: 'scan.pdf', mimeType: 'application/pdf', buffer: lease })
  await expect(dialog.getByRole('img', { name: 'Preview of scan.pdf' })).toBeVisible()
  await inspect(app, 'run-file', '[role=dialog]')
  await dialog.getByRole('button', { name: 'Run', exact: true }).click()
  await expect(app.runStatus).toHaveText('Done', { timeout: 60_000 })
  await page.getByRole('tab', { name: 'Output' }).click()
  await expect(app.runPanel.getByLabel('Preview of ledger.xlsx')).toBeVisible()
  await card(page, 'find').click()
  await inspect(app, 'sheet-and-citations')
  await app.inspector.getByRole('button', { name: 'lease.pdf, page 2' }).click()
  await expect(dialog.getByRole('img', { name: 'Preview of lease.pdf' })).toBeVisible()
  await inspectOverlay(app, 'cited-page')
})

test('Studio, the chat and Settings', async ({ app, model }) => {
  furnish(app, model)
  const page = await app.launch()
  await expect(app.button('More for refund')).toBeVisible()
  await inspect(app, 'workflows')
  await page.keyboard.press('ControlOrMeta+k')
  await inspectOverlay(app, 'commands')
  for (const name of ['New workflow', 'Import']) {
    await command(app, name)
    await inspectOverlay(app, name)
  }
  for (const kind of ['Skills', 'Rules', 'Guardrails', 'Workers', 'MCP servers', 'Secrets', 'Agents']) {
    await app.button(kind).click()
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(kind)
    await inspect(app, kind)
  }
  await page.getByRole('button', { name: /writer/ }).click()
  await expect(page.getByLabel('Description')).toBeVisible()
  await inspect(app, 'agent')
  await app.button('Chat').click()
  await page.getByRole('textbox', { name: 'Message' }).fill('/brief Tea')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('main')).toContainText('gone.md')
  await inspect(app, 'chat')
  await app.button('Settings').click()
  await expect(page.getByRole('region', { name: 'Models' })).toBeVisible()
  await inspect(app, 'settings')
})

test('mail accounts, steps and workers', async ({ app }) => {
  app.writeSettings({ email: { home: { preset: 'outlook', user: 'me@example.com', oauth: { client_id: 'id' } } } })
  const reply = { to: '{{ trigger.reply_to }}', subject: 'Thanks', in_reply_to: '{{ trigger }}', draft: true }
  const nodes = [
    { id: 'file', type: 'update_mail', message: '{{ trigger }}', read: true, move_to: 'Done' },
    { id: 'reply', type: 'email', ...reply },
  ]
  app.writeFlow('orders', { nodes, edges: [{ from: 'file', to: 'reply' }] })
  app.write(
    '.agents/workers/orders/WORKER.md',
    '---\nworkflow: orders\nmail: {account: home, from: example.com}\n---\n',
  )
  const page = await app.open('orders')
  await page.locator('.react-flow__node[data-id=file]').click()
  await inspect(app, 'update-mail')
  await page.getByText('When mail from example.com').first().click()
  await inspectOverlay(app, 'mail-worker')
  await app.button('Settings').click()
  await app.button('Sign in').scrollIntoViewIfNeeded()
  await inspect(app, 'mail-accounts')
  await app.button('Change home').click()
  await inspectOverlay(app, 'mail-preset')
  await app.button('Add a mail account').click()
  await inspectOverlay(app, 'mail-account')
})

test('keys, Ollama, prices and a kept conversation', async ({ app, keychain: _ }) => {
  using provider = await FutureProvider.start()
  const recommendations = [{ model: 'wren', description: 'Small and quick.', vram_bytes: 4e8 }]
  const ollama = http.createServer(({ url }, response) => {
    if (url === '/api/pull') response.write(`${JSON.stringify({ digest: 'a', total: 3e9, completed: 1e9 })}\n`)
    else response.end(JSON.stringify({ models: [], recommendations }))
  })
  await once(ollama.listen(0, '127.0.0.1').unref(), 'listening')
  app.env.STEPWELL_LOCAL_PORTS = `${ollama.address().port}`
  app.writeSettings({
    model: 'groq/heron-1',
    providers: Object.fromEntries(HOSTED_PROVIDERS.map(({ type }) => [type, { type, base_url: provider.url }])),
  })
  app.writeFlow('help', { nodes: [{ id: 'reply', type: 'agent', instructions: 'Answer.', memory: 'ann', tools: [] }] })
  const page = await app.open('help')
  async function paste(label, key) {
    await page.getByLabel(`Key for ${label}`, { exact: true }).fill(key)
    await page.keyboard.press('Enter')
  }

  await app.button('Settings').click()
  await paste('Mistral', 'a-wrong-key')
  await expect(page.getByText('refused the key')).toBeVisible()
  await paste('Groq', RIGHT_KEY)
  await expect(app.button('Use groq/heron-8')).toBeVisible()
  await inspect(app, 'keys', '[aria-label=Models]')
  await app.button('Find servers on this machine').click()
  await app.button('Download a model').click()
  await expect(page.getByRole('radio', { name: /wren/ })).toBeVisible()
  await inspect(app, 'suggested-models', '[role=dialog]')
  await app.button('Download').click()
  await expect(page.getByText('of 2.8 GB')).toBeVisible()
  await inspect(app, 'download', '[aria-label=Models]')
  await app.button('Stop the download').click()
  await app.button('Choose the model').click()
  await expect(page.getByRole('option', { name: 'groq/heron-8' })).toBeVisible()
  await inspectOverlay(app, 'models')

  await app.button('Studio').click()
  await app.run('I take oolong.')
  await expect(app.button('Choose another')).toBeVisible()
  await inspect(app, 'model-gone', '.run-panel')
  await app.button('Choose another').click()
  await page.getByRole('option', { name: 'groq/heron-8' }).click()
  await expect.poll(() => app.readSettings()).toContain('heron-8')
  await app.run('I take oolong.')
  await expect(app.runStatus).toHaveText('Done')
  await app.button('Read ann').click()
  await expect(page.getByLabel('Message 2')).toBeVisible()
  await inspectOverlay(app, 'conversation')
  await app.runPanel.getByRole('button', { name: 'cost unknown' }).click()
  await app.button('Set the price of groq/heron-8').click()
  await inspectOverlay(app, 'price')
  await inspect(app, 'prices', '[aria-label=Prices]')
})

test('the settings of each type of step', async ({ app }) => {
  app.writeFlow('all', { nodes: STEP_TYPES.map((type) => ({ id: `my_${type}`, type })) })
  const page = await app.open('all')
  for (const type of STEP_TYPES) {
    await page.keyboard.press('ControlOrMeta+f')
    await page.keyboard.type(`my_${type}\n`)
    await expect(page.locator('.react-flow__node.selected')).toHaveAttribute('data-id', `my_${type}`)
    await inspect(app, type, '.inspector')
  }
})

test('what a template leaves to set up', async ({ app }) => {
  const page = await app.launch()
  await command(app, 'New workflow')
  await page.getByRole('radio', { name: /Invoices/ }).dblclick()
  await expect(page.getByRole('region', { name: 'Left to set up' })).toBeVisible()
  await inspect(app, 'setup')
})

test('versions, a past run, a rename and a curl command', async ({ app, model }) => {
  furnish(app, model)
  const first = [
    { id: 'order', type: 'set', title: 'Take the order', value: 120 },
    { id: 'wait', type: 'timer', title: 'Wait a moment', wait: '1ms' },
    { id: 'say', type: 'set', title: 'Say it', value: 'Refunded' },
  ]
  const chain = (nodes) => ({ nodes, edges: nodes.slice(1).map(({ id }, at) => ({ from: nodes[at].id, to: id })) })
  app.writeFlow('order', chain(first))
  await app.command('run', 'order')
  const page = await app.open('order')
  const note = { id: 'note', type: 'agent', title: 'Write a note', instructions: 'Be kind.', agent: 'writer' }
  app.writeFlow('order', chain([first[0], note, { ...first[2], value: 'Refunded in full' }]))
  await expect(card(page, 'note')).toBeVisible()
  await command(app, 'Versions')
  await expect(page.locator('.react-flow__node.is-removed')).toBeVisible()
  await inspectOverlay(app, 'versions')

  await card(page, 'note').click()
  await app.inMain(({ clipboard }, text) => clipboard.writeText(text), 'curl -k https://shop.example/$ORDER -u ann:pw1')
  await page.keyboard.press('ControlOrMeta+v')
  await inspectOverlay(app, 'curl')

  await app.button('Past runs').click()
  await page.locator('.past-runs').getByRole('button').first().click()
  await expect(card(page, 'wait')).toBeVisible()
  await inspect(app, 'run-as-it-was')

  await command(app, 'All workflows')
  await app.button('Agents').click()
  await page.getByRole('button', { name: /writer/ }).click()
  await app.button('Rename writer').click()
  await expect(page.getByRole('dialog')).toContainText('/order')
  await inspectOverlay(app, 'rename-agent')
})

test('connections', async ({ app }) => {
  const site = 'http://127.0.0.1:1'
  const auth = {
    type: 'oauth2',
    grant: 'code',
    client_id: 'a',
    authorization_url: `${site}/in`,
    token_url: `${site}/token`,
  }
  const database = { database: 'postgres', host: '127.0.0.1', name: 'shop', user: 'me', password: '{secrets:db}' }
  app.writeSettings({ mode: 'bypass', web: { allow_private: true } })
  app.write('.agents/connections/crm.yaml', { base_url: `${site}/api`, auth })
  app.write('.agents/connections/orders.yaml', database)
  app.writeFlow('leads', { mode: 'bypass', nodes: [{ id: 'get', type: 'api_call', connection: 'crm', url: '/leads' }] })
  const page = await app.open('leads')
  await card(page, 'get').click()
  await expect(app.button('Sign in')).toBeVisible()
  await inspect(app, 'connection-step')
  await app.run()
  await app.button('Answer').click()
  await inspectOverlay(app, 'connection-task')
  await command(app, 'All workflows')
  await app.button('Connections').click()
  await expect(app.button('Change crm')).toBeVisible()
  await inspect(app, 'connections')
  await app.button('Add a connection').click()
  await inspectOverlay(app, 'connection-add')
  await app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(880, 560))
  await page.waitForFunction(() => innerWidth <= 880)
  await app.button('Change crm').click()
  await inspectOverlay(app, 'connection-change')
})

test('actions', async ({ app }) => {
  app.write('shop.json', SHOP)
  app.write('.agents/connections/shop.yaml', { openapi: 'shop.json', base_url: 'http://127.0.0.1:1' })
  const args = { id: '{{ input }}', body: { count: 'many' } }
  app.writeFlow('notes', {
    nodes: [{ id: 'add', type: 'action', connection: 'shop', operation: 'addNote', arguments: args }],
  })
  const page = await app.open('notes')
  await card(page, 'add').click()
  await expect(app.field('count')).toHaveAccessibleDescription(/whole number/)
  await inspect(app, 'action-step')
  await page.keyboard.press('a')
  await page.getByRole('dialog').getByRole('combobox').fill('order')
  await expect(page.getByRole('option', { name: 'List orders' })).toBeVisible()
  await inspectOverlay(app, 'action-quick-add')
  await app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(880, 560))
  await page.waitForFunction(() => innerWidth <= 880)
  await app.field('Action').click()
  await expect(page.getByRole('option', { name: 'List orders' })).toBeVisible()
  await inspectOverlay(app, 'action-finder')
})

test('the home and Runs, after a week away', async ({ app }) => {
  const page = await openAfterAWeek(app)
  await expect(app.button('Go on from all')).toBeVisible()
  await inspect(app, 'home')
  await app.button('Go on from all').click()
  await inspectOverlay(app, 'go-on-from-all')
  await app.button('Show all 4').click()
  await app.button('Spend').click()
  await expect(page.getByRole('table', { name: 'Runs' })).toBeVisible()
  await inspect(app, 'runs-of-a-cause')
})

test('a receipt, its undo and a trial', async ({ app }) => {
  app.write('report.md', '# Stock\nTea: 4\nCups: 12\n')
  app.write('ledger.csv', 'item,count\nTea,4\n')
  const nodes = [
    { id: 'count', type: 'set', title: 'Count the stock', value: '# Stock\nTea: 9\nCups: 12\n' },
    { id: 'save', type: 'save_file', title: 'Save the report', path: 'report.md' },
    { id: 'keep', type: 'remember', name: 'last', value: 9 },
    { id: 'add', type: 'save_file', title: 'Add a row', path: 'ledger.csv', append: true, input: 'Tea,9' },
  ]
  const edges = nodes.slice(1).map(({ id }, index) => ({ from: nodes[index].id, to: id }))
  app.writeFlow('stock', { mode: 'accept-edits', nodes, edges })
  app.writeFlow('invoice', { nodes: [{ id: 'read', type: 'read_file', path: '{{ input }}' }] })
  await app.command('run', 'stock', 'Friday’s count')
  await app.command('run', 'invoice', 'inbox/march.pdf')
  const resize = (width, height) =>
    app.inMain(({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setContentSize(...size), [width, height])
  async function atBothSizes(name) {
    await resize(1, 1)
    await inspect(app, `${name}-small`)
    await resize(1280, 800)
    await inspect(app, name)
  }
  await app.open('stock')
  await app.button('Trial run').click()
  await inspect(app, 'trial-dialog', '[role=dialog]')
  await app.button('Start the trial').click()
  await expect(app.runStatus).toHaveText('Done')
  await atBothSizes('trial')

  await app.button('Runs').click()
  await app.button('All runs').or(app.button('Export')).waitFor()
  await app.button('Runs').click()
  await app.button('inbox/march.pdf').click()
  await inspect(app, 'receipt-failed')
  await app.button('Older run').click()
  await expect(app.page.getByRole('region', { name: 'What it changed' })).toContainText('+ Tea: 9')
  await atBothSizes('receipt')
  await app.button('Undo this run').click()
  await inspect(app, 'undo', '[role=dialog]')
  await app.button('Undo').click()
  await expect(app.runPanel).toContainText('Undone')
  await app.button('All runs').click()
  await inspect(app, 'undone')
})
