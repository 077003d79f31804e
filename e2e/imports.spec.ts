import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { startModel } from '../electron/testing/model.ts'
import { expect, ROOT, test } from './support/app.ts'
import { axeFindings } from './support/axe.ts'
import { card } from './support/canvas.ts'

const fixture = (name) => path.join(ROOT, 'shared/imports/testing', name)

async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const data = new DataTransfer()
      data.items.add(new File([text], name))
      return data
    },
    [name, text],
  )
  await page.dispatchEvent('main', 'dragover', { dataTransfer })
  await expect(page.getByText('Drop it to see what it would become')).toBeVisible()
  await page.dispatchEvent('main', 'drop', { dataTransfer })
}

async function addRoute(app, number, condition, action) {
  await app.button('Add a route').click()
  const route = app.inspector.getByRole('group', { name: `Route ${number}` })
  await route.getByLabel('Condition').selectOption(condition)
  await route.getByLabel('Action').selectOption(action)
  return route
}

test('a dropped file, a chosen file and an agent’s card are shown first, and then imported and found', async ({
  app,
}) => {
  const template = (id, rest = {}) => ({
    id,
    ui: { category: 'Lab' },
    steps: [{ id: 'look', skill_id: 'look', ...rest }],
  })
  const workflows = [
    template('lab.quick'),
    template('lab.full'),
    template('lab.slow'),
    template('lab.odd', { depends_on: ['gone'] }),
  ]
  const agent = http.createServer((_, response) =>
    response.end(JSON.stringify({ name: 'Lab', url: '/rpc', workflows })),
  )
  await once(agent.listen(0, '127.0.0.1').unref(), 'listening')
  app.writeSettings({ web: { allow_private: true } })
  app.writeFlow('order-total', 'nodes: []\n')
  const page = await app.launch()
  const dialog = page.getByRole('dialog')
  const button = (name) => dialog.getByRole('button', { name, exact: true })

  await drop(page, 'notes.yaml', 'shopping: [tea]')
  await expect(dialog.getByRole('alert')).toContainText('in no known format')
  await dialog.press('Shift')
  await expect(dialog).toHaveCSS('outline-style', 'none')
  await drop(page, 'survey.yaml', fs.readFileSync(fixture('bridge-survey.yaml'), 'utf8'))
  await expect(dialog).toContainText('matching: Stepwell starts a workflow by its name')
  expect(app.readFlow('civil-bridge-survey')).toBeUndefined()
  await button('Import').click()
  await expect(card(page, 'report')).toBeAttached()
  await expect(page.getByRole('region', { name: 'Canvas' })).toContainText('matching: Stepwell starts')

  await app.inMain(({ Menu }) => {
    const file = Menu.getApplicationMenu().items.find(({ label }) => label.replace('&', '') === 'File')
    file.submenu.items.find(({ label }) => label.startsWith('Import')).click()
  })
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button('Choose a file…').click()])
  await chooser.setFiles(fixture('orderTotal.json'))
  await expect(dialog).toContainText('/order-total-2')
  await expect(dialog).toContainText('To mend before it can run')
  await button('Change').click()
  await dialog.getByLabel('Or an agent’s address').fill(`http://127.0.0.1:${agent.address().port}`)
  await page.keyboard.press('Enter')
  await expect(dialog).toContainText('There is no step "gone"')
  await dialog.getByRole('checkbox', { name: /lab-slow/ }).uncheck()
  expect(await axeFindings(page, '[role=dialog]')).toEqual([])
  await button('Import 2 workflows').click()

  await expect(page.getByRole('main').getByRole('heading', { level: 2 })).toHaveText([
    'Lab',
    'Structures',
    'No category',
  ])
  expect([app.readFlow('lab-slow'), app.readFlow('order-total')]).toEqual([undefined, 'nodes: []\n'])
  await page.getByRole('searchbox').fill('nothing like it')
  await app.button('Show all').click()
  await page.getByRole('searchbox').fill('LAB qui')
  await expect(page.getByRole('listitem')).toHaveCount(1)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('lab-quick')
})

test('routes: abort on ERROR:, else continue', async ({ app }) => {
  app.writeFlow('f', {
    nodes: [
      { id: 'reply', type: 'set', value: '{{ input }}', position: { x: 0, y: 0 } },
      { id: 'send', type: 'set', value: 'Sent: {{ incoming.text }}', position: { x: 280, y: 0 } },
    ],
    edges: [{ from: 'reply', to: 'send' }],
  })
  const page = await app.open('f')
  await card(page, 'reply').click()
  await app.button('Add routes').click()
  const first = await addRoute(app, 1, 'Matches regex', 'Abort')
  await first.getByLabel('Pattern').fill('ERROR(?=:)')
  await expect(first).toContainText('RE2, which has no lookahead')
  await first.getByLabel('Condition').selectOption('Contains')
  await first.getByLabel('Value').fill('ERROR:')
  await addRoute(app, 2, 'Always', 'Continue')

  await app.run('All is well')
  await expect(app.runStatus).toHaveText('Done')
  await expect(card(page, 'send')).toHaveAttribute('data-status', 'done')
  await app.run('ERROR: no stock')
  await expect(app.runStatus).toHaveText('Failed')
  await expect(app.runPanel).toContainText('ERROR: no stock')
})

test('routes: continue if the answer is complete, else go back and refine', async ({ app }) => {
  const model = await startModel(({ line, prompt }) => {
    if (line.startsWith('Condition:')) return prompt.includes('draft++') ? 'Yes, it is.' : 'No.'
    return line === 'Answer.' ? 'draft' : `${/draft\+*/.exec(prompt)[0]}+`
  })
  app.writeSettings({ model: 'local/test', providers: { local: { type: 'openai-compatible', base_url: model.url } } })
  app.writeFlow('f', {
    nodes: [
      { id: 'answer', type: 'agent', instructions: 'Answer.' },
      { id: 'refine', type: 'refine', title: 'Refine Answer', instructions: 'Improve.' },
    ],
    edges: [{ from: 'answer', to: 'refine' }],
  })
  const page = await app.open('f')
  await card(page, 'refine').click()
  await app.button('Add routes').click()
  const always = await addRoute(app, 1, 'Always', 'Go to task')
  await always.getByLabel('Step to go to').selectOption('Refine Answer')
  await expect(always.getByLabel('Times back, at most')).toHaveValue('3')
  const judged = await addRoute(app, 2, 'LLM eval', 'Continue')
  await judged.getByLabel('Question').fill('Is this a complete and accurate answer?')
  await judged.getByRole('button', { name: 'Move up' }).click()
  expect(await axeFindings(page, '.inspector')).toEqual([])

  await app.run()
  await expect(app.runStatus).toHaveText('Done')
  const judging = 'Condition: Is this a complete and accurate answer?'
  expect(model.requests.map(({ line }) => line)).toEqual(['Answer.', 'Improve.', judging, 'Improve.', judging])
  expect((await app.json('runs'))[0].output).toBe('draft++')
  model.close()
})
