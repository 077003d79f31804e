import { expect, test } from '../support/app.ts'
import { card, centreOf, drag } from '../support/canvas.ts'

const WINDOWS_FILE = `\uFEFF${`# Kept by hand
nodes:
  - {id: a,   type: set, value: 'one', position: {x: 0, y: 0}}  # the first

  - id: b
    type: set
    value: "{{ steps.a.text }} after steps.a"
    position: {x: 280, y: 0}
edges:
  - {from: a, to: b}
`.replaceAll('\n', '\r\n')}`

const yamlView = (page) => page.locator('.view-lines')
const showPane = (page, name) => page.getByRole('radio', { name }).click()
const chooseFromMenu = (app, ...labels) =>
  app.inMain(({ Menu }, [menu, item]) => {
    const labelled = ({ items }, wanted) => items.find(({ label }) => label === wanted)
    labelled(labelled(Menu.getApplicationMenu(), menu).submenu, item).click()
  }, labels)

test('opening and saving changes no byte, a move changes one line, and undo takes it back', async ({ app }) => {
  app.writeFlow('f', WINDOWS_FILE)
  const page = await app.open('f')
  await showPane(page, 'YAML')
  await expect(yamlView(page)).toContainText('# the first')
  await showPane(page, 'Canvas')
  await app.run()
  await expect(app.runStatus).toHaveText('Done')
  expect(app.readFlow('f')).toBe(WINDOWS_FILE)

  const from = await centreOf(card(page, 'b'))
  await drag(page, from, { x: from.x, y: from.y + 100 })
  await app.save()
  const moved = app.readFlow('f')
  expect(moved).not.toBe(WINDOWS_FILE)
  expect(moved.replace(/\{x: 280, y: \d+\}/, '{x: 280, y: 0}')).toBe(WINDOWS_FILE)

  await page.keyboard.press('ControlOrMeta+z')
  await app.save()
  expect(app.readFlow('f')).toBe(WINDOWS_FILE)
  await page.keyboard.press('ControlOrMeta+Shift+z')
  await app.save()
  expect(app.readFlow('f')).toBe(moved)
})

test('the canvas and the YAML view change one text, with one history', async ({ app }) => {
  app.writeFlow('f', WINDOWS_FILE)
  const page = await app.open('f')
  await card(page, 'a').click()
  await app.field('Title').pressSequentially('First')
  await showPane(page, 'YAML')
  await expect(yamlView(page)).toContainText('title: First')
  await page.keyboard.press('ControlOrMeta+End')
  await page.keyboard.insertText('description: Typed\n')
  await app.save()
  expect(app.readFlow('f')).toBe(`${WINDOWS_FILE.replace("'one',", "'one', title: First,")}description: Typed\r\n`)

  await page.keyboard.press('ControlOrMeta+z')
  await expect(yamlView(page)).not.toContainText('Typed')
  await page.keyboard.press('ControlOrMeta+z')
  await expect(yamlView(page)).not.toContainText('First')
  await app.save()
  expect(app.readFlow('f')).toBe(WINDOWS_FILE)

  // An id is not in that history until it is left, so Undo goes to its field.
  await showPane(page, 'Canvas')
  await card(page, 'a').click()
  await app.inspector.getByText('Id and links').click()
  await app.field('Id').fill('start')
  await page.keyboard.type('led')
  await expect(app.field('Id')).toHaveValue('startled')
  await chooseFromMenu(app, 'Edit', 'Undo')
  await expect(app.field('Id')).not.toHaveValue('startled')
})

test('a file with problems opens at their lines, can be saved, and cannot be run', async ({ app }) => {
  app.writeFlow('torn', 'nodes:\n  - {id: a, type: set, value: 1}\n\t- oops\n')
  const page = await app.open('torn')
  await expect(page.getByRole('region', { name: 'Problems' })).toContainText('Line 3')
  await expect(page.locator('.squiggly-error')).toHaveCount(1)
  await page.keyboard.insertText('?')
  await app.save()
  expect(app.readFlow('torn')).toContain('?')
  await app.button('Run').click()
  await expect(page.getByRole('log')).toContainText('Mend 1 problem to run this')
  await expect(page.getByRole('dialog')).toHaveCount(0)
})

test('the window as it was, and what was typed in a field or for the composer, come back after a kill', async ({
  app,
}) => {
  app.writeFlow('f', WINDOWS_FILE)
  const page = await app.open('f')
  await app.field('Description').pressSequentially('Never saved')
  await app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(1100, 700))
  await expect.poll(() => page.evaluate(() => innerWidth)).toBe(1100)
  await page.keyboard.press('ControlOrMeta+n')
  await page.getByRole('radio', { name: /Compose with AI/ }).check()
  await page.getByRole('dialog').locator('textarea').fill('Sort my mail')
  // Calls are answered in order, so once this one is the draft has arrived.
  await page.evaluate(() => window.stepwell.call('tasks.count', {}))
  await app.kill()

  await app.launch()
  await expect(app.field('Description')).toHaveValue('Never saved')
  expect(await app.page.evaluate(() => innerWidth)).toBe(1100)
  await app.page.keyboard.press('ControlOrMeta+n')
  await expect(app.page.getByRole('dialog').locator('textarea')).toHaveValue('Sort my mail')
  expect(app.readFlow('f')).toBe(WINDOWS_FILE)
})

test('keys and menus act where they are meant to, and a step with no id of its own gets no link', async ({ app }) => {
  const file = 'nodes:\n  - {id: a, type: set, value: 1}\n  - {id: a, type: set, value: 2}\n'
  app.writeFlow('f', file)
  const page = await app.open('f')
  const { keyboard } = page
  await card(page, 'a #1').click()
  await keyboard.press('l')
  await expect(page.getByRole('combobox', { name: 'Link a to' })).toBeFocused()
  await keyboard.press('Enter')
  await expect(page.getByRole('log')).toContainText('Give the step an id of its own first')
  await keyboard.press(process.platform === 'darwin' ? 'Control+d' : 'Meta+d')
  await app.save()
  expect(app.readFlow('f')).toBe(file)

  await app.field('Title').focus()
  await chooseFromMenu(app, 'Canvas', 'Add a sticky note')
  await expect(page.getByLabel('Text of the note')).toBeFocused()
  await keyboard.press('ControlOrMeta+z')
  await expect(page.getByRole('region', { name: 'Canvas' })).toBeFocused()
  await keyboard.press('ControlOrMeta+Shift+z')
  await expect(page.locator('.note')).toHaveText('Double-click to write.')

  await showPane(page, 'YAML')
  await yamlView(page).click()
  await keyboard.press('ControlOrMeta+f')
  const search = page.getByRole('textbox', { name: 'Find', exact: true })
  await search.fill('')
  await keyboard.type('value')
  await keyboard.press('ControlOrMeta+z')
  await expect(search).not.toHaveValue('value')
  await expect(yamlView(page)).toContainText('notes:')
})
