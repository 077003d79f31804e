import { parse } from 'yaml'
import { expect, test } from '../../testing/app.ts'

const CHAIN = `# Kept by hand
nodes:
  - {id: rows, type: set, value: [1, 2], position: {x: 0, y: 0}}
  - {id: twice, type: set, value: "{{ item * 2 }}", position: {x: 280, y: 0}} # each
  - {id: last, type: set, value: done, position: {x: 560, y: 0}}
edges:
  - {from: rows, to: twice}
  - {from: twice, to: last}
`

const frame = (app, id) => app.page.locator(`.react-flow__node[data-id="${id}"] .frame`)

async function saved(app) {
  await app.save()
  return parse(app.readFlow('f'))
}

test('by keys a group is made, filled, folded, duplicated and taken away, with one undo for each', async ({ app }) => {
  app.workflow('f', CHAIN)
  const page = await app.open('f')
  const parents = async () =>
    (await saved(app)).nodes.map(({ id, parent }) => (parent ? `${parent}/${id}` : id)).join(' ')
  await app.card('twice').click()
  await page.keyboard.press('Control+g')
  await expect(app.field('List')).toHaveValue('incoming.data')
  await app.field('Rate').fill('5/s')

  await app.card('last').click()
  await page.keyboard.press('m')
  await expect(page.getByRole('combobox', { name: 'Move into a group' })).toBeVisible()
  await page.keyboard.press('Enter')
  await expect(app.link('twice', 'last')).toBeVisible()

  await frame(app, 'each').locator('.card-title').click()
  await page.keyboard.press('f')
  await expect(app.card('each')).toContainText('2 steps')
  await expect(app.card('twice')).toBeHidden()
  await page.keyboard.press('Control+d')
  expect(await parents()).toBe('rows each/twice each/last each each_2/twice_2 each_2/last_2 each_2')
  await page.keyboard.press('Delete')
  await app.card('each').click()
  await page.keyboard.press('Control+Shift+g')
  expect(await parents()).toBe('rows twice last')

  for (let undone = 0; undone < 7; undone++) await page.keyboard.press('Control+z')
  await app.save()
  expect(app.readFlow('f')).toBe(CHAIN)
})

test('a form or a condition after a repeated step is offered a group', async ({ app }) => {
  app.workflow('f', CHAIN.replace('id: twice,', 'id: twice, for_each: incoming.data,'))
  const page = await app.open('f')
  await app.card('twice').click()
  await app.button('Add a step').click()
  await page.getByRole('combobox', { name: 'Add a step' }).fill('Ask a person')
  await page.keyboard.press('Enter')
  await expect(app.dialog).toContainText('“ask” asks only once, for the whole list')
  await app.button('Once for all').click()
  await expect(app.inspector).toContainText('“ask” asks only once')
  await app.button('Put both in a group').click()
  await expect(frame(app, 'each')).toBeVisible()
  const { nodes } = await saved(app)
  expect(nodes.filter(({ parent }) => parent).map(({ id }) => id)).toEqual(['twice', 'ask'])
  expect(nodes.filter(({ for_each }) => for_each).map(({ id }) => id)).toEqual(['each'])
})

test('a condition that would leave a new group still filters its items', async ({ app }) => {
  const filtered = CHAIN.replace('to: last}', 'to: last, when: output.data > 2}')
  app.workflow('f', filtered.replace('value: done', 'value: "Kept {{ toJson(incoming.data) }}"'))
  const page = await app.open('f')
  await app.card('twice').click()
  await page.keyboard.press('Control+g')
  await expect(page.getByRole('log')).toContainText('it now ends at “Keep”')
  await app.save()
  expect(await app.json('run', 'f')).toMatchObject({ status: 'done', output: 'Kept [4]' })
})

test('a note in a frame moves with it, and not with a member, and a note beside it stays', async ({ app }) => {
  const note = (text, x) => ({ text, position: { x, y: 160 }, size: { width: 120, height: 48 } })
  app.workflow('f', {
    nodes: [
      { id: 'each', type: 'group', position: { x: 0, y: 0 } },
      { id: 'one', parent: 'each', type: 'set', value: 1, position: { x: 24, y: 72 } },
      { id: 'two', parent: 'each', type: 'set', value: 2, position: { x: 304, y: 172 } },
    ],
    notes: [note('Inside', 40), note('Beside', 800)],
  })
  const page = await app.open('f')
  await frame(app, 'each').locator('.card-title').click()
  await page.keyboard.press('Shift+ArrowRight')
  await app.card('one').click()
  await page.keyboard.press('Shift+ArrowLeft')
  const { nodes, notes } = await saved(app)
  expect(nodes[0].position.x).toBeGreaterThan(0)
  expect(nodes[1].position.x).toBeLessThan(24)
  expect(notes.map(({ position }) => position.x)).toEqual([40 + nodes[0].position.x, 800])
})

test('the values under a member’s settings are those of the item that is shown', async ({ app }) => {
  app.workflow('f', {
    nodes: [
      { id: 'each', type: 'group', for_each: '["Sencha", "Assam"]' },
      { id: 'name', parent: 'each', type: 'set', value: '{{ item }}!' },
      { id: 'say', parent: 'each', type: 'set', value: '{{ index }} {{ item }} {{ incoming.text }}' },
    ],
    edges: [{ from: 'name', to: 'say' }],
  })
  await app.open('f')
  await app.pressRun()
  await expect(app.runStatus).toHaveText('Done')
  await app.card('say').click()
  await app.inspector.getByRole('radio', { name: 'Settings' }).click()
  await expect(app.inspector).toContainText('Item 1 0 Sencha Sencha!')
  await frame(app, 'each').getByRole('button', { name: 'Next item' }).click()
  await expect(app.inspector).toContainText('Item 2 1 Assam Assam!')
})

const TEAS = {
  nodes: [
    { id: 'rows', type: 'set', value: [{ tea: 'Sencha', n: 1 }, { tea: 'Assam' }, { tea: 'Oolong', n: 9 }] },
    { id: 'each', type: 'group', for_each: 'incoming.data', keep_going: true },
    { id: 'count', parent: 'each', type: 'set', value: '{{ item.n + 100 }}' },
    { id: 'ask', parent: 'each', type: 'human_task', instructions: 'Order {{ item.tea }}?' },
  ],
  edges: [
    { from: 'rows', to: 'each' },
    { from: 'count', to: 'ask', when: 'output.data > 105' },
  ],
}

test('a run shows its progress and failures, and each item its own way, in a past run too', async ({ app }) => {
  app.workflow('f', TEAS)
  const page = await app.open('f')
  await app.pressRun()
  const group = frame(app, 'each')
  await expect(group).toContainText('Needs you · 2/3 · 1 failed')
  await expect(group).toContainText('Item 2 of 3')
  await expect(app.card('count')).toHaveAttribute('data-status', 'failed')

  await app.card('count').click()
  await page.keyboard.press(']')
  await expect(app.card('ask')).toContainText('Needs you')
  await expect(app.inspector).toContainText(/Item 3 › count.*109.*Oolong/s)
  await app.inspector.getByRole('button', { name: 'Item 3 of 3' }).click()
  await page.getByRole('combobox', { name: 'Find an item' }).fill('sencha')
  await page.keyboard.press('Enter')
  await expect(group).toContainText('Item 1 of 3 · left out')
  await expect(app.card('ask')).toHaveAttribute('data-status', 'skipped')
  await expect(app.link('count', 'ask')).toHaveAttribute('class', 'link dead')
  await app.button('Stop').last().click()
  await expect(app.runStatus).toHaveText('Stopped')

  await app.reload()
  await app.button('Runs').click()
  await page.locator('.opener').first().click()
  await app.button('What is in each').click()
  await expect(app.runPanel).toContainText('Oolong · 9')
  await app.button('What is in Item 3').click()
  await app.runPanel.locator('.step-row').filter({ hasText: 'count' }).last().click()
  await expect(page.getByRole('complementary', { name: 'The picked step' })).toContainText('109')
  await app.button('Show on the canvas').click()
  await expect(group).toContainText('Item 3 of 3')
})

test('Try with one item runs the first alone, and nothing after the group', async ({ app }) => {
  app.workflow('f', {
    nodes: [
      { id: 'each', type: 'group', for_each: '["a", "b"]' },
      { id: 'save', parent: 'each', type: 'save_file', path: '{{ item }}.txt', input: 'Saved' },
      { id: 'after', type: 'save_file', path: 'after.txt' },
    ],
    edges: [{ from: 'each', to: 'after' }],
    mode: 'accept-edits',
  })
  await app.open('f')
  await frame(app, 'each').getByRole('button', { name: 'Try with one item' }).click()
  await app.dialog.getByRole('button', { name: 'Run' }).click()
  await expect(app.runStatus).toHaveText('Done')
  await expect(app.card('save')).toHaveAttribute('data-status', 'done')
  expect(['a', 'b', 'after'].map((name) => app.read(`${name}.txt`) !== undefined)).toEqual([true, false, false])
})

test('what is set to repeat after a record goes through the one list of records in it', async ({ app }) => {
  const value = { tags: ['a'], page: { orders: [{ id: 1 }] } }
  app.workflow('f', {
    nodes: [
      { id: 'reply', type: 'set', value },
      { id: 'last', type: 'set', value: 1 },
    ],
    edges: [{ from: 'reply', to: 'last' }],
  })
  await app.open('f')
  await app.card('last').click()
  await app.inspector.getByRole('switch', { name: 'For each item of a list' }).click()
  await expect(app.field('List')).toHaveValue('incoming.data.page.orders')
})

test('a first step that is put in a group goes through the attachments of the mail that starts it', async ({ app }) => {
  app.workflow('f', { nodes: [{ id: 'read', type: 'parse' }] })
  app.write('.agents/workers/in/WORKER.md', '---\nworkflow: f\nmail: {account: work}\n---\n')
  const page = await app.open('f')
  await app.card('read').click()
  await expect(app.inspector).toContainText('attachments')
  await page.keyboard.press('Control+g')
  await expect(app.field('List')).toHaveValue('trigger.attachments')
})

test('the run panel says which item each task is for', async ({ app }) => {
  const ask = { id: 'ask', type: 'human_task', instructions: 'Right?', for_each: '["Tea", "Tins"]' }
  app.workflow('f', { nodes: [ask] })
  await app.open('f')
  await app.pressRun()
  for (const line of ['Tea · Right?', 'Tins · Right?']) await expect(app.runPanel).toContainText(line)
})

test('an Extract that is set to repeat for rows keeps their columns, which later steps can use', async ({ app }) => {
  app.workflow('f', {
    nodes: [
      { id: 'rows', type: 'set', value: [{ ticket: 1 }] },
      { id: 'pick', type: 'extract', fields: [{ name: 'label' }] },
      { id: 'last', type: 'list' },
    ],
    edges: [
      { from: 'rows', to: 'pick' },
      { from: 'pick', to: 'last' },
    ],
  })
  await app.open('f')
  const repeats = app.inspector.getByRole('switch', { name: 'For each item of a list' })
  await app.card('pick').click()
  await repeats.click()
  expect((await saved(app)).nodes[1].keep).toBe('{{ item }}')
  await app.card('last').click()
  for (const name of ['ticket', 'label']) await expect(app.field('Sort by')).toContainText(name)
  await app.card('pick').click()
  await repeats.click()
  expect((await saved(app)).nodes[1]).not.toHaveProperty('keep')
})

test('Extract that is added after rows goes through them, and after a text it does not', async ({ app }) => {
  const nodes = [
    { id: 'rows', type: 'set', value: [{ ticket: 1 }] },
    { id: 'words', type: 'set', value: 'A bill' },
  ]
  app.workflow('f', { nodes })
  await app.open('f')
  await app.card('rows').click()
  await app.addStep('Extract', 'extract')
  await app.card('words').click()
  await app.addStep('Extract', 'extract_2')
  const [, , forRows, forWords] = (await saved(app)).nodes
  expect(forRows).toMatchObject({ for_each: 'incoming.data', keep: '{{ item }}' })
  expect(forWords).not.toHaveProperty('for_each')
})

test('Extract that takes over its group’s list gives what it gave', async ({ app }) => {
  const nodes = [
    { id: 'rows', type: 'set', value: [{ ticket: 1 }] },
    { id: 'each', type: 'group', for_each: 'incoming.data' },
    { id: 'pick', type: 'extract', parent: 'each', fields: [{ name: 'label' }] },
  ]
  app.workflow('f', { nodes, edges: [{ from: 'rows', to: 'each' }] })
  const page = await app.open('f')
  await frame(app, 'each').locator('.card-title').click()
  await page.keyboard.press('Control+Shift+g')
  const [, pick] = (await saved(app)).nodes
  expect([pick.for_each, pick.keep]).toEqual(['incoming.data', undefined])
})

test('Extract that leaves a group which ran once still runs once', async ({ app }) => {
  const nodes = [
    { id: 'rows', type: 'set', value: [{ ticket: 1 }] },
    { id: 'once', type: 'group' },
    { id: 'pick', type: 'extract', parent: 'once', fields: [{ name: 'label' }] },
  ]
  app.workflow('f', { nodes, edges: [{ from: 'rows', to: 'once' }] })
  const page = await app.open('f')
  await frame(app, 'once').locator('.card-title').click()
  await page.keyboard.press('Control+Shift+g')
  const [, { parent, for_each }] = (await saved(app)).nodes
  expect([parent, for_each]).toEqual([undefined, undefined])
})

test('Extract that is added after files goes through them, and keeps no columns', async ({ app }) => {
  const file = { $file: 'a'.repeat(64), name: 'a.pdf', type: 'application/pdf', size: 1 }
  app.workflow('f', { nodes: [{ id: 'files', type: 'set', value: [file] }] })
  await app.open('f')
  await app.card('files').click()
  await app.addStep('Extract', 'extract')
  const [, { for_each, keep }] = (await saved(app)).nodes
  expect([for_each, keep]).toEqual(['incoming.data', undefined])
})
