import { expect, test } from './support/app.ts'

const refunds = (wording) => ({
  nodes: [
    { id: 'ask', type: 'human_task', instructions: 'Refund?', for_each: "['Sencha', 'Assam']", input: '{{ item }}' },
    { id: 'pay', type: 'set', value: wording },
  ],
  edges: [{ from: 'ask', to: 'pay' }],
})

test('like tasks are told apart, an answer goes as last edited, and a second click answers nothing', async ({
  app,
}) => {
  app.writeFlow('f', refunds('paid'))
  await app.command('run', 'f')
  app.writeFlow('f', refunds('changed'))
  const page = await app.launch()
  await app.button('Tasks').click()
  await expect(page.getByRole('region', { name: 'Waiting tasks' }).getByRole('button')).toHaveText([/Sencha/, /Assam/])

  await page.getByLabel('Note', { exact: true }).fill('first thought')
  await app.button('Approve').click()
  await expect(app.button('Go on as it started')).toBeVisible()
  await page.getByLabel('Note', { exact: true }).fill('second thought')
  await app.button('Go on as it started').click()
  // From inside the page, so that the click comes as the next card does, however busy the machine is.
  await page.waitForFunction(() => {
    const card = document.querySelector('article')
    const approve = card?.textContent.includes('Assam') && card.querySelector<HTMLElement>('.primary')
    if (approve) approve.click()
    return Boolean(approve)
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
