import { expect, test } from '../../testing/app.ts'

test('a step is given a memory, and its conversation is read and forgotten', async ({ app }) => {
  await app.model(() => 'Noted.')
  app.workflow('f', { nodes: [{ id: 'reply', type: 'agent', instructions: 'Answer.' }] })
  await app.open('f')
  await app.card('reply').click()
  await app.field('Memory').fill('ann')
  await app.save()
  await app.pressRun('I take oolong.')
  await expect(app.runStatus).toHaveText('Done')

  await app.inspector.getByRole('radio', { name: 'Settings' }).click()
  await app.button('Read ann').click()
  await expect(app.dialog).toContainText(/I take oolong\..*Noted\./s)
  await app.page.keyboard.press('Escape')
  await app.button('Forget ann').click()
  await app.button('Forget').click()
  await expect(app.button('Read ann')).toBeHidden()
  expect((await app.json('state', 'f')).conversations).toEqual([])
})
