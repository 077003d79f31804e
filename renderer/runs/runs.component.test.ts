import { expect, test } from '../testing/app.ts'

const set = (id, value, x, rest = {}) => ({ id, type: 'set', value, position: { x, y: 0 }, ...rest })
const slow = {
  nodes: [set('first', 'go', 0), { id: 'draft', type: 'agent', instructions: 'Write.' }],
  edges: [{ from: 'first', to: 'draft' }],
}

test('the Run dialog is a form made from the inputs, and keeps what was typed when it refuses', async ({ app }) => {
  const inputs = [
    { name: 'weight', type: 'number', label: 'Weight', unit: 'kg' },
    { name: 'tea', options: ['green', 'black'] },
    { name: 'gift', type: 'boolean' },
    { name: 'note', optional: true },
  ]
  app.workflow('f', { inputs, nodes: [set('all', '{{ inputs }}', 0)] })
  await app.open('f')
  await app.button('Run').click()
  const { dialog } = app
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

test('with no model the step says how to get one', async ({ app }) => {
  app.workflow('ask', { nodes: [{ id: 'draft', type: 'agent', instructions: 'Write.' }] })
  const page = await app.open('ask')
  await app.pressRun()
  await expect(app.runPanel.getByRole('alert')).toContainText('Step "draft" failed: No model is set.')
  await expect(app.runStatus).toHaveText('Failed')
  await app.button('Show the step').click()
  await expect(app.inspector.getByRole('alert')).toContainText('No model is set.')
  await app.runPanel.getByRole('button', { name: 'Open Settings' }).click()
  await expect(page.getByRole('heading', { name: 'Models' })).toBeVisible()
})

test('a run started by a command or in the chat shows live, with its warnings, and Stop ends its request', async ({
  app,
  model,
}) => {
  app.workflow('f', slow)
  await app.open('f')
  const command = app.spawn('run', 'f').ended
  await app.runPanel.getByRole('tab', { name: 'Stream' }).click()
  await expect(app.runPanel.getByRole('article')).toContainText('Tea sales are up')
  await expect(app.runPanel).toContainText('from the command')
  await app.runPanel.getByRole('button', { name: 'Stop' }).click()
  await expect(app.runStatus).toContainText('Stopped')
  expect((await command).code).toBe(1)
  await expect.poll(() => model.hangUps).toBe(1)

  // The workflow stays open behind the chat, on the run that has ended.
  app.write('.agents/agents/clerk.md', '---\ntools: []\n---\n')
  app.workflow('f', { nodes: [{ ...slow.nodes[1], agent: 'clerk', tools: ['web_fetch'] }] })
  await app.button('Chat').click()
  await app.page.getByRole('textbox', { name: 'Message' }).fill('/f again')
  await app.button('Send').click()
  await expect.poll(() => model.requests).toHaveLength(2)
  await app.button('Studio').click()
  await expect(app.runStatus).toHaveText('Running 0/1')
  await expect(app.runPanel.locator('.notice')).toContainText('draft: The step names the tool web_fetch')
})

test('failed items are counted, a short timer stays in the status bar, and an older run does not take the panel', async ({
  app,
}) => {
  app.write('here.md', 'Tea')
  app.workflow('f', {
    nodes: [
      { id: 'load', type: 'read_file', path: '{{ item }}', for_each: "['gone.md', 'here.md']", keep_going: true },
      { id: 'pause', type: 'timer', wait: '5m' },
    ],
    edges: [{ from: 'load', to: 'pause' }],
  })
  await app.command('run', 'f')
  const page = await app.open('f')
  const underWay = page.getByRole('contentinfo').getByRole('button', { name: '/f 1/2' })
  await expect(app.card('load')).toContainText('1 of 2 failed')
  await expect(app.runPanel.getByRole('button', { name: /Done load/ })).toContainText('1 of 2 failed')
  await app.card('load').click()
  await expect(app.inspector).toContainText('1 of 2 items failed')
  await expect(app.runPanel).toContainText(/gone\.md: .+Show the item/)

  await app.pressRun()
  await expect(underWay).toHaveCount(2)
  await app.runPanel.getByRole('button', { name: 'Stop' }).click()
  await expect(underWay).toHaveCount(1)
  await app.runPanel.getByRole('tab', { name: 'Events' }).click()
  await expect(app.runPanel.getByRole('tabpanel')).toContainText('load item 2')
  await expect(app.runStatus).toHaveText('Stopped')
})

test('a list shows its progress, and the panel folds and closes without stopping the run', async ({ app, model }) => {
  app.workflow('f', { nodes: [{ id: 'each', type: 'agent', instructions: 'Do {{ item }}', for_each: '[1, 2, 3]' }] })
  const page = await app.open('f')
  await app.pressRun()
  await expect(app.card('each')).toContainText('0/3')

  await app.button('Fold or open the run panel').click()
  await expect(app.runPanel.getByRole('tab')).toHaveCount(0)
  await app.button('Close the run panel').click()
  await expect(app.runPanel).toBeHidden()

  await app.button('All workflows').click()
  await page.getByRole('contentinfo').getByRole('button', { name: '/f 0/1' }).click()
  await expect(app.runStatus).toHaveText('Running 0/1')
  model.finishReplies()
  await expect(app.card('each')).toContainText('$0.006 · 3 items')
  await app.runPanel.getByRole('tab', { name: 'Events' }).click()
  await expect(app.runPanel.getByRole('tabpanel')).toContainText('Ended as done')
})

test('a link made backwards is a loop, whose rounds and called workflows nest in the panel', async ({ app }) => {
  app.workflow('shout', { nodes: [set('loud', '{{ input }}!', 0)] })
  app.workflow('f', {
    nodes: [
      set('grow', '{{ incoming.text }}x', 0),
      { id: 'call', type: 'workflow', workflow: 'shout', position: { x: 280, y: 0 } },
    ],
    edges: [{ from: 'grow', to: 'call' }],
  })
  const page = await app.open('f')
  await app.card('call').click()
  await page.keyboard.press('l')
  await page.getByRole('combobox', { name: 'Link call to' }).fill('grow')
  await page.keyboard.press('Enter')
  const offer = page.getByRole('dialog', { name: 'Make this a loop?' })
  await expect(offer.getByLabel('Times back, at most')).toBeFocused()
  await page.keyboard.type('0\n')
  await expect(offer).toContainText('from 1 to 100')
  await offer.getByLabel('Times back, at most').fill('1')
  await app.button('Make a loop').click()
  await expect(app.link('call', 'grow')).toBeVisible()
  await expect(app.field('Times back, at most')).toHaveValue('1')
  await app.pressRun()
  await expect(app.card('call')).toContainText('round 2')
  await expect(app.runStatus).toHaveText('Done')
  await app.button('What is in call').click()
  await app.button('What is in Round 1').click()
  await app.runPanel.getByRole('button', { name: 'loud' }).click()
  await expect(app.inspector.getByRole('region', { name: 'Output' })).toHaveText('Outputx!')
  await app.runPanel.getByRole('tab', { name: 'Output' }).click()
  await expect(app.runPanel.getByRole('tabpanel')).toHaveText('Outputx!x!')
})
