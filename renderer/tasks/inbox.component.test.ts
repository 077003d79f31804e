import { field, formWith } from '#shared/forms/testing/forms.ts'
import { expect, test } from '../testing/app.ts'

const asking = (list, more = {}) => ({
  nodes: [{ id: 'ask', type: 'human_task', title: 'Check it', for_each: list, input: '{{ item }}', ...more }],
})
const orders = (count) => JSON.stringify(Array.from({ length: count }, (_, index) => `Order ${index + 1}`))
const actionsOf = async (app, run) => (await app.json('show', run)).steps[0].items.map(({ data }) => data?.action)

test('thirty like tasks take three key presses, and one that came in meanwhile is left', async ({ app }) => {
  app.workflow('f', asking(orders(30)))
  app.workflow('other', asking(orders(1)))
  const { run } = await app.json('run', 'f')
  await app.command('run', 'other')
  const page = await app.launch()
  let presses = 0
  app.window.addEventListener('keyup', ({ key }) => (presses += Number(key !== 'Control')), { capture: true })

  await page.keyboard.press('Control+2')
  await expect(page.getByRole('article')).toContainText('/f › Check it, item 1')
  await page.keyboard.press('a')
  await expect(page.getByRole('region', { name: 'The chosen tasks' }).locator('tbody tr')).toHaveCount(30)
  await app.command('run', 'f')
  await expect(page.locator('header.bar')).toContainText('61')
  await expect(app.button('Approve all 30')).toBeEnabled()
  await page.keyboard.press('1')

  await expect.poll(() => actionsOf(app, run)).toEqual(Array(30).fill('approve'))
  expect([presses, (await app.json('tasks')).length]).toEqual([3, 31])
})

test('keys answer and move on, but not where a task went away by itself', async ({ app }) => {
  app.workflow('f', asking(orders(5)))
  const { run, tasks } = await app.json('run', 'f')
  const page = await app.launch()
  const card = page.getByRole('article')
  async function once(subject, ...keys) {
    await expect(card).toContainText(subject)
    await expect(app.button('Approve')).toBeEnabled()
    for (const key of keys) await page.keyboard.press(key)
  }
  await app.button('Tasks').click()
  await once('Order 1', '2')
  await once('Order 2', 'e', '1', 'Control+Enter')
  await once('Order 3', 'e')
  await app.command('answer', tasks[2].id, 'reject')
  await once('Order 4', '1', 'ArrowDown')
  await once('Order 5', '1')
  await expect.poll(() => actionsOf(app, run)).toEqual(['reject', 'approve', 'reject', undefined, 'approve'])
  expect((await app.json('show', run)).steps[0].items[1].data.note).toBe('1')
})

test('what was typed is there after the app has ended, but for a secret', async ({ app }) => {
  const pin = field('TextField', { id: 'pin', label: 'Pin', variant: 'obscured', value: { path: '/pin' } })
  const form = formWith([{ id: 'both', component: 'Column', children: ['x', 'pin'] }, field('TextField'), pin])
  app.workflow('f', asking(orders(2), { form }))
  const { tasks } = await app.json('run', 'f')
  const page = await app.launch()
  await app.button('Tasks').click()
  await page.getByLabel('Field').fill('half a thought')
  await page.getByLabel('Pin').fill('4711')
  await app.button('Answer all 2 like this').click()
  await expect(page.getByRole('article')).toContainText('Answer them one by one')
  await app.button('Order 1').click()
  await expect(page.getByLabel('Pin')).toHaveValue('4711')
  await app.close()

  expect(app.service.tasks.shown(tasks[0].id).draft).toEqual({ x: 'half a thought', pin: '' })
  await app.launch()
  await app.button('Tasks').click()
  await expect(page.getByLabel('Field')).toHaveValue('half a thought')
})

test('ticked tasks are listed by their values, and those of a changed workflow need a choice', async ({ app }) => {
  const list = '[{"order": "A", "total": 5}, {"order": "B", "total": 6}, {"order": "C", "total": 7}]'
  app.workflow('f', asking(list))
  const { run } = await app.json('run', 'f')
  app.workflow('f', asking(list, { instructions: 'Changed?' }))
  const page = await app.launch()
  await app.button('Tasks').click()
  await expect(page.getByRole('region', { name: 'Input' }).locator('dd')).toHaveText(['A', '5'])
  for (const key of 'xjjxa') await page.keyboard.press(key)
  await expect(page.locator('tbody td:last-child')).toHaveText(['5', '7'])
  await app.button('Reject all 2').click()
  await app.button('Go on as they started').click()
  await expect.poll(() => actionsOf(app, run)).toEqual(['reject', undefined, 'reject'])
})

test('the list and the table tell a trial’s task from a real one', async ({ app }) => {
  app.workflow('f', asking(orders(1)))
  await app.run('f')
  await app.run('f', { trial: true })
  const page = await app.launch()
  await page.keyboard.press('Control+2')
  await expect(page.getByRole('article')).toContainText('Check it')
  await expect(page.locator('.task-line').nth(1)).toContainText('Trial')
  await page.keyboard.press('a')
  const rows = page.getByRole('region', { name: 'The chosen tasks' }).locator('tbody tr')
  await expect(rows.nth(1)).toContainText('Trial')
  await expect(rows.nth(0)).not.toContainText('Trial')
})
