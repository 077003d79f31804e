import { ORDER } from '#shared/forms/testing/forms.ts'
import { expect, test } from '../../testing/app.ts'

async function edited(app, workflow) {
  app.workflow('f', workflow)
  await app.open('f')
  await app.card('ask').click()
  await app.button('Edit').click()
  await expect(app.button('Add a field')).toBeVisible()
  return app.dialog.getByRole('region', { name: 'Preview of the form' })
}

test('a form is made from a step’s data and added to, and its answer becomes a row', async ({ app }) => {
  const preview = await edited(app, {
    mode: 'accept-edits',
    nodes: [
      { id: 'bill', type: 'set', value: { supplier: 'Mill', total: 12 } },
      { id: 'ask', type: 'human_task' },
      { id: 'save', type: 'save_file', path: 'ledger.csv' },
    ],
    edges: [
      { from: 'bill', to: 'ask' },
      { from: 'ask', to: 'save', carries: 'shown', when: 'output.data.cost_centre == "Rent"' },
    ],
  })
  const { dialog, page } = app
  await dialog.getByRole('button', { name: 'Start from' }).click()
  await page.getByRole('menuitem', { name: 'From this step’s data' }).click()
  await expect(preview.getByLabel('Total')).toBeVisible()
  await app.button('Add a field').click()
  const added = dialog.getByRole('region', { name: 'Fields' }).locator('.form-entry').nth(2)
  await added.getByLabel('Label').fill('Cost centre')
  await added.getByLabel('Type').selectOption('One choice')
  await added.getByLabel('Option 1', { exact: true }).fill('Rent')
  await added.getByLabel('Required').click()
  await app.button('Move Cost centre').press('ArrowUp')
  await expect(preview.locator('.field-label')).toHaveText(['Supplier', 'Cost centre', 'Total'])
  await app.button('Done').click()

  await app.pressRun()
  await app.runPanel.getByRole('button', { name: 'Answer' }).click()
  await dialog.getByLabel('Total').fill('13.5')
  await dialog.getByRole('button', { name: 'Approve' }).click()
  await expect(dialog).toContainText('Make a choice.')
  await dialog.getByLabel('Rent').click()
  await dialog.getByRole('button', { name: 'Approve' }).click()
  await expect(app.runStatus).toHaveText('Done')
  expect(app.read('ledger.csv').trim().split(/\r?\n/)).toEqual(['supplier,total,cost_centre', 'Mill,13.5,Rent'])
})

test('looking changes nothing, Start from asks first, and undo is one history in both tabs', async ({ app }) => {
  const preview = await edited(app, { nodes: [{ id: 'ask', type: 'human_task', form: ORDER }] })
  const { page } = app
  const editor = page.getByRole('dialog', { name: 'The form', exact: true })
  const undo = editor.getByRole('button', { name: 'Undo' })
  await expect(editor).toContainText('List “lines”, edited as JSON')
  await app.button('More for OK').click()
  await editor.getByRole('radio', { name: 'JSON' }).click()
  const json = editor.getByLabel('The form’s JSON')
  await expect(json).toHaveValue(/"Count"/)
  const before = json.element().value

  async function startFromNote(answer) {
    await editor.getByRole('button', { name: 'Start from' }).click()
    await page.getByRole('menuitem', { name: 'A note' }).click()
    await app.button(answer).click()
  }
  await startFromNote('Cancel')
  await expect(undo).toBeDisabled()
  await startFromNote('Replace')
  await expect(preview.getByLabel('Note')).toBeVisible()
  await json.fill('{"components": [')
  await editor.getByRole('radio', { name: 'Build' }).click()
  await expect(editor).toContainText('JSON is not finished')
  await page.keyboard.press('Control+z')
  await expect(app.button('Add a field')).toBeVisible()
  await editor.getByRole('radio', { name: 'JSON' }).click()
  await expect(json).toHaveValue(/"Write a note."/)
  await json.press('Control+z')
  await expect(json).toHaveValue(before)
  await expect(undo).toBeDisabled()
})

test('a value that stands beside the form is edited there', async ({ app }) => {
  await edited(app, 'nodes:\n  - id: ask\n    type: human_task\n    data: {note: Hello} # beside\n')
  await app.button('More for Note').click()
  await app.dialog.getByLabel('Opens with', { exact: true }).fill('Dear Ann')
  await app.button('Done').click()
  await app.save()
  expect(app.readFlow('f')).toContain('data: {note: Dear Ann} # beside')
})

test('a new name for a field or a button follows into later steps, and is undone with them', async ({ app }) => {
  const later = (field, button) => `  - {id: say, type: set, value: "{{ incoming.data.${field} }}"}
edges:
  - {from: ask, to: say, when: output.data.action == "${button}"}
`
  await edited(app, `nodes:\n  - id: ask\n    type: human_task\n${later('note', 'approve')}`)
  for (const [label, name] of Object.entries({ Note: 'reason', Approve: 'pay' })) {
    await app.button(`More for ${label}`).click()
    await app.dialog.getByLabel('Name in the answer').fill(name)
    await app.page.keyboard.press('Enter')
  }
  await app.button('Done').click()
  await app.save()
  expect(app.readFlow('f')).toContain(later('reason', 'pay'))
  await app.page.keyboard.press('Control+z')
  await app.save()
  expect(app.readFlow('f')).toContain(later('reason', 'approve'))
})
