import path from 'node:path'
import { startModel } from '../../electron/testing/model.ts'
import { expect, ROOT, test } from '../support/app.ts'
import { axeFindings } from '../support/axe.ts'
import { card, paletteStep } from '../support/canvas.ts'
import { serveSite } from '../support/site.ts'

// States that take some work to reach. The component tests say what they do, and these what needs layout, or axe.

async function expectAccessible(page, within = 'body') {
  expect.soft(await axeFindings(page, within)).toEqual([])
}

test('completions, routes, the timeline, a comparison, and a run in a small window', async ({ app }) => {
  app.writeFlow('f', {
    nodes: [
      { id: 'first', type: 'set', value: '{{ input }}' },
      { id: 'pause', type: 'timer', wait: '200ms' },
      { id: 'again', type: 'refine', instructions: 'Improve.' },
    ],
    edges: [
      { from: 'first', to: 'pause' },
      { from: 'pause', to: 'again' },
    ],
  })
  const model = await startModel(() => 'Better')
  app.writeSettings({ model: 'local/test', providers: { local: { type: 'openai-compatible', base_url: model.url } } })
  await app.command('run', 'f', 'Coffee')
  const page = await app.open('f')
  await card(page, 'first').click()
  await app.inspector.getByRole('combobox', { name: 'Value', exact: true }).fill('{{ in')
  await expect(page.getByRole('listbox', { name: 'Completions' })).toBeVisible()
  expect(await axeFindings(page, '.expression')).toEqual([])
  await app.inspector.getByRole('combobox', { name: 'Value', exact: true }).fill('{{ input }}')

  await app.run('Tea')
  await expect(app.runStatus).toHaveText('Done')
  model.close()
  await app.runPanel.getByRole('radio', { name: 'Timeline' }).click()
  await expect(app.runPanel.getByRole('img', { name: /waited .* for its timer/ })).toBeVisible()
  await expectAccessible(page, '.run-panel')
  await app.button('More for this run').click()
  await page.getByRole('menuitem', { name: 'Compare with another run' }).click()
  await expect(page.getByRole('dialog').getByRole('region', { name: 'Output' })).toContainText('+ Tea')
  await expectAccessible(page, '[role=dialog]')
  await page.keyboard.press('Escape')

  await card(page, 'again').click()
  await app.inspector.getByRole('radio', { name: 'Settings' }).click()
  await app.button('Add routes').click()
  for (const [condition, action] of [
    ['LLM eval', 'Continue'],
    ['Always', 'Go to task'],
  ]) {
    await app.button('Add a route').click()
    await app.field('Decided by').last().selectOption(condition)
    await app.field('Action').last().selectOption(action)
  }
  await app.field('Question').fill('Is it complete?')
  await expectAccessible(page, '.inspector')

  await app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(880, 560))
  await page.waitForFunction(() => innerWidth === 880)
  await expect(app.button('Close the run panel')).toBeInViewport({ ratio: 1 })
})

test('a draft of the composer, and an import', async ({ app }) => {
  const yaml = `nodes: [{id: ask, type: human_task}, {id: save, type: save_file, path: a.md}]
edges: [{from: ask, to: save, when: 'output.data.action == "approve"'}]`
  const model = await startModel(() => `{"name": "notes", "summary": "It asks first."}\n\`\`\`yaml\n${yaml}\n\`\`\``)
  const template = (id, rest = {}) => ({ id, steps: [{ id: 'look', skill_id: 'look', ...rest }] })
  const workflows = [template('lab.quick'), template('lab.slow'), template('lab.odd', { depends_on: ['gone'] })]
  const agent = await serveSite({
    '/.well-known/agent-card.json': JSON.stringify({ name: 'Lab', url: '/rpc', workflows }),
  })
  app.writeSettings({
    model: 'local/test',
    providers: { local: { type: 'openai-compatible', base_url: model.url } },
    web: { allow_private: true },
  })
  const page = await app.launch()
  const dialog = page.getByRole('dialog')

  await app.button('New workflow').click()
  await dialog.getByRole('radio', { name: /Compose with AI/ }).check()
  await dialog.getByLabel('What should it do?').fill('Every Friday at 16:00, file the notes')
  await app.button('Compose').click()
  await expect(dialog.getByRole('region', { name: 'The draft', exact: true }).getByRole('listitem')).toHaveCount(2)
  await expectAccessible(page, '[role=dialog]')
  await page.keyboard.press('Escape')
  await expect(dialog).toBeHidden()

  const dataTransfer = await page.evaluateHandle(() => {
    const data = new DataTransfer()
    data.items.add(new File(['shopping: [tea]'], 'notes.yaml'))
    return data
  })
  await page.dispatchEvent('main', 'drop', { dataTransfer })
  await expect(dialog.getByRole('alert')).toContainText('in no known format')
  await dialog.press('Shift')
  await expect(dialog).toHaveCSS('outline-style', 'none')
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), app.button('Choose a file…').click()])
  await chooser.setFiles(path.join(ROOT, 'shared/imports/testing/orderTotal.json'))
  await app.button('Change').click()
  await dialog.getByLabel('Or an agent’s address').fill(agent.here)
  await page.keyboard.press('Enter')
  await dialog.getByRole('checkbox', { name: /lab-slow/ }).uncheck()
  await expectAccessible(page, '[role=dialog]')
  model.close()
  agent.close()
})

test('workers: their dialog, one that is broken, and the files that one missed', async ({ app }) => {
  const flow = (value) => ({ inputs: [{ name: 'team', optional: true }], nodes: [{ id: 'say', type: 'set', value }] })
  app.writeFlow('digest', flow('As it was'))
  app.write('.agents/workers/inbox/WORKER.md', '---\nworkflow: digest\nwatch: inbox/*\n---\n')
  app.write('.agents/workers/broken/WORKER.md', '---\nworkflow: digest\nschedule: */5 * * * *\n---\n')
  await app.command('worker', 'on', 'inbox')
  const page = await app.open('digest')
  const dialog = page.getByRole('dialog')
  await (await paletteStep(page, 'A schedule')).click()
  await dialog.getByLabel('When', { exact: true }).fill('every weekday at 8:30')
  await page.keyboard.press('Escape')
  await (await paletteStep(page, 'A schedule')).click()
  await expect(dialog.getByLabel('Next three times').getByRole('listitem')).toHaveCount(3)
  await expectAccessible(page)
  await app.button('Add').click()
  await expect(dialog).toBeHidden()

  app.writeFlow('digest', flow('Edited'))
  await page.getByRole('log').getByRole('button', { name: 'Open Workers' }).first().click()
  await expect(page.getByRole('region', { name: 'broken' })).toContainText('Put quotes around')
  await expectAccessible(page)
  app.write('inbox/a.pdf', 'PDF')
  await page.getByRole('region', { name: 'inbox' }).getByRole('button', { name: 'Switch on' }).click()
  await expect(dialog).toContainText('inbox/a.pdf')
  await expectAccessible(page)
  await app.button('Run it').click()

  await app.button('Add a worker').click()
  await dialog.getByLabel('Workflow', { exact: true }).selectOption('digest')
  await dialog.getByLabel('Started by').selectOption('watch')
  const file = dialog.getByText('.agents/workers/digest-watch/WORKER.md')
  expect(await file.evaluate((line) => line.scrollWidth - line.clientWidth), 'cut from its path').toBe(0)
})

test('Settings opens at the section that an error names, and shows the HTTP API at work', async ({ app }) => {
  const site = await serveSite({})
  site.close()
  app.writeSettings({ api: { port: Number(new URL(site.here).port) } })
  app.writeFlow('f', { nodes: [{ id: 'get', type: 'api_call', url: site.here }] })
  const page = await app.open('f')
  await app.run()
  await app.runPanel.getByRole('button', { name: 'Open Settings' }).click()
  await expect(page.getByRole('region', { name: 'Web', exact: true })).toBeInViewport({ ratio: 1 })

  await page.getByRole('region', { name: 'HTTP API' }).getByRole('switch').click()
  await app.button('Copy the address').click()
  await expect.poll(() => app.clipboard()).toBe(site.here)
  await expectAccessible(page, '[aria-label="HTTP API"]')
})
