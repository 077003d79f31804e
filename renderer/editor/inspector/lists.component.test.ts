import { expect, test } from '../../testing/app.ts'

const line = (...nodes) => ({
  nodes: nodes.map((node, index) => ({ ...node, position: { x: index * 280, y: 0 } })),
  edges: nodes.slice(1).map(({ id }, index) => ({ from: nodes[index].id, to: id })),
})
const ROWS = { id: 'rows', type: 'read_file', path: 'rows.csv' }

test('before any run, a file’s columns are completed, and one that needs a type gets it by a button', async ({
  app,
}) => {
  app.write('rows.csv', 'sku,total\na,"1,200.50"\nb,950.00\n')
  app.workflow('f', line(ROWS, { id: 'top', type: 'list' }))
  const page = await app.open('f')
  await app.card('top').click()
  await app.field('Sort by').selectOption('Item › total')
  await app.button('Read “total” as a number').click()
  await expect(app.inspector).not.toContainText('The column "total" is text')
  await app.field('Keep if: edit as').getByRole('radio', { name: 'Expression' }).click()
  await app.field('Keep if').fill('item.')
  await expect(page.getByRole('listbox').getByRole('option', { name: /sku/ })).toBeVisible()
  await app.field('Keep if').fill('item.total > 1')
  await app.pressRun()
  await expect(app.runStatus).toHaveText('Done')
  expect((await app.json('runs'))[0].data.map(({ total }) => total)).toEqual([950, 1200.5])
})

test('the inspector shows what a workflow keeps, and forgets it', async ({ app }) => {
  app.write('rows.csv', 'sku\na\nb\n')
  app.workflow(
    'f',
    line(ROWS, { id: 'new', type: 'only_new' }, { id: 'keep', type: 'remember', name: 'last', value: 'b' }),
  )
  await app.open('f')
  await app.json('run', 'f')
  const kept = app.inspector.getByRole('region', { name: 'Kept between runs' })
  await expect(kept).toContainText('2 items dealt with')
  await kept.getByRole('button', { name: 'Forget new' }).click()
  await app.dialog.getByRole('button', { name: 'Forget' }).click()
  await expect(kept).not.toContainText('dealt with')
  await expect(kept).toContainText('state.last')
  expect(await app.json('run', 'f')).not.toHaveProperty('quiet')
})

test('two files are joined with the chosen one first, and reshaped into records', async ({ app }) => {
  app.write('rows.csv', 'sku\na\nb\n')
  app.write('names.csv', 'sku,name\nb,Black\n')
  const flow = line(ROWS, { id: 'join', type: 'merge', by: 'sku' }, { id: 'shape', type: 'list' })
  flow.nodes.push({ id: 'names', type: 'read_file', path: 'names.csv', position: { x: 0, y: 120 } })
  flow.edges.push({ from: 'names', to: 'join' })
  app.workflow('f', flow)
  await app.open('f')
  await app.card('join').click()
  await expect(app.inspector).not.toContainText('For each item')
  await app.field('First list').selectOption('names')
  await app.card('shape').click()
  await app.field('Make each item into: edit as').getByRole('radio', { name: 'JSON' }).click()
  await app.field('Make each item into').fill('{"tea": "{{ item.name }}"}')
  await app.save()
  expect((await app.json('run', 'f')).data).toEqual([{ tea: 'Black' }])
})

test('a run with nothing new says so, and the members of the group after it look skipped', async ({ app }) => {
  app.write('rows.csv', 'sku\na\n')
  const each = { id: 'each', type: 'group', for_each: 'incoming.data' }
  const flow = line(ROWS, { id: 'new', type: 'only_new', first_run: 'none' }, each)
  flow.nodes.push({ id: 'say', parent: 'each', type: 'set', value: '{{ item.sku }}', position: { x: 24, y: 72 } })
  app.workflow('f', flow)
  await app.open('f')
  await app.pressRun()
  await expect(app.runPanel).toContainText('Nothing new')
  await expect(app.card('say')).toHaveAttribute('data-status', 'skipped')
})

test('a column of local dates is tested as days, and gets its type by a button', async ({ app }) => {
  app.write('rows.csv', 'sku;due\na;31/01/2027\nb;01/03/2027\nc;20/12/2026\nd;02/02/2027\n')
  app.workflow('f', line(ROWS, { id: 'top', type: 'list', where: 'day(item.due) < "2027-02-15"', sort_by: 'item.due' }))
  await app.open('f')
  await app.card('top').click()
  await expect(app.field('Operator')).toContainText('is after')
  const mend = app.button('Read “due” as a date')
  await expect(mend).toHaveCount(2)
  await mend.first().click()
  await expect(mend).toHaveCount(0)
  await app.pressRun()
  await expect(app.runStatus).toHaveText('Done')
  expect((await app.json('runs'))[0].data.map(({ sku }) => sku)).toEqual(['c', 'a', 'd'])
})

test('a column that was picked before For each gives each row’s own, and the keys work on after a run', async ({
  app,
}) => {
  app.write('rows.csv', 'sku\na\nb\n')
  app.workflow('f', line(ROWS, { id: 'say', type: 'set', value: 'Low: {{ steps.rows.data[0].sku }}' }))
  const page = await app.open('f')
  await app.card('say').click()
  await app.inspector.getByRole('switch', { name: 'For each item of a list' }).click()
  await app.field('Title').press('Control+Enter')
  await app.dialog.getByRole('button', { name: 'Run' }).click()
  await expect(app.runStatus).toHaveText('Done')
  expect((await app.json('runs'))[0].data).toEqual(['Low: a', 'Low: b'])
  await expect(page.getByRole('region', { name: 'Canvas' })).toBeFocused()

  await app.button('More for this workflow').click()
  await page.getByRole('menuitem', { name: /Versions/ }).click()
  await app.dialog.press('Escape')
  await expect(app.button('More for this workflow')).toBeFocused()
})
