import { expect, test } from './support/app.ts'
import { card, centreOf, clickLink, drag, link, paletteStep } from './support/canvas.ts'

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
})

test('steps and links are added by a click and deleted by a key, but not from inside a field', async ({ app }) => {
  app.writeFlow('f', WINDOWS_FILE)
  const page = await app.open('f')
  await paletteStep(page, 'Stop').click()
  await expect(card(page, 'stop')).toBeInViewport()
  await app.field('Message').pressSequentially('No!')
  await page.keyboard.press('Backspace')
  await expect(card(page, 'stop')).toContainText('No')
  await app.button('Fold or open the inspector').focus()
  await page.keyboard.press('Backspace')
  await app.button('Fold or open the inspector').blur()
  await page.keyboard.press('Delete')
  await expect(card(page, 'stop')).toBeVisible()

  await page.keyboard.press('ControlOrMeta+a')
  await page.keyboard.press('ArrowDown')
  await app.save()
  expect(app.readFlow('f')).toMatch(/x: 0, y: 4.*x: 280, y: 4/s)
  await page.keyboard.press('Escape')
  await expect(page.locator('.react-flow__node.selected')).toHaveCount(0)

  await clickLink(page, 'a', 'b')
  await page.keyboard.press('Delete')
  await expect(link(page, 'a', 'b')).toHaveCount(0)
  await expect(app.button('1 problem')).toBeVisible()
  await page.keyboard.press('ControlOrMeta+z')
  await card(page, 'b').click()
  await page.keyboard.press('Delete')
  await app.save()
  expect(app.readFlow('f')).not.toMatch(/id: b|to: b/)
  expect(app.readFlow('f')).toContain('message: No')
})

test('a new id follows into links and expressions, and leaves prose alone', async ({ app }) => {
  app.writeFlow('f', WINDOWS_FILE)
  const page = await app.open('f')
  await card(page, 'a').click()
  await app.inspector.getByText('Id and links').click()
  await app.field('Id').fill('start')
  await page.keyboard.type('led')
  await chooseFromMenu(app, 'Edit', 'Undo')
  await expect(app.field('Id')).not.toHaveValue('startled')
  await app.field('Id').fill('start')
  await app.save()
  await expect(card(page, 'start')).toBeVisible()
  expect(app.readFlow('f')).toBe(
    WINDOWS_FILE.replace('id: a', 'id: start')
      .replace('{{ steps.a', '{{ steps.start')
      .replace('from: a', 'from: start'),
  )
  await card(page, 'b').click()
  await page.keyboard.press('ControlOrMeta+z')
  await app.save()
  expect(app.readFlow('f')).toBe(WINDOWS_FILE)
})

test('a file with problems opens at their lines, can be saved, cannot be run, and hides no other', async ({ app }) => {
  app.writeFlow('torn', 'nodes:\n  - {id: a, type: set, value: 1}\n\t- oops\n')
  app.writeFlow('typo', 'nodes:\n  - {id: a, type: set, value: 1}\n  - {id: b, type: read_file, paht: x}\n')
  const page = await app.open('torn')
  await expect(page.getByRole('region', { name: 'Problems' })).toContainText('Line 3')
  await expect(page.locator('.squiggly-error')).toHaveCount(1)
  await page.keyboard.insertText('?')
  await app.save()
  expect(app.readFlow('torn')).toContain('?')
  await app.button('Run').click()
  await expect(page.getByRole('log')).toContainText('Mend 1 problem to run this')
  await expect(page.getByRole('dialog')).toHaveCount(0)

  await app.button('All workflows').click()
  await app.pick('typo')
  await expect(card(page, 'b').getByRole('img', { name: 'Has a problem' })).toBeVisible()
  await app.button('2 problems').click()
  await page.getByRole('menuitem', { name: /Did you mean "path".*line 3/ }).click()
  await expect(app.field('File')).toHaveAccessibleDescription('Fill this in.')
  await app.button('Remove it').click()
  await app.field('File').fill('x.md')
  // Chromium sends this when one of the field's suggestions is picked.
  await app.field('File').evaluate((field) => field.dispatchEvent(new Event('keydown', { bubbles: true })))
  await expect(page.getByRole('button', { name: /problem/ })).toHaveCount(0)

  // A new step asks calmly for what it lacks, until a run is tried.
  await paletteStep(page, 'Read a file').click()
  await expect(app.field('File')).toHaveAccessibleDescription('Fill this in.')
  await expect(app.field('File')).toHaveAttribute('aria-invalid', 'false')
  await expect(page.getByRole('button', { name: /^\d problem/ })).toBeVisible()
  await app.button('Run').click()
  await expect(app.field('File')).toHaveAttribute('aria-invalid', 'true')
})

test('workflows are duplicated, renamed with their runs, deleted and brought back', async ({ app }) => {
  app.writeFlow('f', WINDOWS_FILE)
  await app.command('run', 'f')
  const page = await app.launch()
  const choose = async (name, item) => {
    await app.button(`More for ${name}`).click()
    await page.getByRole('menuitem', { name: item }).click()
  }
  await choose('f', 'Duplicate')
  await expect.poll(() => app.readFlow('f-copy')).toBe(WINDOWS_FILE)

  await choose('f', 'Rename')
  await page.getByLabel('Name', { exact: true }).fill('f copy')
  await app.button('Rename').click()
  await expect(page.getByRole('alert')).toContainText('There is already a workflow called f-copy.')
  await page.getByLabel('Name', { exact: true }).fill('Café')
  await app.button('Rename').click()
  await expect(app.button('More for cafe')).toBeVisible()
  expect([app.readFlow('f'), app.readFlow('cafe')]).toEqual([undefined, WINDOWS_FILE])
  expect(await app.json('runs', 'cafe')).toHaveLength(1)

  await choose('cafe', 'Delete')
  await app.button('Delete').click()
  await expect.poll(() => app.readFlow('cafe')).toBeUndefined()
  await app.button('Undo').click()
  await expect(app.button('More for cafe')).toBeVisible()
  expect(app.readFlow('cafe')).toBe(WINDOWS_FILE)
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

test('a file changed on disk reloads, but never over unsaved edits', async ({ app }) => {
  app.writeFlow('f', WINDOWS_FILE)
  const page = await app.open('f')
  app.writeFlow('f', WINDOWS_FILE.replace('one', 'two'))
  await expect(card(page, 'a')).toContainText('two')

  await app.field('Title').fill('Mine')
  app.writeFlow('f', WINDOWS_FILE.replace('one', 'three'))
  await expect(app.button('Compare')).toBeVisible()
  await page.keyboard.press('ControlOrMeta+s')
  await app.button('Compare').click()
  await expect(page.getByRole('dialog')).toContainText(/\+ title: Mine.*− .*three/s)
  expect(app.readFlow('f')).toBe(WINDOWS_FILE.replace('one', 'three'))
  await app.button('Save mine over it').click()
  await expect.poll(() => app.readFlow('f')).toMatch(/title: Mine.*two/s)
})

test('the palette opens a long chain readably, and says what to do with a file that is not text', async ({ app }) => {
  const nodes = Array.from({ length: 100 }, (_, index) => ({ id: `s${index}`, type: 'set', value: 1 }))
  app.writeFlow('long', { nodes, edges: nodes.slice(1).map(({ id }, index) => ({ from: `s${index}`, to: id })) })
  app.writeFlow('latin', Buffer.from('# café', 'latin1'))
  const page = await app.open('long')
  await expect(card(page, 's0')).toBeInViewport({ ratio: 1 })
  await expect(card(page, 's0').locator('.card-line')).toBeVisible()

  await page.keyboard.press('ControlOrMeta+k')
  await page.getByRole('combobox', { name: 'Find a command' }).fill('lat')
  await expect(page.getByRole('listbox').getByRole('option')).toHaveText(['Open /latin'])
  await page.keyboard.press('Enter')
  await expect(page.getByRole('main')).toContainText('save it as UTF-8')
  app.writeFlow('latin', WINDOWS_FILE)
  await app.button('Try again').click()
  await expect(card(page, 'a')).toBeVisible()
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

test('a deletion joins, an approval passes on the draft, Run offers to save a called workflow, and Revert is undone', async ({
  app,
}) => {
  const at = (column) => ({ x: 280 * column, y: 0 })
  app.writeFlow('inner', { nodes: [{ id: 'a', type: 'set', value: 'Old' }] })
  app.writeFlow('f', {
    mode: 'accept-edits',
    nodes: [
      { id: 'call', type: 'workflow', workflow: 'inner', position: at(0) },
      { id: 'extra', type: 'set', value: 'Extra', position: at(1) },
      { id: 'save', type: 'save_file', path: 'out.md', position: at(2) },
    ],
    edges: [
      { from: 'call', to: 'extra' },
      { from: 'extra', to: 'save' },
    ],
  })
  const page = await app.open('inner')
  await card(page, 'a').click()
  await app.field('Value').fill('New')
  await app.button('More for this workflow').click()
  await page.getByRole('menuitem', { name: 'Revert to saved' }).click()
  await expect(app.field('Value')).toHaveValue('Old')
  await page.keyboard.press('ControlOrMeta+z')
  await expect(app.field('Value')).toHaveValue('New')

  await app.button('All workflows').click()
  await app.pick('f')
  await card(page, 'extra').click()
  await page.keyboard.press('Delete')
  await clickLink(page, 'call', 'save', 0.2)
  await page.keyboard.press('a')
  await page.keyboard.type('Ask a person')
  await page.keyboard.press('Enter')
  await card(page, 'save').click()
  await expect(app.field('The link carries').locator(':checked')).toHaveText('What the person saw')

  await app.button('Run').click()
  await expect(page.getByRole('dialog')).toContainText('/inner')
  await app.button('Save and go on').click()
  await page.getByRole('dialog', { name: 'Run /f' }).getByRole('button', { name: 'Run' }).click()
  await app.button('Answer').click()
  await app.button('Approve').click()
  await expect(app.runStatus).toHaveText('Done')
  expect(app.read('out.md')).toBe('New')
})
