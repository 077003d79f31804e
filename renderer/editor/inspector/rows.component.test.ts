import { expect, test } from '../../testing/app.ts'

const flow = (keys) => `nodes:
  - {id: rows, type: read_file, path: rows.csv, position: {x: 0, y: 0}}
  - {id: keep, type: list, ${keys}position: {x: 280, y: 0}}
edges:
  - {from: rows, to: keep}
`

async function open(app, keys = '') {
  app.write('rows.csv', 'sku,city,total\n007,Paris,150\n008,PARIS,\n009,Rome,900\n010,paris,101.50\n011,Paris,9\n')
  app.workflow('f', flow(keys))
  await app.open('f')
  await app.card('keep').click()
}

const pick = (app, name) => app.page.getByRole('dialog').getByRole('treeitem', { name, exact: true }).click()
const view = (app, label, name) => app.field(`${label}: edit as`).getByRole('radio', { name }).click()

test('a list is filtered, sorted and reshaped by pointing', async ({ app }) => {
  await open(app)
  const where = app.field('Keep if')
  await where.getByRole('button', { name: 'Field: pick one' }).click()
  await pick(app, 'Item › total')
  await where.getByLabel('Operator').selectOption('is more than')
  await where.getByLabel('Value').fill('100')
  await where.getByRole('button', { name: 'Add a condition' }).click()
  await where.getByRole('button', { name: 'Field: pick one' }).click()
  await pick(app, 'Item › city')
  // A row that is half filled in stops a run, and outlasts a look at another step.
  await expect(app.button('1 problem')).toBeVisible()
  await app.card('rows').click()
  await app.card('keep').click()
  await where.getByLabel('Value').last().fill('Paris')
  await app.field('Sort by').selectOption('Item › total')

  await app.button('From data, to Make each item into').click()
  await pick(app, 'Item › sku')
  for (const [place, name, value] of [
    [2, 'qty', '7'],
    [3, 'code', '007'],
    [4, 'label', '7'],
  ]) {
    await app.button('Add to Make each item into').click()
    await app.field(`Make each item into ${place}: name`).fill(name)
    await app.field(`Make each item into ${place}: name`).press('Enter')
    await app.field(`Make each item into ${place}: value`).fill(value)
  }
  await app.button('Make each item into 4: type, Number').click()
  await app.page.getByRole('menuitem', { name: 'Text' }).click()
  await app.field('Make each item into 4: value').fill('8')
  await app.save()
  const rest = { qty: 7, code: '007', label: '8' }
  expect((await app.json('run', 'f')).data).toEqual([
    { sku: '010', ...rest },
    { sku: '007', ...rest },
  ])
})

test('looking at what was written by hand changes no byte, and what rows cannot show stays an expression', async ({
  app,
}) => {
  const keys = `where: "item.sku=='007'", skip_if: 1 + 1 > 2, sort_by: -double(item.total), select: {a: [1.50, "{{item.sku}}"]}, `
  await open(app, keys)
  await expect(app.field('Keep if').getByLabel('Value')).toHaveValue('007')
  await view(app, 'Keep if', 'Expression')
  await expect(app.field('Keep if')).toHaveValue("item.sku=='007'")
  await view(app, 'Skip if', 'Rows')
  await expect(app.inspector).toContainText('Rows cannot show this expression.')
  await view(app, 'Sort by', 'Field')
  await expect(app.field('Make each item into 1.1: value')).toHaveValue('1.5')
  await view(app, 'Make each item into', 'JSON')
  await view(app, 'Make each item into', 'Rows')
  await expect(app.button('Save')).toBeDisabled()
})

test('a problem is mended from the list of problems, and undone in one step', async ({ app }) => {
  await open(app, 'wher: item.total > 1, ')
  await app.button('1 problem').click()
  await app.page.getByRole('menuitem', { name: 'Change to “where”' }).click()
  await expect(app.field('Keep if').getByLabel('Value')).toHaveValue('1')
  await app.button('Undo').click()
  await expect(app.button('Save')).toBeDisabled()
})
