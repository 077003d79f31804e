import { vi } from 'vitest'
import { startServer } from '../../electron/connectors/http/testing/servers.ts'
import { startProvider } from '../../electron/connectors/sign-in/testing/provider.ts'
import { expect, test } from '../testing/app.ts'

const FILE = '.agents/connections/shop.yaml'

test('a step makes its connection, whose token goes to the keychain, and Studio tests and changes it', async ({
  app,
}) => {
  const shop = await startServer(({ headers }, response) =>
    response.writeHead(headers.authorization === 'Bearer the-right-token' ? 200 : 401).end(),
  )
  app.settings({ web: { allow_private: true } })
  app.workflow('f', { nodes: [{ id: 'get', type: 'api_call', url: '/orders' }] })
  const page = await app.open('f')
  const field = (label) => app.dialog.getByLabel(label, { exact: true })
  const save = () => app.dialog.getByRole('button', { name: 'Save' }).click()
  await app.card('get').click()
  await app.button('New connection').click()
  await expect(app.dialog).not.toContainText('PostgreSQL')
  await app.dialog.getByRole('button', { name: 'An API' }).click()
  await field('Name').fill('Shop')
  await field('Address').fill('shop.example')
  await field('Sign in with').selectOption('A bearer token')
  await field('Token').fill('a-wrong-token')
  await save()
  await expect(field('Address')).toHaveAccessibleDescription(/starts with https/)
  await expect(field('Address')).toBeFocused()
  await field('Address').fill(shop.url)
  await save()
  await expect(app.field('Connection')).toHaveValue('shop')
  expect(app.read(FILE)).toBe(`base_url: ${shop.url}\nauth:\n  type: bearer\n  token: "{secrets:shop_token}"\n`)
  await app.save()

  app.write(FILE, `# Ask Sales for a token.\n${app.read(FILE)}test: /me\n`)
  await app.button('All workflows').click()
  await app.button('Connections').click()
  const card = page.getByRole('region', { name: 'shop', exact: true })
  await expect(card.getByRole('button', { name: 'f', exact: true })).toBeVisible()
  await app.button('Test').click()
  await expect(card.getByRole('alert')).toContainText(/"shop" does not work.*401.*credentials/)
  await app.button('Change shop').click()
  await field('Token').fill('the-right-token')
  await save()
  await expect(card.getByRole('alert')).toBeHidden()
  await app.button('Test').click()
  await expect(card).toContainText('It works')
  await app.button('Change shop').click()
  await field('Path to test').fill('/user')
  await save()
  await expect(card).not.toContainText('It works')
  expect(app.read(FILE)).toMatch(/^# Ask Sales.*shop_token}"\ntest: \/user\n$/s)

  app.write(FILE, app.read(FILE).replace(shop.url, 'http://127.0.0.1:1'))
  app.focus()
  await expect(card).toContainText('where they have not gone before')
  await app.button('Allow').click()
  await expect(app.button('Allow')).toBeHidden()
  await app.button('Remove shop').click()
  await app.dialog.getByRole('button', { name: 'Remove', exact: true }).click()
  await expect(page.getByText('No connections yet')).toBeVisible()
})

test('a database is added by its pasted address, and a script is offered its password', async ({ app }) => {
  app.workflow('f', {
    nodes: [
      { id: 'q', type: 'data', sql: 'select 1' },
      { id: 's', type: 'script' },
    ],
  })
  const page = await app.open('f')
  const field = (label) => app.dialog.getByLabel(label, { exact: true })
  const save = () => app.dialog.getByRole('button', { name: 'Save' }).click()
  await app.card('q').click()
  await app.button('New connection').click()
  await app.dialog.getByRole('button', { name: 'PostgreSQL' }).click()
  await field('Name').fill('shop')
  await field('Host').fill('postgres://ann:a-password@db.example.com:6543')
  await save()
  await expect(field('Database')).toHaveAccessibleDescription('Fill this in.')
  await expect(field('Host')).toHaveValue('db.example.com')
  await field('Database').fill('orders')
  await save()
  await expect(app.field('Database server')).toHaveValue('shop')
  expect(app.read(FILE)).toBe(
    'database: postgres\nhost: db.example.com\nport: 6543\nuser: ann\npassword: "{secrets:shop_password}"\nname: orders\n',
  )

  await app.card('s').click()
  await app.button('Add to Environment').click()
  await app.field('Environment 1: value').click()
  await expect(page.getByRole('option', { name: '{secrets:shop_password}' })).toBeVisible()
})

test('a run’s task signs in, and Studio signs out', async ({ app }) => {
  const { api, auth } = await startProvider()
  app.settings({ mode: 'bypass', web: { allow_private: true } })
  app.write(FILE, JSON.stringify({ base_url: api.url, auth }))
  app.workflow('f', { mode: 'bypass', nodes: [{ id: 'get', type: 'api_call', connection: 'shop', url: '/orders' }] })
  const page = await app.open('f')
  const opened = vi.spyOn(app.window, 'open').mockImplementation(() => null)
  await app.pressRun()
  await app.runPanel.getByRole('button', { name: 'Answer' }).click()
  await app.button('Sign in').click()
  await expect(page.getByText('Finish signing in')).toBeVisible()
  await fetch(opened.mock.lastCall[0])
  await expect(app.runStatus).toHaveText('Done')

  await app.button('All workflows').click()
  await app.button('Connections').click()
  await app.button('Sign out').click()
  await app.button('Sign in').click()
  await expect(page.getByText('Finish signing in')).toBeVisible()
  await app.button('Cancel').click()
  await expect(page.getByText('Not signed in')).toBeVisible()
  await expect(page.getByRole('alert')).toBeHidden()
})
