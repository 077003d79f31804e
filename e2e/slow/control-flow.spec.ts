import { card, clickLink, dragFromPalette, dragLink, link, pointOnLink } from '../support/canvas.ts'
import { expect, test } from '../support/model.ts'

const set = (id, value, x, rest = {}) => ({ id, type: 'set', value, position: { x, y: 0 }, ...rest })
const slow = {
  nodes: [set('first', 'go', 0), { id: 'draft', type: 'agent', instructions: 'Write.' }],
  edges: [{ from: 'first', to: 'draft' }],
}

test('a branch with a condition and a For each are built with the mouse, and the skipped branch is dimmed', async ({
  app,
}) => {
  app.write('orders.json', [{ tea: 'Sencha' }, { tea: 'Assam' }, { tea: 'Oolong' }])
  app.writeFlow('f', 'nodes: []\n')
  const page = await app.open('f')
  await dragFromPalette(page, 'Read a file', 140, 60)
  await app.field('File').fill('orders.json')
  await dragFromPalette(page, 'One way', 140, 240)
  await dragFromPalette(page, 'Set a value', 580, 160)
  await app.inspector.getByRole('switch', { name: 'For each item of a list' }).click()
  await app.field('Value').fill('{{ index + 1 }}. {{ item.tea }}')
  await dragFromPalette(page, 'Set a value', 580, 320)
  await app.field('Value').fill('Too few')

  await dragLink(page, 'read', 'choose')
  await dragLink(page, 'choose', 'value')
  await app.field('Take this link').selectOption('When a condition holds')
  await app.field('When: edit as').getByRole('radio', { name: 'Expression' }).click()
  await app.field('When').fill('size(output.data) > 2')
  await dragLink(page, 'choose', 'value_2')
  await expect(app.field('Take this link')).toHaveAccessibleDescription(/only if no other is taken/)
  await app.field('Take this link').selectOption('Otherwise')

  await app.run()
  await expect(app.runStatus).toHaveText('Done')
  expect(app.readFlow('f')).toMatch(/for_each: incoming.data\n/)
  await expect(card(page, 'value')).toContainText('3 items')
  await expect(card(page, 'value_2')).toHaveAttribute('data-status', 'skipped')
  await expect(card(page, 'value_2')).toHaveCSS('border-style', 'dashed')
  await card(page, 'read').click()
  await expect(link(page, 'choose', 'value_2')).toHaveCSS('opacity', '0.35')
  await expect(link(page, 'choose', 'value')).toHaveCSS('opacity', '1')

  await clickLink(page, 'choose', 'value')
  await expect(app.inspector).toContainText('Taken in this run. size(output.data) > 2 is true')
  await app.button('What is in value').click()
  await app.runPanel.getByRole('button', { name: 'Item 2' }).click()
  await expect(app.inspector.getByRole('region', { name: 'Output' })).toContainText('2. Assam')
})

test('links that run beside a loop, cross or fall steeply can each be clicked', async ({ app }) => {
  const edges = [
    { from: 'a', to: 'b' },
    { from: 'b', to: 'c' },
    { from: 'c', to: 'd' },
  ]
  const crossing = [
    { from: 'p', to: 's' },
    { from: 'r', to: 'q' },
  ]
  const nodes = [
    ...['a', 'b', 'c', 'd'].map((id, column) => set(id, id, column * 280)),
    ...['p', 'q', 'r', 's'].map((id, at) => set(id, id, 0, { position: { x: (at % 2) * 840, y: at < 2 ? 200 : 300 } })),
    set('top', 1, 0, { position: { x: 0, y: 420 } }),
    set('foot', 1, 0, { position: { x: 280, y: 720 } }),
  ]
  app.writeFlow('f', { nodes, edges: [...edges, ...crossing, { from: 'top', to: 'foot' }] })
  const page = await app.open('f')
  /** As a person does, who is slower than the + that comes up by a link. */
  async function restAndClick({ x, y }) {
    await page.mouse.move(0, 0)
    await expect(app.button('Add a step in between')).toBeHidden()
    await page.mouse.move(x, y)
    await expect(app.button('Add a step in between')).toBeVisible()
    await page.mouse.down()
    await page.mouse.up()
  }
  await dragLink(page, 'c', 'b', () => app.button('Make a loop').click())
  for (const { from, to } of [...edges, { from: 'c', to: 'b' }]) {
    await clickLink(page, from, to)
    await expect(app.inspector.getByRole('heading', { level: 2 })).toHaveText(`${from} → ${to}`)
  }
  for (const { from, to } of crossing) {
    const { x, y } = await pointOnLink(page, from, to, 0.47)
    await restAndClick({ x, y: y + (from === 'p' ? -1.5 : 1.5) })
    await expect(app.inspector.getByRole('heading', { level: 2 })).toHaveText(`${from} → ${to}`)
  }
  await restAndClick(await pointOnLink(page, 'top', 'foot', 0.45))
  await expect(app.inspector.getByRole('heading', { level: 2 })).toHaveText('top → foot')

  // The + stays while the pointer travels to it.
  const plus = await app.button('Add a step in between').boundingBox()
  for (let part = 0; part <= 1; part += 0.125) {
    const middle = await pointOnLink(page, 'top', 'foot')
    const [x, y] = [plus.x + plus.width / 2 - middle.x, plus.y + plus.height / 2 - middle.y]
    await page.mouse.move(middle.x + x * part, middle.y + y * part)
    await page.evaluate(() => new Promise(requestAnimationFrame))
  }
  await page.mouse.down()
  await page.mouse.up()
  await expect(page.getByRole('combobox', { name: 'Add a step in between' })).toBeFocused()
})

test('a run cut off by a kill goes on when the app starts', async ({ app, model }) => {
  app.writeSettings(model.settings)
  app.writeFlow('f', slow)
  await app.open('f')
  await app.run()
  await expect.poll(() => model.requests.length).toBe(1)
  await app.kill()
  model.finishReplies()

  await app.launch()
  await app.button('Runs').click()
  await app.page.locator('.run-table .opener').first().click()
  await expect(app.runStatus).toHaveText('Done')
  const { events } = await app.json('show', (await app.json('runs'))[0].run)
  expect(events.filter(({ step, type }) => step === 'first' && type === 'step.done')).toHaveLength(1)
})
