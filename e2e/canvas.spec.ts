import { parse } from 'yaml'
import { expect, test } from './support/app.ts'
import { card, centreOf, drag, link, onCanvas, paletteStep, pointOnLink } from './support/canvas.ts'

const PAIR = `# Kept by hand
nodes:
  - {id: a, type: set, value: 2, position: {x: 0, y: 0}}
  - {id: b, type: set, title: Double it, value: "{{ steps.a.data * 2 }}", position: {x: 280, y: 0}}
edges:
  - {from: a, to: b, when: output.data > 1}
`

const selected = (page) => page.locator('.react-flow__node.selected')

async function saved(app, name = 'f') {
  await app.save()
  return parse(app.readFlow(name))
}

async function pick(page, search, words) {
  await expect(page.getByRole('combobox', { name: search, exact: true })).toBeFocused()
  await page.keyboard.type(`${words}\n`)
}

test('steps are added by a double click, a dropped link and the + on a link, and line up when dragged', async ({
  app,
}) => {
  app.writeFlow('f', PAIR)
  const page = await app.open('f')
  const below = await onCanvas(page, 200, 560)
  await page.mouse.dblclick(below.x, below.y)
  await pick(page, 'Add a step', 'gath')
  const { x, y } = await centreOf(card(page, 'gather'))
  expect(Math.hypot(x - below.x, y - below.y)).toBeLessThan(5)

  await drag(page, await centreOf(card(page, 'gather').locator('.source')), await onCanvas(page, 420, 620))
  await pick(page, 'Add a step after gather', 'timer')
  await expect(link(page, 'gather', 'wait')).toBeAttached()

  const from = await centreOf(card(page, 'wait'))
  await page.mouse.down()
  await page.mouse.move(from.x, from.y - 10, { steps: 2 })
  await page.mouse.move(from.x, y + 4, { steps: 4 })
  await expect(page.locator('.guide')).toHaveCount(1)
  await page.mouse.up()

  const middle = await pointOnLink(page, 'a', 'b')
  await page.mouse.move(middle.x, middle.y)
  await app.button('Add a step in between').click()
  await pick(page, 'Add a step in between', 'if')
  const { nodes, edges } = await saved(app)
  const places = Object.fromEntries(nodes.map(({ id, position }) => [id, position]))
  expect(places.wait.y).toBe(places.gather.y)
  expect([places.choose, places.b]).toEqual([
    { x: 280, y: 12 },
    { x: 560, y: 0 },
  ])
  expect(edges).toEqual([
    { from: 'a', to: 'choose', when: 'output.data > 1' },
    { from: 'gather', to: 'wait' },
    { from: 'choose', to: 'b' },
  ])

  for (let undone = 0; undone < 4; undone++) await page.keyboard.press('ControlOrMeta+z')
  await app.save()
  expect(app.readFlow('f')).toBe(PAIR)
})

test('several steps are copied as YAML, pasted into another workflow, duplicated, cut and tidied', async ({ app }) => {
  app.writeFlow('f', PAIR)
  app.writeFlow('g', 'nodes:\n  - {id: a, type: set, value: mine, position: {x: 0, y: 0}}\n')
  const page = await app.open('f')
  await page.keyboard.down('Shift')
  await drag(page, await onCanvas(page, 10, 200), await onCanvas(page, 880, 520))
  await page.keyboard.up('Shift')
  await expect(app.inspector).toContainText('2 steps and 1 link are selected.')
  await page.keyboard.press('ControlOrMeta+c')
  await expect.poll(async () => parse(await app.clipboard())).toEqual(parse(PAIR))

  await app.button('All workflows').click()
  await app.pick('g')
  await page.getByRole('region', { name: 'Canvas' }).click({ button: 'right', position: { x: 360, y: 120 } })
  await page.getByRole('menuitem', { name: 'Paste' }).click()
  await expect(selected(page)).toHaveCount(2)
  await page.keyboard.press('ControlOrMeta+d')
  const { nodes, edges } = await saved(app, 'g')
  expect(nodes.map(({ id, value }) => `${id} ${value}`)).toEqual([
    'a mine',
    'a_2 2',
    'b {{ steps.a_2.data * 2 }}',
    'a_3 2',
    'b_2 {{ steps.a_3.data * 2 }}',
  ])
  expect(edges.map(({ from, to }) => `${from} ${to}`)).toEqual(['a_2 b', 'a_3 b_2'])

  await page.keyboard.press('ControlOrMeta+x')
  await expect(card(page, 'b_2')).toHaveCount(0)
  expect(await app.clipboard()).toContain('id: b_2')
  await app.inMain(({ clipboard }) => clipboard.writeText('Just words'))
  await page.keyboard.press('ControlOrMeta+v')
  await expect(page.getByRole('log')).toContainText('The clipboard holds no steps.')

  await card(page, 'b').click()
  await card(page, 'a').click({ modifiers: ['ControlOrMeta'] })
  await expect(selected(page)).toHaveCount(2)
  await page.keyboard.press('Shift+ArrowDown')
  await page.keyboard.press('Escape')
  await page.keyboard.press('Shift+T')
  await expect
    .poll(async () => (await card(page, 'b').boundingBox()).y - (await card(page, 'a_2').boundingBox()).y)
    .toBeCloseTo(0)
})

test('a note is written, moved, resized and deleted, and a step is switched off and on', async ({ app }) => {
  const file = PAIR.replace('title: Double it', 'skip_if: input == ""')
  app.writeFlow('f', file)
  const page = await app.open('f')
  const spot = await onCanvas(page, 300, 140)
  await page.mouse.move(spot.x, spot.y)
  await page.keyboard.press('n')
  await expect(page.getByLabel('Text of the note')).toBeFocused()
  await page.keyboard.type('**Mnd** <b>')
  for (let back = 0; back < 8; back++) await page.keyboard.press('ArrowLeft')
  await page.keyboard.type('i')
  await page.keyboard.press('Escape')
  await expect(page.locator('.note strong')).toHaveText('Mind')
  await expect(page.locator('.note')).toHaveText('Mind <b>')
  const [before] = (await saved(app)).notes

  await drag(page, spot, { x: spot.x, y: spot.y - 60 })
  const corner = await centreOf(page.locator('.note .handle'))
  await drag(page, corner, { x: corner.x + 80, y: corner.y + 40 })
  const [after] = (await saved(app)).notes
  expect(after.position.y).toBeLessThan(before.position.y)
  expect(after.size).toEqual({ width: 304, height: 160 })
  await page.keyboard.press('Delete')

  await card(page, 'b').click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Switch off or on' }).click()
  await expect(card(page, 'b').getByRole('img', { name: 'Switched off' })).toBeVisible()
  await app.run('go')
  await expect(app.runStatus).toHaveText('Done')
  await expect(card(page, 'b')).toContainText('Skipped')
  await card(page, 'b').click()
  await page.keyboard.press('d')
  expect(await saved(app)).toEqual(parse(file))
})

test('a long workflow opens readably, has a minimap and a search, and the panes give way to it', async ({ app }) => {
  const nodes = Array.from({ length: 100 }, (_, index) => ({ id: `s${index}`, type: 'set', value: `say "${index}"` }))
  app.writeFlow('f', { nodes, edges: nodes.slice(1).map(({ id }, index) => ({ from: `s${index}`, to: id })) })
  const page = await app.launch()
  const widthOf = async (locator) => (await locator.boundingBox()).width
  const rail = page.getByRole('navigation')
  const wideRail = await widthOf(rail)
  await app.pick('f')
  await expect(card(page, 's0')).toBeInViewport({ ratio: 1 })
  await expect(card(page, 's0').locator('.card-line')).toBeVisible()
  expect(await widthOf(rail)).toBeLessThan(wideRail)
  await expect(rail).toHaveText('')
  const titleSize = (title) =>
    parseFloat(getComputedStyle(title).fontSize) * (title.getBoundingClientRect().width / title.offsetWidth)
  expect(await card(page, 's0').locator('.card-title').evaluate(titleSize)).toBeCloseTo(12, 0)
  await expect(page.getByRole('button', { name: /By hand/ })).toBeInViewport({ ratio: 1 })
  const focusFrame = () => page.locator('.canvas').evaluate((canvas) => getComputedStyle(canvas, '::after').content)
  expect(await focusFrame()).toBe('none')
  await app.button('Steps').focus()
  await page.keyboard.press('Tab')
  expect(await focusFrame()).toBe('""')
  await app.button('Steps').click()
  const labels = page.getByRole('group', { name: 'Steps to add' }).locator('.one-line')
  await expect(labels.first()).toBeVisible()
  const cut = await labels.evaluateAll((all) => all.filter((label) => label.scrollWidth > label.clientWidth).length)
  expect(cut, 'labels cut short in the palette').toBe(0)

  await page.keyboard.press('ControlOrMeta+f')
  await pick(page, 'Find a step', '"37"')
  await expect(card(page, 's37')).toBeInViewport({ ratio: 1 })
  await expect(app.field('Value')).toHaveText('say "37"')
  await page.getByRole('img', { name: 'Minimap' }).click()
  await expect(card(page, 's50')).toBeInViewport()
  await (await paletteStep(page, 'Stop')).click()
  await expect(card(page, 'stop')).toBeInViewport()

  const { x, width } = await app.inspector.boundingBox()
  await drag(page, { x, y: 400 }, { x: x - 100, y: 400 })
  await app.button('Fold or open the inspector').click()
  await expect(app.inspector).toBeHidden()
  await page.keyboard.press('ControlOrMeta+i')
  await expect.poll(() => widthOf(app.inspector)).toBeCloseTo(width + 100, -1)

  await page.keyboard.press('?')
  await expect(page.getByRole('dialog', { name: 'Shortcuts' })).toContainText('Tidy the layoutShift+T')
  await page.keyboard.press('Escape')
  const canSave = () =>
    app.inMain(
      ({ Menu }) =>
        Menu.getApplicationMenu()
          .items.flatMap(({ submenu }) => submenu.items)
          .find(({ label }) => label === 'Save').enabled,
    )
  await expect.poll(canSave).toBe(true)
  await app.button('Studio › Secrets').click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Secrets')
  await expect.poll(canSave).toBe(false)
  await page.keyboard.press('ControlOrMeta+1')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Workflows')
})

test('a workflow is built and run by keyboard alone', async ({ app }) => {
  const page = await app.launch()
  const { keyboard } = page
  async function tabTo(locator) {
    await expect(locator).toBeVisible()
    for (let tabs = 0; tabs < 40 && !(await locator.evaluate((found) => found === document.activeElement)); tabs++)
      await keyboard.press('Tab')
    await expect(locator).toBeFocused()
  }
  async function addSet(search, value) {
    await keyboard.press('a')
    await pick(page, search, 'set')
    await keyboard.press('Enter')
    await tabTo(app.field('Value'))
    await keyboard.type(value)
    await keyboard.press('Escape')
    await expect(page.getByRole('region', { name: 'Canvas' })).toBeFocused()
  }

  await keyboard.press('ControlOrMeta+n')
  await expect(page.getByLabel('Search the templates')).toBeFocused()
  await keyboard.press('Enter')
  await expect(page.getByRole('region', { name: 'Canvas' })).toBeFocused()
  await addSet('Add a step', '{{ incoming.text }}a')
  await addSet('Add a step after value', '{{ incoming.text }}b')

  await keyboard.press('l')
  await pick(page, 'Link value_2 to', 'value')
  await expect(page.getByRole('dialog').getByLabel('Times back, at most')).toBeFocused()
  await keyboard.type('1\n')
  await expect(page.getByRole('region', { name: 'Canvas' })).toBeFocused()
  await keyboard.press('ControlOrMeta+ArrowLeft')
  await expect(selected(page)).toHaveAttribute('data-id', 'value')

  await keyboard.press('Enter')
  await tabTo(app.inspector.getByText('Id and links'))
  await keyboard.press('Enter')
  await keyboard.press('Tab')
  await keyboard.type('oops')
  await keyboard.press('Escape')
  await expect(app.field('Id')).toHaveValue('value')
  await tabTo(app.inspector.getByRole('button', { name: 'To value_2' }))
  await keyboard.press('Enter')
  await keyboard.press('a')
  await pick(page, 'Add a step in between', 'parallel')

  await keyboard.press('ControlOrMeta+Enter')
  await expect(page.getByRole('dialog').getByLabel('Input', { exact: true })).toBeFocused()
  await keyboard.type('>')
  await keyboard.press('ControlOrMeta+Enter')
  await expect(app.runStatus).toHaveText('Done')
  expect((await app.json('runs', 'untitled'))[0].output).toBe('>abab')
})
