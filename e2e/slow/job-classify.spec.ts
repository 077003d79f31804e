import path from 'node:path'
import { readSheet } from 'read-excel-file/node'
import { workbookOf } from '../../electron/connectors/documents/testing/workbook.ts'
import { NEVER, startModel } from '../../electron/testing/model.ts'
import type { App } from '../support/app.ts'
import { addAfter, startBlank } from '../support/building.ts'
import { card, paletteStep } from '../support/canvas.ts'
import { expect, test } from '../support/desktop.ts'
import { takePicture } from '../support/pictures.ts'

// docs/guides/classify.md, followed as it is written.

const MESSAGES = {
  billing: 'I was charged twice for the kettle.',
  delivery: 'My flask has not arrived.',
  fault: 'The scale came with a crack.',
}
const LABELS = Object.keys(MESSAGES)
/** The model takes these for `billing`, and is unsure. The person knows better. */
const DOUBTFUL = { 12: 'I paid for express, and still wait.', 420: 'Why pay for a lid that does not close?' }
const CORRECTED = { 12: 'delivery', 420: 'fault' }
const [SLOWED_AT, BAD, KILLED_AT, AT_ONCE] = [40, 77, 150, 4]
const REFUSAL = 'The content filter stopped this request.'
const TICKETS = Array.from({ length: 500 }, (_, index) => {
  const [id, label] = [index + 1, LABELS[index % LABELS.length]]
  return { id, label, message: DOUBTFUL[id] ?? MESSAGES[label] }
})
const idIn = ({ prompt }) => Number(/"id": ?(\d+)/.exec(prompt)[1])
const SLOWLY = { timeout: 120_000 }

async function build(app: App) {
  const page = await startBlank(app)
  await app.button('More for this workflow').click()
  await page.getByRole('menuitem', { name: 'Rename' }).click()
  await page.getByRole('dialog').getByLabel('Name').fill('classify')
  await app.button('Rename').click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('classify')
  await app.inspector.getByText('Result and limits').click()
  await app.field('Cost limit ($)').fill('0.30')

  await (await paletteStep(page, 'Read a file')).click()
  await app.field('Title').fill('Read the tickets')

  await addAfter(app, 'read', 'Extract')
  await app.field('Title').fill('Label each one')
  await app.button('Add to Fields').click()
  await app.field('Name').fill('label')
  await app.field('Options').fill(LABELS.join(', '))
  await app.inspector.locator('summary', { hasText: 'label' }).first().click()
  await app.field('Instructions').fill('Label this ticket by what the customer needs.')
  await app.field('Confidence gate').selectOption('Ask a person below a threshold')

  // The file is chosen after the link is made, so the check is what finds that Extract gets rows.
  await app.button('Fit the workflow in view').click()
  await card(page, 'read').click()
  await app.field('File').click()
  await page.getByRole('option', { name: 'tickets.xlsx' }).click()
  await card(page, 'extract').click()
  await app.inspector.getByRole('button', { name: 'Do it for each row' }).click()
  await expect(app.inspector.getByRole('switch', { name: 'For each item of a list' })).toBeChecked()
  await app.field('Keep going when an item fails').click()

  await addAfter(app, 'extract', 'Save to a file')
  await app.field('Title').fill('Save them')
  await app.field('File').fill('labelled.xlsx')
  await app.save()
  expect(app.readFlow('classify')).toContain('keep: "{{ item }}"')
  await app.button('Fit the workflow in view').click()
  await card(page, 'extract').click()
  await takePicture(app, 'classify-canvas')
}

async function correct(app: App, id: number, picture?: string) {
  await app.button('Tasks').click()
  const task = app.page.getByRole('article', { name: 'Task' })
  await expect(task).toContainText(DOUBTFUL[id], SLOWLY)
  await expect(task.getByRole('radio', { name: 'billing' })).toBeChecked()
  await expect(task.getByRole('button', { name: 'Reject the whole list' })).toBeVisible()
  await task.getByRole('radio', { name: CORRECTED[id] }).check()
  if (picture) await takePicture(app, picture)
  await task.getByRole('button', { name: 'Approve' }).click()
  await expect(task).toBeHidden()
}

test('500 rows are each labelled once, through a rate limit, a bad row, a kill and a budget that runs out', async ({
  app,
}) => {
  test.setTimeout(400_000)
  const [answered, refused] = [[], []]
  function label(request) {
    const id = idIn(request)
    if (id === BAD) return { status: 400, message: REFUSAL }
    if (id === SLOWED_AT && refused.push(id) <= 2) return { status: 429, headers: { 'retry-after-ms': '10' } }
    answered.push(id)
    const [found, confidence] = DOUBTFUL[id] ? ['billing', 0.4] : [TICKETS[id - 1].label, 0.95]
    // A tenth of a cent.
    return { text: JSON.stringify({ result: { label: found }, confidence }), input: 900, output: 20 }
  }
  const model = await startModel((request) => (idIn(request) > KILLED_AT ? NEVER : label(request)))
  using _ = { [Symbol.dispose]: () => model.close() }
  const local = { type: 'openai-compatible', base_url: model.url, prices: { test: { input: 1, output: 5 } } }
  app.writeSettings({ model: 'local/test', providers: { local } })
  app.write(
    'tickets.xlsx',
    workbookOf({ Tickets: [['id', 'message'], ...TICKETS.map(({ id, message }) => [id, message])] }),
  )
  await build(app)

  await app.run()
  // All that it has room for are at the model, so the rows before them are in the journal.
  await expect.poll(() => model.requests.filter((request) => idIn(request) > KILLED_AT), SLOWLY).toHaveLength(AT_ONCE)
  await correct(app, 12, 'classify-task')
  await app.kill()

  model.script = label
  const page = await app.launch()
  await app.button('Runs').click()
  await page.locator('tbody tr').click()
  await expect(app.runPanel).toContainText('cost limit of $0.30', SLOWLY)
  await expect(app.button('Go on from the failure')).toBeVisible()
  expect(answered, 'it passes the limit by one call').toHaveLength(301)
  expect(app.read('labelled.xlsx')).toBeUndefined()
  await takePicture(app, 'classify-limit')

  await app.button('Go on from the failure').click()
  await page.getByRole('dialog').getByRole('button', { name: 'Go on' }).click()
  await correct(app, 420)
  await expect.poll(() => app.read('labelled.xlsx'), SLOWLY).toBeDefined()

  expect(await readSheet(path.join(app.workspace, 'labelled.xlsx'))).toEqual([
    ['id', 'message', 'label', 'confidence', 'error'],
    ...TICKETS.map(({ id, message, label }) =>
      id === BAD
        ? [id, message, null, null, expect.stringContaining(REFUSAL)]
        : [id, message, CORRECTED[id] ?? label, DOUBTFUL[id] ? 0.4 : 0.95, null],
    ),
  ])
  expect(answered.toSorted((a, b) => a - b)).toEqual(TICKETS.flatMap(({ id }) => (id === BAD ? [] : id)))
  expect(refused).toHaveLength(3)
  await expect.poll(() => app.json('runs')).toMatchObject([{ status: 'done', failed_items: 1 }, { status: 'failed' }])
})
