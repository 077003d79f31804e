import path from 'node:path'
import { expect, ROOT, test } from '../support/app.ts'
import { card } from '../support/canvas.ts'

test('the starter refund is approved under its run, which is the README’s picture', async ({ app }) => {
  const page = await app.launch({ folder: null })
  await app.button('All workflows').click()
  await app.pick('refund')
  await app.run()
  await app.runPanel.getByRole('button', { name: 'Answer' }).click()
  await page.getByLabel('Note', { exact: true }).fill('The tin was dented.')
  await app.button('Approve').click()
  await expect(app.runStatus).toHaveText('Done')
  await expect(card(page, 'refuse')).toHaveAttribute('data-status', 'skipped')
  await card(page, 'ask').click()
  await expect(app.inspector.getByRole('region', { name: 'Output' })).toContainText('The tin was dented.')
  if (process.env.UPDATE_PICTURE) await page.screenshot({ path: path.join(ROOT, 'docs/window.png') })
})
