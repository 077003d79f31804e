import { NEVER } from '../../electron/testing/model.ts'
import { expect, test } from '../testing/app.ts'

const BRIEF = `description: Files the week’s notes
inputs:
  - {name: team}
nodes:
  - {id: read, type: read_file, title: Read the notes, path: "notes/{{ inputs.team }}.md"}
  - {id: save, type: save_file, title: File them, path: filed/notes.md}
edges:
  - {from: read, to: save}
`
const APPROVED = BRIEF.replace('edges:', '  - {id: ask, type: human_task, title: Approve it}\nedges:').replace(
  '{from: read, to: save}',
  `{from: read, to: ask}\n  - {from: ask, to: save, when: 'output.data.action == "approve"'}`,
)

const drafted = (yaml, summary) => `${JSON.stringify({ name: 'notes', summary })}\n\`\`\`yaml\n${yaml}\`\`\``

/** A model that gives `replies` in turn. */
async function scripted(app) {
  const replies = []
  return { ...(await app.model(() => replies.shift())), replies }
}

test('a description becomes a workflow, though the first draft is wrong', async ({ app }) => {
  app.workflow('notes', 'nodes: [{id: a, type: set, value: 1}]')
  const page = await app.launch()
  const { dialog } = app
  const description = 'Every Friday at 16:00, file the notes'

  await app.button('New workflow').click()
  await dialog.getByRole('radio', { name: /Compose with AI/ }).click()
  await dialog.getByLabel('What should it do?').fill(description)
  await app.button('Choose a model').click()
  await expect(page.getByRole('heading', { name: 'Models' }).first()).toBeVisible()
  const model = await scripted(app)
  await page.keyboard.press('Control+n')
  await expect(dialog.getByLabel('What should it do?')).toHaveValue(description)
  await expect(app.button('Choose a model')).toBeHidden()
  await dialog.getByLabel('Permission mode').selectOption('Accept edits')

  let giveSecond
  model.replies.push(
    '{"question": "Whose notes?", "answers": ["Mine", "Any team’s"]}',
    drafted(BRIEF.replace('read_file', 'read_notes'), 'The wrong one.'),
    new Promise((resolve) => {
      giveSecond = resolve
    }),
  )
  await app.button('Compose').click()
  await app.button('Any team’s').click()
  await expect(dialog.getByText('The check found a problem. Writing draft 2 of 3')).toBeVisible()
  giveSecond(drafted(BRIEF, 'It files a team’s notes.'))
  const draft = dialog.getByRole('region', { name: 'The draft', exact: true })
  await expect(draft.getByRole('listitem')).toContainText(['Read the notes', 'File them'])
  await expect(draft.getByRole('heading')).toHaveText('/notes-2')
  await expect(draft).toContainText('To run it every Friday at 16:00, save it')
  await expect(dialog).not.toContainText('The wrong one')
  expect(model.requests[1].prompt).toContain('Any team’s')
  expect(model.requests[2].prompt).toContain('There is no step type "read_notes"')

  model.replies.push(NEVER, drafted(APPROVED, 'It asks you first.'))
  const change = dialog.getByLabel('Ask for a change')
  await change.fill('Ask me first')
  await change.press('Enter')
  await expect.poll(() => model.requests).toHaveLength(4)
  await app.button('Stop').click()
  await model.requests[3].closed
  await expect(change).toHaveValue('Ask me first')
  await change.press('Enter')
  await expect(draft.locator('.added').first()).toContainText('id: ask')

  await draft.getByRole('radio', { name: 'Steps' }).click()
  await expect(draft.getByRole('listitem')).toContainText(['Read the notes', /Approve it.*if output/, 'File them'])

  await app.button('Open on the canvas').click()
  await expect(app.card('ask')).toBeVisible()
  await expect(page.getByText('This draft is not saved yet')).toBeVisible()
  expect(app.readFlow('notes-2')).toBeUndefined()
  await app.save()
  expect(app.readFlow('notes-2')).toContain('mode: accept-edits')
  expect(await app.json('check', 'notes-2')).toMatchObject([{ problems: [] }])

  await app.button('Runs').click()
  await app.button('Spend').click()
  await expect(page.getByRole('region', { name: 'Spend' })).toContainText('Composer')
})

test('a change to the open workflow is one undo, and Draft writes a form', async ({ app }) => {
  const ours = `# Ours\n${BRIEF.replace('.md"}', '.md", position: {x: 0, y: 40}} # by team')}`
  app.workflow('notes', ours)
  const model = await scripted(app)
  const page = await app.open('notes')
  const { dialog } = app

  model.replies.push(
    ...Array(3).fill(drafted('nodes: [{id: a, type: set}]\n', 'No good.')),
    drafted(APPROVED, 'It asks.'),
  )
  await app.button('Ask for a change').click()
  await page.keyboard.type('Ask me first\n')
  await expect(dialog.getByRole('alert')).toContainText(/None of 3 drafts passed.*Fill in "value"/)
  await app.button('Try again').click()
  await expect(app.button('Make the change')).toBeEnabled()

  // The draft outlasts a reload, but cannot go over a later edit.
  await page.keyboard.press('Escape')
  await app.reload()
  await app.field('Category').fill('Weekly')
  await page.keyboard.press('Control+Shift+e')
  await expect(app.button('Draft it again')).toBeVisible()
  await expect(app.button('Make the change')).toBeDisabled()
  await page.keyboard.press('Escape')
  await app.button('Undo').last().click()
  await app.button('Ask for a change').click()
  await app.button('Make the change').click()
  await expect(app.card('ask')).toBeVisible()
  const leftOf = (id) => Number(/translate\((.+?)px/.exec(app.card(id).element().parentElement.style.transform)[1])
  expect(leftOf('save')).toBeGreaterThan(leftOf('ask'))
  await page.keyboard.press('Control+z')
  await expect(app.button('Save')).toBeDisabled()
  await page.keyboard.press('Control+Shift+z')

  const components = [
    { id: 'root', component: 'Column', children: ['why', 'approve'] },
    { id: 'why', component: 'TextField', label: 'Reason', value: { path: '/why' } },
    { id: 'approve', component: 'Button', child: 'label', action: { event: { name: 'approve' } } },
    { id: 'label', component: 'Text', text: 'File it' },
  ]
  model.replies.push(JSON.stringify({ components: components.slice(0, 2) }), JSON.stringify({ components }))
  await app.card('ask').click()
  await app.inspector.getByRole('button', { name: 'Edit', exact: true }).click()
  await dialog.getByLabel('Describe the form').fill('A reason')
  await app.button('Draft').click()
  await expect(dialog.getByRole('region', { name: 'Preview of the form' }).getByLabel('Reason')).toBeVisible()
  await app.button('Done').click()
  await app.save()
  expect(app.readFlow('notes')).toContain(ours.slice(0, ours.indexOf('edges:')))
  expect(app.readFlow('notes')).toContain('label: Reason')
})
