import { expect, test } from '../testing/app.ts'

const refund = (wording = 'paid', before = []) => {
  const nodes = [
    ...before,
    { id: 'ask', type: 'human_task', instructions: 'Refund order 7?' },
    { id: 'pay', type: 'set', value: `${wording}: {{ steps.ask.data.note }}` },
  ]
  return { nodes, edges: nodes.slice(1).map(({ id }, index) => ({ from: nodes[index].id, to: id })) }
}

const refunds = (wording) => ({
  nodes: [
    { id: 'ask', type: 'human_task', instructions: 'Refund?', for_each: "['Sencha', 'Assam']", input: '{{ item }}' },
    { id: 'pay', type: 'set', value: wording },
  ],
  edges: [{ from: 'ask', to: 'pay' }],
})

const latestRun = async (app) => (await app.json('runs'))[0]

test('a write shows its diff, and an "always" can be taken back in Settings', async ({ app }) => {
  app.write('out.md', 'same\nold\n')
  app.workflow('f', { nodes: [{ id: 'save', type: 'save_file', path: 'out.md' }] })
  const page = await app.open('f')
  await expect(app.inspector.getByRole('region', { name: 'What it can do' })).toContainText('write(out.md)')
  await app.pressRun('same\nnew\n')
  await app.runPanel.getByRole('button', { name: 'Answer' }).click()
  await expect(page.locator('.diff .removed')).toHaveText('− old')
  await expect(page.locator('.diff .added')).toHaveText('+ new')
  expect(app.read('out.md')).toBe('same\nold\n')
  await app.button('Always allow').click()
  await expect(app.runStatus).toHaveText('Done')
  expect((await app.command('run', 'f', 'unasked')).code).toBe(0)

  await app.button('Settings').click()
  await app.button('Remove write(out.md)').click()
  await expect(app.button('Remove write(out.md)')).toBeHidden()
  expect((await app.command('run', 'f', 'asked')).code).toBe(3)
  expect(app.read('out.md')).toBe('unasked')
})

test('an answer to a workflow that has changed needs a choice', async ({ app }) => {
  app.workflow('refund', refund())
  await app.command('run', 'refund')
  app.workflow('refund', refund('new wording'))
  const page = await app.launch()
  await app.button('Tasks').click()
  await page.getByLabel('Note', { exact: true }).fill('ok')
  await app.button('Approve').click()
  await expect(page.getByText('/refund has changed since this run started.')).toBeVisible()
  await app.button('Go on as it started').click()
  await expect.poll(() => latestRun(app)).toMatchObject({ status: 'done', output: 'paid: ok' })
})

test('a ready form is edited beside its preview, and a refused answer keeps what was typed', async ({ app }) => {
  app.workflow('f', 'nodes: []\n')
  const page = await app.open('f')
  await app.addStep('Ask a person', 'ask')
  await app.button('Start from').click()
  await page.getByRole('menuitem', { name: 'amount' }).click()
  await app.button('Edit').click()
  const { dialog } = app
  await dialog.getByRole('radio', { name: 'JSON' }).click()
  const text = dialog.getByLabel('The form’s JSON')
  await expect(text).toHaveValue(/"label": "Amount"/)
  await text.fill(text.element().value.replace('"label": "Amount"', '"label": "Price"'))
  await expect(dialog.getByRole('region', { name: 'Preview of the form' }).getByLabel('Price')).toBeVisible()
  await app.button('Done').click()

  await app.pressRun()
  await app.runPanel.getByRole('button', { name: 'Answer' }).click()
  await dialog.getByLabel('Price').fill('-5')
  await dialog.locator('.primary').click()
  await expect(dialog.getByLabel('Price')).toHaveAccessibleDescription('Enter 0 or more.')
  await expect(dialog.getByLabel('Price')).toHaveValue('-5')
  await dialog.getByLabel('Price').fill('12.5')
  await dialog.locator('.primary').click()
  await expect(app.runStatus).toHaveText('Done')
  expect((await latestRun(app)).data.amount).toBe(12.5)
})

test('like tasks are told apart, an answer goes as last edited, and a second click answers nothing', async ({
  app,
}) => {
  app.workflow('f', refunds('paid'))
  await app.command('run', 'f')
  app.workflow('f', refunds('changed'))
  const page = await app.launch()
  await app.button('Tasks').click()
  await expect(page.getByRole('region', { name: 'Waiting tasks' }).getByRole('button')).toHaveText([/Sencha/, /Assam/])

  await page.getByLabel('Note', { exact: true }).fill('first thought')
  await app.button('Approve').click()
  await expect(app.button('Go on as it started')).toBeVisible()
  await page.getByLabel('Note', { exact: true }).fill('second thought')
  void app.button('Go on as it started').click()
  // From inside the page, so that the click comes as the next card does, however busy the machine is.
  const main = page.getByRole('main').element()
  await new Promise((clicked) => {
    const observer = new main.ownerDocument.defaultView.MutationObserver(() => {
      const card = main.querySelector('article')
      const approve = card?.textContent.includes('Assam') && card.querySelector<HTMLElement>('.primary')
      if (!approve) return
      observer.disconnect()
      clicked(approve.click())
    })
    observer.observe(main, { childList: true, subtree: true })
  })
  await page.getByLabel('Note', { exact: true }).fill('read it')
  await app.button('Approve').click()
  await expect(page.getByText('Nothing needs you')).toBeVisible()
  const notes = async () => {
    const { steps } = await app.json('show', (await app.json('runs'))[0].run)
    return steps[0].items.map(({ data }) => data?.note)
  }
  await expect.poll(notes).toEqual(['second thought', 'read it'])
})

test('a link that Reject did not take stays so when another link is made for Reject', async ({ app }) => {
  app.workflow('f', {
    nodes: [
      { id: 'ask', type: 'human_task', position: { x: 0, y: 100 } },
      { id: 'send', type: 'set', value: 'Sent', position: { x: 420, y: 0 } },
      { id: 'tell', type: 'set', value: 'Told', position: { x: 420, y: 200 } },
    ],
    edges: ['send', 'tell'].map((to) => ({ from: 'ask', to })),
  })
  await app.open('f')
  const taken = app.field('Take this link')
  await app.link('ask', 'tell').click()
  await expect(app.inspector).toContainText('“Reject” ends the workflow as rejected')
  await taken.selectOption('When “Reject” is pressed')
  await expect(app.inspector).not.toContainText('ends the workflow')

  await app.pressRun()
  await app.button('Answer').click()
  await app.button('Reject').click()
  await expect(app.card('tell')).toHaveAttribute('data-status', 'done')
  await expect(app.card('send')).toHaveAttribute('data-status', 'skipped')
})
