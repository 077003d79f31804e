import { expect, test } from '../support/app.ts'
import { card } from '../support/canvas.ts'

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
  app.writeFlow('f', FLOW)
  app.write('orders.json', ORDERS)
  await app.command('run', 'f')
  return app.open('f')
}

test('the YAML view follows the selection, completes, explains and marks', async ({ app }) => {
  const page = await openAfterRun(app)
  const { keyboard } = page
  const lines = page.locator('.view-lines')
  const heading = app.inspector.getByRole('heading', { level: 2 })
  const take = async (label) => {
    await expect(page.locator('.suggest-widget.visible .focused .label-name')).toHaveText(label)
    await keyboard.press('Tab')
  }
  await card(page, 'note').click()
  await page.getByRole('radio', { name: 'YAML' }).click()
  await expect(page.locator('.marked-line')).toHaveCount(4)
  await expect(page.locator('.active-line-number')).toHaveText('6')
  await keyboard.press('ArrowUp')
  await keyboard.press('ArrowUp')
  await expect(heading).toHaveText('Read a file')
  await expect(page.locator('.marked-line')).toHaveCount(1)

  await lines.getByText('accumulate').hover()
  await expect(page.locator('.monaco-hover:visible')).toContainText('Joins its inputs')

  await lines.getByText('Hello').click()
  await expect(heading).toHaveText('Set a value')
  await keyboard.press('End')
  await keyboard.type('\nski')
  await take('skip_if')
  await keyboard.type('incoming.data[0].to')
  await take('total')
  await keyboard.type(' > 1')
  await keyboard.press('ControlOrMeta+End')
  await expect(heading).toHaveText('note → last')
  await keyboard.type('  - {from: last, to: read')
  await take('read-orders')
  await expect(page.locator('.squiggly-error')).toHaveCount(1)
  await keyboard.type(', lo')
  await take('loop')
  await keyboard.type('2')
  await expect(page.locator('.squiggly-error')).toHaveCount(0)
  await expect(heading).toHaveText('last → read-orders')
  await app.save()
  expect(app.readFlow('f')).toBe(
    `${FLOW.replace('Hello', 'Hello\n    skip_if: incoming.data[0].total > 1')}  - {from: last, to: read-orders, loop: 2}`,
  )

  await lines.getByText('accumulate').click()
  await page.getByRole('radio', { name: 'Canvas' }).click()
  await expect(page.locator('.react-flow__node.selected')).toHaveAttribute('data-id', 'last')
})

test('the built command works out the methods of a text as the source does', async ({ app }) => {
  const value = ['{{ "%.2f".format([2.5]) }}', '{{ "abc".substring(1.0) }}', '{{ "a,b".split(",", 1) }}']
  app.writeFlow('f', { nodes: [{ id: 'texts', type: 'set', value }] })
  expect(await app.json('run', 'f')).toMatchObject({ error: null, data: ['2.50', 'bc', ['a,b']] })
})
