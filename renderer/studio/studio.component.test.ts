import { vi } from 'vitest'
import { listen } from '../../electron/connectors/http/testing/servers.ts'
import { startModel } from '../../electron/testing/model.ts'
import { expect, test } from '../testing/app.ts'

test('a first use: find a server, start from a template, change its agent, and see the prompt and the cost', async ({
  app,
}) => {
  const model = await startModel(({ line }) => `Done: ${line}`)
  const server = await listen(({ url }, response) =>
    url === '/v1/models'
      ? response.end(JSON.stringify({ data: [{ id: 'large' }, { id: 'small' }] }))
      : response.writeHead(307, { location: `${model.url}/chat/completions` }).end(),
  )
  vi.stubEnv('STEPWELL_LOCAL_PORTS', `,${server.port}`)
  const page = await app.launch()
  const { dialog } = app

  await app.button('Settings').click()
  await app.button('Find servers on this machine').click()
  await expect(page.getByLabel('Models of LM Studio')).toBeVisible()
  await app.button('Use LM Studio').click()
  await expect(page.getByLabel('Model', { exact: true })).toHaveValue('lm-studio/large')
  await page.getByLabel('Model', { exact: true }).fill('no provider')
  await page.keyboard.press('Enter')
  await expect(page.getByLabel('Model', { exact: true })).toHaveAttribute('aria-invalid', 'true')
  await page.keyboard.press('Escape')
  await expect(page.getByLabel('Model', { exact: true })).toHaveAttribute('aria-invalid', 'false')
  await app.button('Choose the model').click()
  await page.getByRole('option', { name: 'lm-studio/small' }).click()
  await expect(page.getByLabel('Model', { exact: true })).toHaveValue('lm-studio/small')
  await app.button('Test the model').click()
  await expect(page.getByText('It answered in')).toBeVisible()
  expect(model.requests).toMatchObject([{ model: 'small' }])
  app.settings({
    model: 'lm-studio/small',
    providers: { 'lm-studio': { base_url: model.url, prices: { small: { input: 1000, output: 1000 } } } },
  })

  await page.keyboard.press('Control+n')
  await dialog.getByRole('radio', { name: /Draft and refine/ }).click()
  await dialog.getByLabel('Permission mode').selectOption('Accept edits')
  await page.locator('.backdrop').click()
  await app.button('Create').click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('draft-and-refine')

  const file = '.agents/agents/editor.md'
  app.write(file, '---\n# Ours\ncolor: red\ntools: []\n---\nEdit.\n')
  const openEditor = async () => {
    await app.button('Agents').click()
    await page.getByRole('button', { name: /^editor/ }).click()
  }
  await app.button('Studio').click()
  await openEditor()
  await page.getByLabel('System prompt').fill('Edit like a poet.')
  await page.getByLabel('Temperature').pressSequentially('0.25')
  await app.button('Rules').click()
  await openEditor()
  await expect(page.getByLabel('System prompt')).toHaveValue('Edit like a poet.')
  await app.button('Discard').click()
  await expect(page.getByLabel('System prompt')).toHaveValue('Edit.')
  await app.button('Undo').click()
  await expect(page.getByLabel('System prompt')).toHaveValue('Edit like a poet.')
  app.write(file, 'Changed elsewhere')
  // As with Caps Lock on.
  await page.keyboard.press('Control+S')
  await app.button('Save mine over it').click()
  await expect
    .poll(() => app.read(file))
    .toBe('---\n# Ours\ncolor: red\ntools: []\ntemperature: 0.25\n---\nEdit like a poet.\n')

  await app.button('Workflows').click()
  await app.pick('draft-and-refine')
  await page.locator('.card').filter({ hasText: 'Tighten it' }).click()
  await app.field('Confidence gate').selectOption('ask')
  await app.field('Threshold').fill('0.5')
  await app.field('Skills').click()
  await page.getByRole('menuitemcheckbox', { name: 'plain-words', checked: true }).click()
  await page.keyboard.press('Escape')
  await app.save()
  expect(app.readFlow('draft-and-refine')).toContain('confidence_gate: 0.5')
  expect(app.readFlow('draft-and-refine')).not.toContain('skills')
  await app.field('Confidence gate').selectOption('off')
  await app.pressRun('A note')
  await expect(app.runStatus).toHaveText('Done')

  await app.button('Runs').click()
  await app.button('Spend').click()
  await expect(page.getByRole('region', { name: 'Spend' })).toContainText('/draft-and-refine$0.03')
  await page.locator('.opener').first().click()
  await app.runPanel.getByRole('button', { name: /Tighten it/ }).click()
  await page.getByRole('region', { name: 'Model calls' }).locator('summary').click()
  await app.button('Open large').click()
  await expect(dialog.getByRole('region', { name: 'Prompt' })).toContainText('Edit like a poet.')
  model.close()
})

test('workflows are duplicated, renamed with their runs, deleted and brought back', async ({ app }) => {
  const text = '\uFEFF# Kept by hand\r\nnodes: [{id: a,   type: set, value: 1}]\r\n'
  app.workflow('f', text)
  await app.command('run', 'f')
  const page = await app.launch()
  const choose = async (name, item) => {
    await app.button(`More for ${name}`).click()
    await page.getByRole('menuitem', { name: item }).click()
  }
  await choose('f', 'Duplicate')
  await expect.poll(() => app.readFlow('f-copy')).toBe(text)

  await choose('f', 'Rename')
  await page.getByLabel('Name', { exact: true }).fill('f copy')
  await app.button('Rename').click()
  await expect(page.getByRole('alert')).toContainText('There is already a workflow called f-copy.')
  await page.getByLabel('Name', { exact: true }).fill('Café')
  await app.button('Rename').click()
  await expect(app.button('More for cafe')).toBeVisible()
  expect([app.readFlow('f'), app.readFlow('cafe')]).toEqual([undefined, text])
  expect(await app.json('runs', 'cafe')).toHaveLength(1)

  await choose('cafe', 'Delete')
  await app.button('Delete').click()
  await expect.poll(() => app.readFlow('cafe')).toBeUndefined()
  await app.button('Undo').click()
  await expect(app.button('More for cafe')).toBeVisible()
  expect(app.readFlow('cafe')).toBe(text)
})
