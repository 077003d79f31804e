import { expect, test } from '../testing/app.ts'

const FLOW = `inputs: [{name: size}]
nodes:
  - {id: api, type: api_call, method: POST, query: [{name: a}], auth: {type: bearer}, position: {x: 0, y: 0}}
  - {id: sql, type: data, tables: {one: 1, two: 2}, position: {x: 320, y: 0}}
  - {id: mail, type: email, position: {x: 0, y: 120}}
  - {id: agent, type: agent, confidence_gate: 0.5, position: {x: 320, y: 120}}
  - {id: value, type: set, value: [1], position: {x: 0, y: 240}}
  - {id: ask, type: human_task, position: {x: 320, y: 240}}
edges: [{from: api, to: sql, when: "true"}]
`

/** For each kind of control, text that is half typed, wrong, or not as the file would spell it. */
const TYPED = {
  workflow: {
    Description: ' Two\nlines ',
    Options: 'S, M, ',
    Default: 'X',
    'May only': 'write(',
    'Time limit': '1 h',
    'Cost limit ($)': '0,50',
  },
  api: {
    Address: 'https://{{ inp',
    'Query 1: name': 'b ',
    'Query 1: value': '007',
    'JSON body': '{"a": [',
    Token: '{secrets:',
  },
  sql: { SQL: 'select', Parameters: '[1.50,2]', 'Tables 1: name': 'two', 'Tables 2: value': 'null', Id: 'not an id' },
  mail: { To: 'a@example.com\n\nb@', Subject: 'true' },
  agent: { Instructions: '{{ steps.', Model: 'local/', 'Output type': '{a:', Threshold: '0.' },
  value: { Value: '{"a":1,  "a":2}', Title: '# 1', 'Tries in all': 'many' },
}

async function visit(app, place, work) {
  if (place !== 'workflow') await app.card(place).click()
  for (const summary of app.inspector.locator('details:not([open]) > summary').elements()) summary.click()
  const asJson = { api: 'JSON body', sql: 'Parameters', value: 'Value' }[place]
  if (asJson) await app.field(`${asJson}: edit as`).getByRole('radio', { name: 'JSON' }).click()
  for (const [label, text] of Object.entries(TYPED[place])) await work(app.field(label), text)
}

async function closeAndReopen(app, meanwhile = undefined) {
  await app.close()
  meanwhile?.()
  await app.launch()
}

async function expectAllBack(app) {
  for (const place of Object.keys(TYPED)) await visit(app, place, (field, text) => expect(field).toHaveValue(text))
}

test('whatever is typed in any field comes back after switching away, and after a sudden end', async ({ app }) => {
  app.workflow('f', FLOW)
  const page = await app.open('f')
  for (const place of Object.keys(TYPED)) await visit(app, place, (field, text) => field.fill(text))
  await app.link('api', 'sql').click()
  await app.field('When').fill('output.text ==')
  await app.field('Take this link').selectOption('if')
  await app.field('Question').fill('Is it')
  await app.card('ask').click()
  await app.inspector.getByRole('button', { name: 'Edit', exact: true }).click()
  await app.dialog.getByRole('radio', { name: 'JSON' }).click()
  await page.getByLabel('The form’s JSON').fill('half a form')
  await app.button('Done').click()

  await app.button('All workflows').click()
  await app.pick('f')
  await expectAllBack(app)
  // A good id, which would count on leaving the field.
  await app.field('Id').fill('never_left')

  await closeAndReopen(app)
  await expectAllBack(app)
  await app.link('api', 'sql').click()
  await expect(app.field('Question')).toHaveValue('Is it')
  await app.field('Take this link').selectOption('when')
  await expect(app.field('When')).toHaveValue('output.text ==')
  await app.card('ask').click()
  await app.inspector.getByRole('button', { name: 'Edit', exact: true }).click()
  await app.dialog.getByRole('radio', { name: 'JSON' }).click()
  await expect(page.getByLabel('The form’s JSON')).toHaveValue('half a form')
  await app.button('Done').click()
  expect(app.readFlow('f')).toBe(FLOW)

  await app.card('value').click()
  await expect(app.field('Id')).toHaveValue('never_left')
  await app.field('Id').press('Enter')
  await expect(app.card('never_left')).toBeVisible()
  await app.field('Value: edit as').getByRole('radio', { name: 'JSON' }).click()
  await expect(app.field('Value')).toHaveValue(TYPED.value.Value)
})

test('both versions outlast a sudden end, the latest on disk is the one compared, and taking it can be undone', async ({
  app,
}) => {
  const version = (description) => `description: ${description}\nnodes: [{id: a, type: accumulate}]\n`
  app.workflow('f', version('First'))
  const page = await app.open('f')
  await app.field('Description').fill('Mine')
  await closeAndReopen(app, () => app.workflow('f', version('Theirs')))
  await app.button('Compare').click()
  await expect(app.dialog).toContainText(/− description: Theirs.*\+ description: Mine/s)
  app.workflow('f', version('Later'))
  await expect(app.dialog).toContainText('− description: Later')
  await app.button('Use the one on disk').click()
  await expect(app.field('Description')).toHaveValue('Later')
  await page.keyboard.press('Control+z')
  await expect(app.field('Description')).toHaveValue('Mine')
  expect(app.readFlow('f')).toBe(version('Later'))
})
