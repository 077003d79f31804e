import { expect, test } from '../testing/app.ts'

const ANSWER = [
  'Three months [lease.pdf, page 3](documents/samples/lease.pdf#page=3).',
  'See [the handbook](documents/samples/handbook.md#line=9), [gone.pdf](gone.pdf), [out](../home/settings.yaml), [pay](pay.txt).',
].join(' ')

test('a citation opens its file at that place, from the chat and from a run’s output', async ({ app }) => {
  await app.service.workflows.create(app.folder, 'ask', '', 'auto', 'ask-my-documents')
  // After a search, a model's made-up links would fail its step. Any other text may hold them.
  app.workflow('ask', { nodes: [{ id: 'answer', type: 'set', value: ANSWER }] })
  app.write('pay.txt', 'Private')
  app.settings({ permissions: { deny: ['read(pay.txt)'] } })
  const page = await app.launch()
  await page.locator('nav[aria-label=Views]').getByRole('button', { name: 'Chat' }).click()
  await page.getByRole('textbox', { name: 'Message' }).fill('/ask How much notice?')
  await app.button('Send').click()
  await expect(app.button('Copy')).toBeVisible()
  for (const [name, shown] of [
    ['lease.pdf, page 3', 'Page 3 of 3'],
    ['the handbook', /…\s+## Returns/],
    ['gone.pdf', 'The workspace has no file gone.pdf'],
    ['out', 'leads outside the workspace'],
    ['pay', 'denies reading pay.txt'],
  ]) {
    await app.button(name).click()
    await expect(app.dialog).toContainText(shown)
    await app.dialog.getByRole('button', { name: 'Close' }).click()
  }

  await app.button('Show the run').click()
  await page.getByRole('tab', { name: 'Output' }).click()
  await page.getByRole('list', { name: 'Citations' }).getByRole('button', { name: 'lease.pdf, page 3' }).click()
  await expect(app.dialog).toContainText('Page 3 of 3')
})

test('an embedding model is set and tested in Settings', async ({ app }) => {
  const model = await app.model()
  const page = await app.launch()
  await page.locator('nav[aria-label=Views]').getByRole('button', { name: 'Settings' }).click()
  const field = page.getByRole('textbox', { name: 'Embedding model' })
  await field.fill('local/embed')
  await field.press('Enter')
  await app.button('Test the embedding model').click()
  await expect(page.getByText(/It answered in/)).toBeVisible()
  expect([model.embedded, model.requests]).toEqual([[['OK']], []])
})
