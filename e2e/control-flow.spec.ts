import { card, clickLink, dragFromPalette, dragLink, link, pointOnLink } from './support/canvas.ts'
import { expect, test } from './support/model.ts'

const set = (id, value, x, rest = {}) => ({ id, type: 'set', value, position: { x, y: 0 }, ...rest })
const slow = {
  nodes: [set('first', 'go', 0), { id: 'draft', type: 'agent', instructions: 'Write.' }],
  edges: [{ from: 'first', to: 'draft' }],
}

test('a branch with a condition and a For each are built with the mouse, and the skipped branch is dimmed', async ({
  app,
}) => {
  app.write('orders.json', [{ tea: 'Sencha' }, { tea: 'Assam' }, { tea: 'Oolong' }])
  app.writeFlow('f', 'nodes: []\n')
  const page = await app.open('f')
  await dragFromPalette(page, 'Read a file', 140, 60)
  await app.field('File').fill('orders.json')
  await dragFromPalette(page, 'One way', 140, 240)
  await dragFromPalette(page, 'Set a value', 580, 160)
  await app.inspector.getByRole('switch', { name: 'For each item of a list' }).click()
  await app.field('Value').fill('{{ index + 1 }}. {{ item.tea }}')
  await dragFromPalette(page, 'Set a value', 580, 320)
  await app.field('Value').fill('Too few')

  await dragLink(page, 'read', 'choose')
  await dragLink(page, 'choose', 'value')
  await app.field('Take this link').selectOption('When an expression holds')
  await app.field('Expression').fill('size(output.data) > 2')
  await dragLink(page, 'choose', 'value_2')
  await expect(app.field('Take this link')).toHaveAccessibleDescription(/only if no other is taken/)
  await app.field('Take this link').selectOption('Otherwise')

  await app.run()
  await expect(app.runStatus).toHaveText('Done')
  expect(app.readFlow('f')).toMatch(/for_each: incoming.data\n/)
  await expect(card(page, 'value')).toContainText('3 items')
  await expect(card(page, 'value_2')).toHaveAttribute('data-status', 'skipped')
  await expect(card(page, 'value_2')).toHaveCSS('border-style', 'dashed')
  await card(page, 'read').click()
  await expect(link(page, 'choose', 'value_2')).toHaveCSS('opacity', '0.35')
  await expect(link(page, 'choose', 'value')).toHaveCSS('opacity', '1')

  await clickLink(page, 'choose', 'value')
  await expect(app.inspector).toContainText('Taken in this run. size(output.data) > 2 is true')
  await app.button('What is in value').click()
  await app.runPanel.getByRole('button', { name: 'Item 2' }).click()
  await expect(app.inspector.getByRole('region', { name: 'Output' })).toContainText('2. Assam')
})

test('a link drawn backwards is a loop, whose rounds and called workflows nest in the panel', async ({ app }) => {
  app.writeFlow('shout', { nodes: [set('loud', '{{ input }}!', 0)] })
  app.writeFlow('f', {
    nodes: [
      set('grow', '{{ incoming.text }}x', 0),
      { id: 'call', type: 'workflow', workflow: 'shout', position: { x: 280, y: 0 } },
    ],
    edges: [{ from: 'grow', to: 'call' }],
  })
  const page = await app.open('f')
  await dragLink(page, 'call', 'grow', async () => {
    const offer = page.getByRole('dialog', { name: 'Make this a loop?' })
    await page.keyboard.type('0\n')
    await expect(offer).toContainText('from 1 to 100')
    await offer.getByLabel('Times back, at most').fill('1')
    await app.button('Make a loop').click()
  })
  await expect(app.field('Times back, at most')).toHaveValue('1')
  await app.run()
  await expect(card(page, 'call')).toContainText('round 2')
  await expect(app.runStatus).toHaveText('Done')
  await app.button('What is in call').click()
  await app.button('What is in Round 1').click()
  await app.runPanel.getByRole('button', { name: 'loud' }).click()
  await expect(app.inspector.getByRole('region', { name: 'Output' })).toHaveText('Outputx!')
  await app.runPanel.getByRole('tab', { name: 'Output' }).click()
  await expect(app.runPanel.getByRole('tabpanel')).toHaveText('Outputx!x!')
})

test('links that run beside a loop, or cross, can each be clicked', async ({ app }) => {
  const edges = [
    { from: 'a', to: 'b' },
    { from: 'b', to: 'c' },
    { from: 'c', to: 'd' },
    { from: 'c', to: 'b', loop: 2 },
  ]
  const crossing = [
    { from: 'p', to: 's' },
    { from: 'r', to: 'q' },
  ]
  const nodes = [
    ...['a', 'b', 'c', 'd'].map((id, column) => set(id, id, column * 280)),
    ...['p', 'q', 'r', 's'].map((id, at) => set(id, id, 0, { position: { x: (at % 2) * 840, y: at < 2 ? 200 : 300 } })),
  ]
  app.writeFlow('f', { nodes, edges: [...edges, ...crossing] })
  const page = await app.open('f')
  await card(page, 'a').hover()
  for (const { from, to } of edges) {
    await clickLink(page, from, to)
    await expect(app.inspector.getByRole('heading', { level: 2 })).toHaveText(`${from} → ${to}`)
  }
  for (const { from, to } of crossing) {
    const { x, y } = await pointOnLink(page, from, to, 0.47)
    await page.mouse.click(x, y + (from === 'p' ? -1.5 : 1.5))
    await expect(app.inspector.getByRole('heading', { level: 2 })).toHaveText(`${from} → ${to}`)
  }
})

test('the Run dialog is a form made from the inputs, and keeps what was typed when it refuses', async ({ app }) => {
  const inputs = [
    { name: 'weight', type: 'number', label: 'Weight', unit: 'kg' },
    { name: 'tea', options: ['green', 'black'] },
    { name: 'gift', type: 'boolean' },
    { name: 'note', optional: true },
  ]
  app.writeFlow('f', { inputs, nodes: [set('all', '{{ inputs }}', 0)] })
  const page = await app.open('f')
  await app.button('Run').click()
  const dialog = page.getByRole('dialog')
  await expect(dialog).toContainText('kg')
  await dialog.getByLabel('Weight').fill('heavy')
  await dialog.getByRole('switch', { name: 'gift' }).click()
  await dialog.getByRole('button', { name: 'Run' }).click()
  await expect(dialog.getByLabel('Weight')).toHaveAccessibleDescription(/needs a number/)
  await expect(dialog.getByLabel('tea')).toHaveAccessibleDescription(/missing/)
  await dialog.getByLabel('Weight').fill('2,5')
  await dialog.getByLabel('tea').selectOption('black')
  await dialog.getByRole('button', { name: 'Run' }).click()
  await expect(app.runStatus).toHaveText('Done')
  expect((await app.json('runs'))[0].data).toEqual({ weight: 2.5, tea: 'black', gift: true, note: null })
})

test('a list shows its progress, and the panel folds and closes without stopping the run', async ({ app, model }) => {
  app.writeSettings(model.settings)
  app.writeFlow('f', { nodes: [{ id: 'each', type: 'agent', instructions: 'Do {{ item }}', for_each: '[1, 2, 3]' }] })
  const page = await app.open('f')
  await app.run()
  await expect(card(page, 'each')).toContainText('0/3')

  const { height } = await app.runPanel.boundingBox()
  await page.getByRole('separator', { name: 'Height of the run panel' }).press('ArrowUp')
  await expect.poll(async () => (await app.runPanel.boundingBox()).height).toBeGreaterThan(height)
  await app.button('Fold or open the run panel').click()
  await expect(app.runPanel.getByRole('tab')).toHaveCount(0)
  await app.button('Close the run panel').click()
  await expect(app.runPanel).toBeHidden()

  await app.button('All workflows').click()
  await page.getByRole('contentinfo').getByRole('button', { name: '/f 0/1' }).click()
  await expect(app.runStatus).toHaveText('Running 0/1')
  model.finishReplies()
  await expect(card(page, 'each')).toContainText('$0.006 · 3 items')
  await app.runPanel.getByRole('tab', { name: 'Events' }).click()
  await expect(app.runPanel.getByRole('tabpanel')).toContainText('Ended as done')
})

test('a run started by a command or in the chat shows live, with its warnings, and Stop ends its request', async ({
  app,
  model,
}) => {
  app.writeSettings(model.settings)
  app.writeFlow('f', slow)
  await app.open('f')
  const command = app.command('run', 'f')
  await app.runPanel.getByRole('tab', { name: 'Stream' }).click()
  await expect(app.runPanel.getByRole('article')).toContainText('Tea sales are up')
  await expect(app.runPanel).toContainText('from the command')
  await app.runPanel.getByRole('button', { name: 'Stop' }).click()
  await expect(app.runStatus).toContainText('Stopped')
  expect((await command).code).toBe(1)
  await expect.poll(() => model.hangUps).toBe(1)

  // The workflow stays open behind the chat, on the run that has ended.
  app.write('.agents/agents/clerk.md', '---\ntools: []\n---\n')
  app.writeFlow('f', { nodes: [{ ...slow.nodes[1], agent: 'clerk', tools: ['web_fetch'] }] })
  await app.button('Chat').click()
  await app.page.getByRole('textbox', { name: 'Message' }).fill('/f again')
  await app.button('Send').click()
  await expect.poll(() => model.requests).toHaveLength(2)
  await app.button('Studio').click()
  await expect(app.runStatus).toHaveText('Running 0/1')
  await expect(app.runPanel.locator('.notice')).toContainText('draft: The step names the tool web_fetch')
})

test('a run cut off by a kill goes on when the app starts', async ({ app, model }) => {
  app.writeSettings(model.settings)
  app.writeFlow('f', slow)
  await app.open('f')
  await app.run()
  await expect.poll(() => model.requests.length).toBe(1)
  await app.kill()
  model.finishReplies()

  await app.launch()
  await app.button('Runs').click()
  await expect(app.runStatus).toHaveText('Done')
  const { events } = await app.json('show', (await app.json('runs'))[0].run)
  expect(events.filter(({ step, type }) => step === 'first' && type === 'step.done')).toHaveLength(1)
})

test('failed items are counted, a short timer stays in the status bar, and an older run does not take the panel', async ({
  app,
}) => {
  app.write('here.md', 'Tea')
  app.writeFlow('f', {
    nodes: [
      { id: 'load', type: 'read_file', path: '{{ item }}', for_each: "['gone.md', 'here.md']", keep_going: true },
      { id: 'pause', type: 'timer', wait: '5m' },
    ],
    edges: [{ from: 'load', to: 'pause' }],
  })
  await app.command('run', 'f')
  const page = await app.open('f')
  const underWay = page.getByRole('contentinfo').getByRole('button', { name: '/f 1/2' })
  await expect(card(page, 'load')).toContainText('1 of 2 failed')
  await expect(app.runPanel.getByRole('button', { name: /Done load/ })).toContainText('1 of 2 failed')
  await card(page, 'load').click()
  await expect(app.inspector).toContainText('1 of 2 items failed')

  await app.run()
  await expect(underWay).toHaveCount(2)
  await app.runPanel.getByRole('button', { name: 'Stop' }).click()
  await expect(underWay).toHaveCount(1)
  await app.runPanel.getByRole('tab', { name: 'Events' }).click()
  await expect(app.runPanel.getByRole('tabpanel')).toContainText('load item 2')
  await expect(app.runStatus).toHaveText('Stopped')

  await app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(880, 560))
  await page.waitForFunction(() => innerWidth === 880)
  await expect(app.button('Close the run panel')).toBeInViewport({ ratio: 1 })
})

test('a link that Reject did not take stays so when another link is made for Reject', async ({ app }) => {
  app.writeFlow('f', {
    nodes: [
      { id: 'ask', type: 'human_task', position: { x: 0, y: 100 } },
      { id: 'send', type: 'set', value: 'Sent', position: { x: 420, y: 0 } },
      { id: 'tell', type: 'set', value: 'Told', position: { x: 420, y: 200 } },
    ],
    edges: ['send', 'tell'].map((to) => ({ from: 'ask', to })),
  })
  const page = await app.open('f')
  const taken = app.field('Take this link')
  await clickLink(page, 'ask', 'tell', 0.75)
  await expect(app.inspector).toContainText('“Reject” ends the workflow as rejected')
  await taken.selectOption('When “Reject” is pressed')
  await expect(app.inspector).not.toContainText('ends the workflow')

  await app.run()
  await app.button('Answer').click()
  await app.button('Reject').click()
  await expect(card(page, 'tell')).toHaveAttribute('data-status', 'done')
  await expect(card(page, 'send')).toHaveAttribute('data-status', 'skipped')
})
