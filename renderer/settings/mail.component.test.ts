import { parse } from 'yaml'
import { expect, test } from '../testing/app.ts'

test('a Gmail account that signs in by OAuth keeps its secret out of the file, and offers the sign-in', async ({
  app,
}) => {
  app.workflow('f', 'nodes: []\n')
  const page = await app.open('f')
  await app.button('Settings').click()
  await app.button('Add a mail account').click()
  const field = (label) => app.dialog.getByLabel(label, { exact: true })
  await field('Service').selectOption('gmail')
  await field('Sign in with').selectOption('oauth')
  await field('User').fill('me@example.com')
  await app.button('Save').click()
  await expect(app.dialog).toContainText('Fill in the client id.')
  await field('Client id').fill('client')
  await field('Client secret').fill('a-client-secret')
  await app.button('Save').click()
  await expect(app.dialog).toBeHidden()
  await expect(page.getByText('Not signed in')).toBeVisible()
  const oauth = { client_id: 'client', client_secret: '{secrets:mail_work_client}' }
  expect(parse(app.readSettings()).email).toEqual({ work: { preset: 'gmail', user: 'me@example.com', oauth } })
})
