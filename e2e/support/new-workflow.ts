import { type App, expect } from './app.ts'

/** From Studio's list. It keeps the usual permission mode. */
export async function newNamedWorkflow(app: App, name: string) {
  const { page } = app
  await app.button('New workflow').first().click()
  await app.button('Create').click()
  await app.button('More for this workflow').click()
  await page.getByRole('menuitem', { name: 'Rename' }).click()
  await page.getByRole('dialog').getByLabel('Name', { exact: true }).fill(name)
  await app.button('Rename').click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(name)
}

/** Opens the dialog of the workflow's first worker. */
export async function startBy(app: App, kind: string) {
  await app.button('Fit the workflow in view').click()
  await app.page.getByRole('button', { name: /By hand/ }).click()
  await app.page.getByRole('option', { name: kind }).click()
}
