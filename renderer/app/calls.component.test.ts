import { expect, test } from '../testing/app.ts'

test('the page shows markup as text, and can name no folder that was not opened', async ({ app }) => {
  const markup = '<img src=x onerror="document.title=1"><b>bold</b>'
  app.workflow('f', { nodes: [{ id: 'a', type: 'set', title: markup, value: markup }] })
  const page = await app.open('f')
  await app.pressRun()
  await app.runPanel.getByRole('tab', { name: 'Output' }).click()
  await expect(app.runPanel.getByRole('tabpanel')).toContainText(markup)
  // CodeMirror has images with no address, which hold the caret's place.
  await expect(page.locator('img[src], b')).toHaveCount(0)

  const ask = app.window.stepwell.call
  const redirect = { path: ['providers', 'anthropic', 'base_url'], value: 'http://127.0.0.1:9' }
  expect(await ask('settings.set', redirect)).toEqual({ error: expect.stringContaining('only in settings.yaml') })
  expect(await ask('workspaces.files', { workspace: app.home })).toEqual({
    error: expect.stringContaining('has not been opened'),
  })
  expect(await ask('workflows.read', { workspace: app.folder, name: '../../../f' })).toEqual({
    error: expect.stringContaining('no workflow'),
  })
})
