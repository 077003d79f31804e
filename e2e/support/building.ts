import { type App, expect } from './app.ts'

// Building a workflow with the mouse and plain words.

export async function startBlank(app: App) {
  const page = await app.launch()
  await app.button('New workflow').first().click()
  await page.getByLabel('Permission mode').selectOption('Accept edits')
  await app.button('Create').click()
  await expect(page.getByRole('region', { name: 'Canvas' })).toBeVisible()
  return page
}

/** In the search that is open. */
export async function chooseStep({ page }: App, label: string) {
  const search = page.getByRole('dialog')
  await search.getByRole('combobox').fill(label)
  await search.getByRole('option').first().click()
}

export async function addAfter(app: App, id: string, label: string) {
  await app.button('Fit the workflow in view').click()
  await app.page.locator(`.react-flow__node[data-id="${id}"] .card-title`).first().click({ button: 'right' })
  await app.page.getByRole('menuitem', { name: 'Add a step' }).click()
  await chooseStep(app, label)
}

/** A line of Data to use. */
export function dataLine(app: App, name: string) {
  return app.inspector.getByRole('treeitem', { name, exact: true })
}

/** In the picker that is open. */
export async function pickField({ page }: App, label: string) {
  const picker = page.getByRole('dialog', { name: 'Pick a field' })
  await picker.getByRole('combobox').fill(label.split(' › ').at(-1))
  await picker.getByRole('treeitem', { name: label, exact: true }).click()
}
