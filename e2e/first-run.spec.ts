import fs from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import { card, dragFromPalette, dragLink } from './support/canvas.ts'
import { expect, test } from './support/model.ts'

test('a first start lands on a workflow that runs with no key, model or network', async ({ app }) => {
  const page = await app.launch({ folder: null })
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('welcome')
  await app.run()
  await expect(app.runStatus).toHaveText('Done')
  const reports = path.join(app.home, 'Starter/reports')
  expect(fs.readFileSync(path.join(reports, fs.readdirSync(reports)[0]), 'utf8')).toContain(
    '5 orders, 2 of them over 100.',
  )

  await card(page, 'orders').click()
  const output = app.inspector.getByRole('region', { name: 'Output' })
  await expect(output.getByRole('row').nth(2)).toHaveText('A-102Gyokuro4140')
  await output.getByRole('radio', { name: 'Tree' }).click()
  await expect(output).toContainText('5 items')
  await card(page, 'save').click()
  await expect(app.inspector.getByRole('region', { name: 'File as filled in' })).toContainText(
    /reports\/\d{4}-\d\d-\d\d\.md/,
  )
  await expect(app.inspector.getByRole('region', { name: 'Input' })).toContainText('## This week')

  const { height } = await app.runPanel.boundingBox()
  await page.getByRole('separator', { name: 'Height of the run panel' }).press('ArrowUp')
  await expect.poll(async () => (await app.runPanel.boundingBox()).height).toBeGreaterThan(height)
})

test('read, gather, agent and save are built with the mouse, run live, and leave a receipt', async ({ app, model }) => {
  app.write('notes/tea.md', 'Thé vert.')
  const page = await app.launch()

  await app.button('Settings').click()
  await app.button('Add a model server').click()
  await page.getByRole('dialog').getByLabel('Address').fill(model.url)
  await page.getByRole('dialog').getByLabel('Model', { exact: true }).fill('test')
  await app.button('Add').click()
  await expect(page.getByRole('contentinfo')).toContainText('local/test')

  await app.button('Studio').click()
  await app.button('New workflow').click()
  await page.getByLabel('Permission mode').selectOption('Accept edits')
  await app.button('Create').click()

  await dragFromPalette(page, 'Read a file', 150, 80)
  await app.field('File').fill('notes/{{ input }}.md')
  await dragFromPalette(page, 'Gather', 480, 120)
  await dragFromPalette(page, 'Agent', 200, 280)
  await app.field('Instructions').fill('Write a brief on {{ input }}.')
  await dragFromPalette(page, 'Save to a file', 540, 320)
  await app.field('File').fill('briefs/out.md')
  await dragLink(page, 'read', 'gather')
  await dragLink(page, 'gather', 'agent')
  await dragLink(page, 'agent', 'save')
  await app.save()
  expect(app.readFlow('untitled')).toMatch(
    /^mode: accept-edits\nnodes:\n {2}- id: read\n {4}type: read_file\n {4}path: .*notes/,
  )
  expect(app.readFlow('untitled')).toContain(
    'edges:\n  - {from: read, to: gather}\n  - {from: gather, to: agent}\n  - {from: agent, to: save}\n',
  )

  await app.run('tea')
  await app.runPanel.getByRole('tab', { name: 'Stream' }).click()
  await expect(app.runPanel.getByRole('article').getByRole('paragraph')).toHaveText('Tea sales are up')
  await expect(card(page, 'agent')).toHaveAttribute('data-status', 'running')
  await expect(page.getByRole('contentinfo')).toContainText('/untitled 2/4')
  model.finishReplies()
  await expect(app.runStatus).toHaveText('Done')
  expect(app.read('briefs/out.md')).toBe('Tea sales are up, and tins are low.')
  expect(model.requests[0].body.messages.at(-1).content).toMatch(/^Write a brief on tea\..*## read\n\nThé vert\./s)

  await app.quit()
  const again = await app.launch({ folder: null })
  await expect(again.getByRole('heading', { level: 1 })).toHaveText('untitled')
  await app.button('Past runs').click()
  await again.getByRole('region', { name: 'Runs' }).getByRole('button').click()
  await expect(app.runStatus).toHaveText('Done')
  await expect(card(again, 'agent')).toHaveAttribute('data-status', 'done')
  // The server has no prices in the settings, and an unknown price is never $0.
  await expect(app.runPanel.getByRole('button', { name: /agent/ })).toContainText('1local/test1,20080unknown')

  await app.button('Copy the receipt').click()
  await again.getByRole('menuitem', { name: 'As Markdown' }).click()
  await expect
    .poll(() => app.clipboard())
    .toMatch(/\| agent \| done \| .* \| 1 \| local\/test \| 1,200 \| 80 \| unknown \|/)
  await app.button('Copy the receipt').click()
  await again.getByRole('menuitem', { name: 'As JSON' }).click()
  await expect.poll(() => app.clipboard()).toMatch(/^\{/)
  const [{ run }] = await app.json('runs')
  expect(JSON.parse(await app.clipboard())).toEqual(await app.json('show', run))
})

test('another folder is opened, and both are remembered', async ({ app }) => {
  app.writeFlow('stock', { nodes: [{ id: 'a', type: 'set', value: 1 }] })
  await app.launch({ folder: null })
  await app.inMain(({ dialog }, folder) => {
    globalThis.startedIn = []
    dialog.showOpenDialog = async (_window, { defaultPath }) => {
      globalThis.startedIn.push(defaultPath)
      return { canceled: false, filePaths: [folder] }
    }
  }, app.workspace)
  await app.button('Workspace: Starter').click()
  await app.page.getByRole('menuitem', { name: 'Open a folder' }).click()
  await expect(app.button('More for stock')).toBeVisible()
  await app.button('Workspace: shop').click()
  await app.page.getByRole('menuitem', { name: 'Open a folder' }).click()
  await expect.poll(() => app.inMain(() => globalThis.startedIn)).toEqual([homedir(), app.root])

  await app.quit()
  await app.launch({ folder: null })
  await app.button('Workspace: shop').click()
  await app.page.getByRole('menuitem', { name: 'Starter' }).click()
  await expect(app.page.getByRole('heading', { level: 1 })).toHaveText('welcome')

  await app.button('Run').click()
  await expect(app.page.getByRole('dialog')).toBeVisible()
  await app.command(app.workspace)
  await expect(app.button('Workspace: shop')).toBeVisible()
  await expect(app.page.getByRole('dialog')).toHaveCount(0)

  // A menu stays open while a workflow arrives behind it.
  await app.button('Workspace: shop').click()
  await app.command(`${app.workspace}/.agents/workflows/stock.flow.yaml`)
  await expect(card(app.page, 'a')).toBeVisible()
  await expect(app.page.getByRole('menu')).toBeFocused()

  await app.inMain(({ BrowserWindow }, url) => BrowserWindow.getAllWindows()[0].loadURL(url), `${app.page.url()}?fresh`)
  await expect(app.button('More for stock')).toBeVisible()
})
