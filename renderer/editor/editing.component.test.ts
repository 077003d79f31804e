import { STEP_GROUPS } from '#shared/steps/definition.ts'
import { expect, test } from '../testing/app.ts'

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

test('a file changed on disk reloads, but never over unsaved edits', async ({ app }) => {
  app.workflow('f', WINDOWS_FILE)
  const page = await app.open('f')
  app.workflow('f', WINDOWS_FILE.replace('one', 'two'))
  await expect(app.card('a')).toContainText('two')

  await app.field('Title').fill('Mine')
  app.workflow('f', WINDOWS_FILE.replace('one', 'three'))
  await expect(app.button('Compare')).toBeVisible()
  await page.keyboard.press('Control+s')
  await app.button('Compare').click()
  await expect(app.dialog).toContainText(/\+ title: Mine.*− .*three/s)
  expect(app.readFlow('f')).toBe(WINDOWS_FILE.replace('one', 'three'))
  await app.button('Save mine over it').click()
  await expect.poll(() => app.readFlow('f')).toMatch(/title: Mine.*two/s)
})

test('a deletion joins, an approval passes on the draft, Run offers to save a called workflow, and Revert is undone', async ({
  app,
}) => {
  const at = (column) => ({ x: 280 * column, y: 0 })
  app.workflow('inner', { nodes: [{ id: 'a', type: 'set', value: 'Old' }] })
  app.workflow('f', {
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
  await app.card('a').click()
  await app.field('Value').fill('New')
  await app.button('More for this workflow').click()
  await page.getByRole('menuitem', { name: 'Revert to saved' }).click()
  await expect(app.field('Value')).toHaveValue('Old')
  await page.keyboard.press('Control+z')
  await expect(app.field('Value')).toHaveValue('New')

  await app.button('All workflows').click()
  await app.pick('f')
  await app.card('extra').click()
  await page.keyboard.press('Delete')
  await app.link('call', 'save').click()
  await page.keyboard.press('a')
  await page.getByRole('combobox', { name: 'Add a step in between' }).fill('Ask a person')
  await page.keyboard.press('Enter')
  await app.card('save').click()
  await expect(app.field('The link carries').locator(':checked')).toHaveText('What the person saw')

  await app.button('Run').click()
  await expect(app.dialog).toContainText('/inner')
  await app.button('Save and go on').click()
  await page.getByRole('dialog', { name: 'Run /f' }).getByRole('button', { name: 'Run' }).click()
  await app.button('Answer').click()
  await app.button('Approve').click()
  await expect(app.runStatus).toHaveText('Done')
  expect(app.read('out.md')).toBe('New')
})

test('steps and links are added by a click and deleted by a key, but not from inside a field', async ({ app }) => {
  app.workflow('f', WINDOWS_FILE)
  const page = await app.open('f')
  await app.button('Steps').click()
  await page.getByRole('group', { name: 'Steps to add' }).getByRole('button', { name: 'Stop', exact: true }).click()
  await expect(app.card('stop')).toBeVisible()
  await app.field('Message').pressSequentially('No!')
  await page.keyboard.press('Backspace')
  await expect(app.card('stop')).toContainText('No')
  app.button('Fold or open the inspector').element().focus()
  await page.keyboard.press('Backspace')
  app.button('Fold or open the inspector').element().blur()
  await page.keyboard.press('Delete')
  await expect(app.card('stop')).toBeVisible()

  await page.keyboard.press('Control+a')
  await page.keyboard.press('ArrowDown')
  await app.save()
  expect(app.readFlow('f')).toMatch(/x: 0, y: 4.*x: 280, y: 4/s)
  await page.keyboard.press('Escape')
  await expect(page.locator('.react-flow__node.selected')).toHaveCount(0)

  await app.link('a', 'b').click()
  await page.keyboard.press('Delete')
  await expect(app.link('a', 'b')).toHaveCount(0)
  await expect(app.button('1 problem')).toBeVisible()
  await page.keyboard.press('Control+z')
  await app.card('b').click()
  await page.keyboard.press('Delete')
  await app.save()
  expect(app.readFlow('f')).not.toMatch(/id: b|to: b/)
  expect(app.readFlow('f')).toContain('message: No')
})

test('the palette opens a workflow, and says what to do with a file that is not text', async ({ app }) => {
  app.workflow('f', WINDOWS_FILE)
  app.write('.agents/workflows/latin.flow.yaml', Buffer.from('# café', 'latin1'))
  const page = await app.open('f')

  await page.keyboard.press('Control+k')
  await page.getByRole('combobox', { name: 'Find a command' }).fill('lat')
  await expect(page.getByRole('listbox').getByRole('option')).toHaveText(['Open /latin'])
  await page.keyboard.press('Enter')
  await expect(page.getByRole('main')).toContainText('save it as UTF-8')
  app.workflow('latin', WINDOWS_FILE)
  await app.button('Try again').click()
  await expect(app.card('a')).toBeVisible()
})

test('a file that cannot be read hides no other, whose problems lead to their fields', async ({ app }) => {
  app.workflow('torn', 'nodes:\n  - {id: a, type: set, value: 1}\n\t- oops\n')
  app.workflow('typo', 'nodes:\n  - {id: a, type: set, value: 1}\n  - {id: b, type: read_file, paht: x}\n')
  const page = await app.open('typo')
  await expect(app.card('b').getByRole('img', { name: 'Has a problem' })).toBeVisible()
  await app.button('2 problems').click()
  await page.getByRole('menuitem', { name: /Did you mean "path".*line 3/ }).click()
  await expect(app.field('File')).toHaveAccessibleDescription('Fill this in.')
  await app.button('Change to “path”').click()
  await expect(app.field('File')).toHaveValue('x')
  await app.field('File').fill('x.md')
  // Chromium sends this when one of the field's suggestions is picked.
  const field = app.field('File').element()
  field.dispatchEvent(new field.ownerDocument.defaultView.Event('keydown', { bubbles: true }))
  await expect(page.getByRole('button', { name: /problem/ })).toHaveCount(0)

  // A new step asks calmly for what it lacks, until a run is tried.
  await app.button('Steps').click()
  await page.getByRole('group', { name: 'Steps to add' }).getByRole('button', { name: 'Read a file' }).click()
  await expect(app.field('File')).toHaveAccessibleDescription('Fill this in.')
  await expect(app.field('File')).toHaveAttribute('aria-invalid', 'false')
  await expect(page.getByRole('button', { name: /^\d problem/ })).toBeVisible()
  await app.button('Run').click()
  await expect(app.field('File')).toHaveAttribute('aria-invalid', 'true')
  await expect(page.getByRole('log')).toContainText('Fill in “File”.')
  await app.button('1 problem').click()
  await expect(page.getByRole('menuitem')).toContainText('Fill in “File”.')
})

test('a new id follows into links and expressions, and leaves prose alone', async ({ app }) => {
  const file = `\uFEFF${`# Kept by hand
nodes:
  - {id: a,   type: set, value: 'one'}  # the first
  - {id: b, type: set, value: "{{ steps.a.text }} after steps.a"}
edges:
  - {from: a, to: b}
`.replaceAll('\n', '\r\n')}`
  app.workflow('f', file)
  const page = await app.open('f')
  await app.card('a').click()
  await app.inspector.getByText('Id and links').click()
  await app.field('Id').fill('start')
  await app.save()
  await expect(app.card('start')).toBeVisible()
  expect(app.readFlow('f')).toBe(
    file.replace('id: a', 'id: start').replace('{{ steps.a', '{{ steps.start').replace('from: a', 'from: start'),
  )
  await app.card('b').click()
  await page.keyboard.press('Control+z')
  await app.save()
  expect(app.readFlow('f')).toBe(file)
})

test('Steps finds a step by an everyday word, says what it does, and adds it on Enter', async ({ app }) => {
  app.workflow('f', { nodes: [] })
  const page = await app.open('f')
  await app.button('Steps').click()
  const steps = page.getByRole('group', { name: 'Steps to add' })
  await expect(steps.getByRole('heading')).toHaveText([...STEP_GROUPS, 'Started by'])
  const labels = {
    if: 'One way',
    loop: 'Group',
    prompt: 'Agent',
    http: 'Call an API',
    approve: 'Ask a person',
    daily: 'A schedule',
    delay: 'Wait',
  }
  for (const [word, label] of Object.entries(labels)) {
    await page.getByLabel('Search the steps').fill(word)
    await expect(steps.getByRole('button').first()).toHaveText(label)
  }
  await page.getByLabel('Search the steps').fill('read')
  const marked = steps.locator('[data-pointed]')
  await expect(marked).toHaveText('Read a file')
  await page.keyboard.press('ArrowDown')
  await expect(marked).toHaveText('Read mail')
  await page.getByLabel('Search the steps').fill('delay')
  await expect(page.getByRole('region', { name: 'Steps', exact: true })).toContainText('Pauses the run')
  await page.keyboard.press('Enter')
  await expect(steps).toBeHidden()
  await app.save()
  expect(app.readFlow('f')).toContain('timer')
})

test('Steps links a step after the selected one and closes, unless it is pinned', async ({ app }) => {
  app.workflow('f', { nodes: [] })
  const page = await app.open('f')
  const steps = page.getByRole('group', { name: 'Steps to add' })
  await expect(steps).toBeHidden()
  await page.keyboard.press('Control+b')
  await app.button('Stop').click()
  await expect(steps).toBeHidden()
  await app.button('Steps').click()
  await app.button('Pin the steps').click()
  await app.page.keyboard.press('Delete')
  await app.button('Read a file').click()
  await app.button('Gather').click()
  await app.save()
  expect(app.readFlow('f')).toMatch(/from"?: "?read"?,\s+"?to"?: /)
  await app.reload()
  await expect(steps).toBeVisible()
  await page.keyboard.press('Control+b')
  await expect(steps).toBeHidden()
})
