import { parse } from 'yaml'
import { startServer } from '../../electron/connectors/http/testing/servers.ts'
import { expect, test } from '../testing/app.ts'

test('an action is found before its app is connected, and the connection is renamed with its steps', async ({
  app,
}) => {
  const slack = await startServer((_, response) => response.end('{"ok": true}'))
  app.settings({ web: { allow_private: true } })
  app.workflow('f', { nodes: [{ id: 'a', type: 'action' }] })
  const page = await app.open('f')
  const field = (label) => app.dialog.getByLabel(label, { exact: true })
  const press = (name) => app.dialog.getByRole('button', { name, exact: true }).click()
  await app.card('a').click()
  await app.field('Action').click()
  await page.getByRole('option', { name: /Post a message.*Slack/ }).click()
  await expect(app.dialog).toContainText('Bot User OAuth Token')
  await press('Save')
  await expect(field('Token')).toHaveAccessibleDescription(/Fill this in/)
  await field('Token').fill('xoxb-1')
  await app.dialog.getByText('More', { exact: true }).click()
  await field('Address').fill(slack.url)
  await press('Save')
  await app.field('channel').fill('#sales')
  await app.save()
  expect(parse(app.read('.agents/connections/slack.yaml'))).toEqual({
    app: 'slack',
    auth: { token: '{secrets:slack_token}' },
    base_url: slack.url,
  })

  await app.button('All workflows').click()
  await app.button('Connections').click()
  await app.button('Rename slack').click()
  await expect(app.dialog).toContainText('used by the workflow /f')
  await field('Name').fill('team')
  await press('Rename')
  await expect(app.button('Rename team')).toBeVisible()
  await app.button('Test').click()
  await expect(page.getByRole('region', { name: 'team', exact: true })).toContainText('It works')
  expect(slack.requests).toMatchObject([{ url: '/auth.test', headers: { authorization: 'Bearer xoxb-1' } }])
  expect(parse(app.readFlow('f')).nodes).toMatchObject([{ connection: 'team', operation: 'post_message' }])
})
