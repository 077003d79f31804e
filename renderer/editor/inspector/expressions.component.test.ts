import { expect, test } from '../../testing/app.ts'

const FLOW = `inputs:
  - {name: limit, type: number, default: 100}
nodes:
  - {id: read-orders, type: read_file, path: orders.json, position: {x: 0, y: 0}}
  # What the customer gets
  - id: note
    type: set
    value: Hello
    position: {x: 280, y: 0}
  - {id: last, type: accumulate, position: {x: 280, y: 160}}
edges:
  - {from: read-orders, to: note}
  - {from: note, to: last}
`
const ORDERS = Array.from({ length: 2000 }, (_, index) => ({ customer: `Shop ${index}`, total: 150 + index }))

async function openAfterRun(app) {
  app.workflow('f', FLOW)
  app.write('orders.json', JSON.stringify(ORDERS))
  await app.command('run', 'f')
  return app.open('f')
}

test('a field completes expressions by keyboard, and shows their value on the last run’s data', async ({ app }) => {
  const page = await openAfterRun(app)
  const { keyboard } = page
  const options = page.getByRole('listbox', { name: 'Completions' }).getByRole('option')
  await app.card('note').click()
  const value = app.inspector.getByRole('combobox', { name: 'Value', exact: true })
  await value.fill('For ')
  await expect(value).toHaveAttribute('aria-expanded', 'false')

  await keyboard.type('{{ st')
  await expect(options).toHaveText([/^steps/, /^string\(\)/])
  await keyboard.press('Enter')
  await expect(options).toHaveText(['read-ordersRead a file'])
  await keyboard.press('Tab')
  await expect(options).toHaveText([/^text/, 'data2,000 items'])
  await keyboard.press('ArrowDown')
  await expect(value).toHaveAttribute('aria-activedescendant', options.last().element().id)
  await keyboard.press('Enter')
  await keyboard.type('[1].')
  await expect(options).toHaveText(['customer"Shop 1"', 'total151'])
  await keyboard.press('Escape')
  await expect(options).toHaveCount(0)
  await keyboard.press('Control+ ')
  await options.first().click()
  await expect(value).toBeFocused()
  await expect(value).toHaveValue('For {{ steps["read-orders"].data[1].customer }}')
  await expect(value).toHaveAccessibleDescription('Last run For Shop 1')

  // Keys may outrun the next list.
  const outrun = async (typed) => {
    await value.fill('{{ incoming.data[0].')
    await expect(options).toHaveCount(2)
    await keyboard.type(typed)
  }
  await outrun('tot\n!')
  await expect(value).toHaveValue('{{ incoming.data[0].total! }}')
  await outrun('total }}\n!')
  await expect(value).toHaveValue('{{ incoming.data[0].total }}\n!')

  await value.fill('{{ incoming.data[0].totl }}')
  await expect(value).toHaveAccessibleDescription(/Did you mean "total"/)
  await value.fill('{{ incoming.data.all(a, incoming.data.all(b, incoming.data.all(c, true))) }}')
  await expect(app.inspector.locator('[aria-busy=true]')).toBeVisible()
  await value.fill('{{ inputs.limit * 2 }}')
  await expect(value).toHaveAccessibleDescription('Last run 200')

  await app.inspector.getByRole('switch', { name: 'For each item of a list' }).click()
  await value.fill('{{ item.t')
  await expect(options).toHaveText(['total150', 'customer"Shop 0"'])
  await keyboard.press('Enter')
  await expect(value).toHaveAccessibleDescription('Last run 150')

  await app.link('read-orders', 'note').click()
  await app.field('Take this link').selectOption('when')
  await app.field('When: edit as').getByRole('radio', { name: 'Expression' }).click()
  await app.field('When').fill('out')
  await expect(options).toHaveCount(1)
  await keyboard.press('Enter')
  await keyboard.type('data[0].total > inputs.')
  await expect(options).toHaveText(['limit100'])
  await keyboard.press('Enter')
  await expect(app.field('When')).toHaveAccessibleDescription(/Last run true$/)
})

test('a problem under a field leaves out the field’s own key, and keeps any other name', async ({ app }) => {
  app.workflow('f', {
    nodes: [
      { id: 'each', type: 'group' },
      { id: 'look', parent: 'each', type: 'set', value: 1 },
      { id: 'save', type: 'save_file', path: '{{ steps.look.text }}', timeout: 'soon' },
    ],
    edges: [{ from: 'each', to: 'save' }],
  })
  await app.open('f')
  await app.card('save').click()
  await expect(app.inspector).toContainText('"look" is inside the group "each"')
  await expect(app.inspector).toContainText('This needs')
  await expect(app.inspector).not.toContainText('"timeout" needs')
})
