import path from 'node:path'
import { vi } from 'vitest'
import { expect, test } from '../testing/app.ts'
import { dialog } from '../testing/electron.ts'

const READ = { nodes: [{ id: 'read', type: 'read_file', title: 'Read it', path: '{{ input }}' }] }

test('the home and a search follow the runs, a group is gone on from, and the table is exported', async ({ app }) => {
  app.workflow('f', READ)
  const page = await app.launch()
  await expect(page.getByRole('listitem')).toContainText('No runs yet')
  for (const input of ['a.txt', 'b.txt']) await app.command('run', 'f', input)
  const group = page.getByRole('region', { name: 'f: 2 runs failed at Read it' })
  await expect(group).toContainText('b.txt')

  await app.button('Last runs of f: 2 failed').click()
  const rows = page.getByRole('table', { name: 'Runs' }).locator('tbody tr')
  await page.getByLabel('Search the runs').fill('A.TXT')
  await expect(rows).toHaveCount(1)
  await app.command('run', 'f', 'data.txt')
  await expect(rows).toHaveCount(2)

  await page.getByLabel('Status', { exact: true }).selectOption('Failed')
  app.write('a.txt', 'A')
  await app.button('Go on from all').click()
  await app.dialog.getByRole('button', { name: 'Go on' }).click()
  await expect(rows).toHaveText([/data\.txt/, /data\.txt.*Gone on from/])
  await page.getByLabel('Status', { exact: true }).selectOption('Mended')
  await expect(rows).toHaveCount(1)
  const asking = vi.spyOn(dialog, 'showSaveDialog').mockResolvedValue({ filePath: path.join(app.folder, 'runs.csv') })
  await app.button('Export').click()
  await expect.poll(() => app.read('runs.csv')).toMatch(/^\uFEFFRun,.*\n\w+,Mended,f,a\.txt,.*\n$/)
  asking.mockResolvedValue({ canceled: true })
  await app.button('Export').click()
  await expect
    .poll(() => asking.mock.calls.map(([, { defaultPath }]) => defaultPath))
    .toEqual(['runs.csv', path.join(app.folder, 'runs.csv')])
  await app.button('Mended').click()
  await expect(app.runStatus).toHaveText('Done')
})

test('a waiting run says what it asks, and failed items are gone on from at their receipt', async ({ app }) => {
  app.workflow('asks', { nodes: [{ id: 'ask', type: 'human_task', instructions: 'Refund it?' }] })
  app.workflow('f', { nodes: [{ ...READ.nodes[0], for_each: '["a.txt"]', path: '{{ item }}', keep_going: true }] })
  await app.command('run', 'asks')
  await app.command('run', 'f', 'Stock')
  const page = await app.launch()
  await app.button('Runs').click()
  await expect(page.locator('tbody tr')).toHaveText([/1 failed item/, /Waits for you: Refund it\?/])
  await app.button('Stock').click()
  await expect(app.runPanel.getByRole('img', { name: 'Done, with problems' })).toBeVisible()
  await expect(app.runPanel.getByRole('button', { name: /^Go on/ })).toHaveText(['Go on from these'])
  await expect(app.runPanel.locator('.notice')).toHaveCount(0)
  app.write('a.txt', 'A')
  await app.button('Go on from these').click()
  await app.dialog.getByRole('button', { name: 'Go on' }).click()
  await expect.poll(async () => (await app.command('runs')).stdout, { timeout: 10_000 }).toContain('mended by')
})

test('a failure in the chat leads to the run that mended it', async ({ app }) => {
  app.workflow('f', READ)
  const page = await app.launch()
  await app.button('Chat').click()
  await page.getByRole('textbox', { name: 'Message' }).fill('/f a.txt')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toContainText('a.txt')
  app.write('a.txt', 'A')
  await app.command('rerun', (await app.json('runs'))[0].run)
  await expect(page.getByRole('article')).toContainText('Mended')
  await app.button('Show that run').click()
  await expect(app.runStatus).toHaveText('Done')
})

test('a budget is set in Settings, and the home switches a worker on and asks once for the runs that wait', async ({
  app,
}) => {
  app.workflow('f', { nodes: [{ id: 'a', type: 'set', value: 1 }] })
  app.write('.agents/workers/hook/WORKER.md', '---\nworkflow: f\nwebhook: true\n---\n')
  const page = await app.launch()
  await app.button('Settings').click()
  const budget = page.getByRole('region', { name: 'Budget' })
  for (const typed of ['1,50', '$0']) {
    await budget.getByRole('textbox').fill(typed)
    await page.keyboard.press('Enter')
    await expect(budget).toContainText(typed === '$0' ? 'Once it is spent' : 'Needs a number')
  }
  await app.button('Studio').click()
  await expect(page.getByRole('region', { name: 'At a glance' })).toContainText('$0 of $0')
  const worker = page.getByRole('switch', { name: 'Worker hook' })
  await worker.click()
  await expect(worker).toHaveAttribute('aria-checked', 'true')
  for (const body of ['a', 'b', 'c']) await app.service.triggers.receiveWebhook(app.folder, 'hook', body)
  await expect(page.getByRole('region', { name: 'Needs attention' })).toContainText('3 runs wait')
  await app.button('Decide').click()
  await app.dialog.getByRole('button', { name: 'Run all that wait' }).click()
  await expect(app.button('Last runs of f: 3 done')).toBeVisible()
})
