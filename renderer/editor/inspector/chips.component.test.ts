import { expect, test } from '../../testing/app.ts'

const FLOW = `nodes:
  - {id: rows, type: read_file, title: Stock, path: stock.csv}
  - id: note
    type: set
    for_each: steps.rows.data
    value: "{{item.sku}} twice is {{  item.qty*2 }}: "
edges:
  - {from: rows, to: note}
`

async function openNote(app) {
  app.write('stock.csv', 'sku,qty,"单价 ""net"""\nA-1,3,12.5\nB-2,4,\n')
  app.workflow('f', FLOW)
  const page = await app.open('f')
  await app.card('note').click()
  const value = app.field('Value')
  return {
    page,
    value,
    chips: value.locator('.data-chip'),
    data: app.inspector.getByRole('region', { name: 'Data to use' }),
  }
}

test('a field is clicked into a setting before any run, formatted, deleted whole and brought back', async ({ app }) => {
  const { page, value, chips, data } = await openNote(app)
  await expect(chips).toHaveText(['Item › sku', 'Item › qty*2'])
  await value.click()
  await expect(data.getByRole('treeitem', { name: 'Item › 单价' })).toContainText('12.5')
  await data.getByRole('treeitem', { name: 'Item › 单价' }).click()
  const picked = '{{item.sku}} twice is {{  item.qty*2 }}: {{ item["单价 \\"net\\""] }}'
  await expect(value).toHaveValue(picked)
  await expect(value).toBeFocused()

  await page.keyboard.press('Backspace')
  await expect(chips).toHaveCount(2)
  await page.keyboard.press('Control+z')
  await expect(value).toHaveValue(picked)

  await page.keyboard.press('Alt+Enter')
  const options = page.getByRole('dialog', { name: 'Item › 单价' })
  await expect(options).toContainText('Sample 12.5')
  await options.getByLabel('Format').selectOption('Number: 1234.57')
  await options.getByLabel('If it is empty').fill('no price')
  await expect(options).toContainText('Sample 12.50')
  await page.keyboard.press('Escape')
  await expect(chips.last()).toHaveText('Item › 单价 "net" 0.00, or “no price”')
  await app.save()
  expect((await app.json('run', 'f')).data).toEqual(['A-1 twice is 6: 12.50', 'B-2 twice is 8: no price'])
})

test('the picker works by keyboard, and a formula opens as its own text', async ({ app }) => {
  const { page, value, chips } = await openNote(app)
  await chips.last().click()
  await expect(value).toHaveText('Item › sku twice is {{ item.qty*2 }}:')
  await page.keyboard.type('0')
  await expect(value).toHaveValue('{{item.sku}} twice is {{  item.qty*20 }}: ')

  await value.fill('On ')
  await page.keyboard.press('Control+ ')
  await expect(page.getByRole('dialog', { name: 'Pick a field' }).getByRole('combobox')).toBeFocused()
  await page.keyboard.type('today\n')
  await expect(value).toHaveValue('On {{ run.date }}')
  await expect(value).toBeFocused()

  await page.keyboard.press('Control+ ')
  await expect(page.getByRole('dialog', { name: 'Pick a field' }).getByRole('combobox')).toBeFocused()
  await page.keyboard.press('Escape')
  await expect(value).toBeFocused()
})

test('no error shows while an expression is half typed, and it does once the field is left', async ({ app }) => {
  const { value } = await openNote(app)
  await value.fill('{{ nothing }}')
  await expect(value).toHaveAttribute('aria-invalid', 'true')
  await value.fill('{{ item.qty * ')
  await expect(value).toHaveAttribute('aria-invalid', 'false')
  await app.field('Title').click()
  await expect(value).toHaveAccessibleDescription(/has no closing/)
})

test('a chip follows its step’s title, and shows when its column has gone', async ({ app }) => {
  const { page, chips } = await openNote(app)
  app.write('other.csv', 'code,qty\nA-1,3\n')
  await app.card('rows').click()
  await app.field('Title').fill('Shelf')
  await app.field('File').fill('other.csv')
  await app.card('note').click()
  await expect(app.field('List')).toContainText('Shelf › Data')
  await expect(chips.first()).toHaveText('Item › sku not found')
  await chips.first().click()
  await page.getByRole('button', { name: 'Change', exact: true }).click()
  await page.getByRole('dialog', { name: 'Pick a field' }).getByRole('treeitem', { name: 'Item › code' }).click()
  await expect(chips.first()).toHaveText('Item › code')
})

test('fields that only a run can tell are one click away, and a step is seen between its input and its output', async ({
  app,
}) => {
  app.write('in.txt', '{"city": "Oslo"}')
  app.workflow('f', {
    nodes: [
      { id: 'read', type: 'read_file', path: 'in.txt' },
      { id: 'json', type: 'set', value: '{{ fromJson(incoming.text) }}' },
      { id: 'say', type: 'set', value: 'Hello ' },
    ],
    edges: [
      { from: 'read', to: 'json' },
      { from: 'json', to: 'say' },
    ],
  })
  await app.open('f')
  await app.card('say').click()
  await app.inspector.getByRole('treeitem', { name: 'Run up to json' }).click()
  await app.dialog.getByRole('button', { name: 'Run', exact: true }).click()
  await app.inspector.getByRole('treeitem', { name: 'json › city' }).click()
  await expect(app.field('Value')).toHaveAccessibleDescription('Last run Hello Oslo')

  await app.inspector.getByRole('button', { name: 'Side by side' }).click()
  await app.inspector.getByRole('button', { name: 'Run this step' }).click()
  await expect(app.inspector.getByRole('region', { name: 'Output', exact: true })).toContainText('Hello Oslo')
  await expect(app.inspector.getByRole('region', { name: 'Input', exact: true })).toContainText('city')
  await expect(app.field('Value')).toHaveValue('Hello {{ steps.json.data.city }}')
})
