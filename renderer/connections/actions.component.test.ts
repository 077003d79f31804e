import { parse } from 'yaml'
import { startServer } from '../../electron/connectors/http/testing/servers.ts'
import { SHOP } from '../../electron/steps/testing/descriptions.ts'
import { expect, test } from '../testing/app.ts'

const FILE = '.agents/connections/shop.yaml'

test('a description suggests its address, and its actions are found and filled in as a form', async ({ app }) => {
  const shop = await startServer((_, response) => response.end(JSON.stringify({ ...SHOP, servers: [{ url: '/api' }] })))
  app.settings({ web: { allow_private: true } })
  app.workflow('f', { nodes: [{ id: 'a', type: 'action' }] })
  const page = await app.open('f')
  const save = () => app.dialog.getByRole('button', { name: 'Save' }).click()
  await app.card('a').click()
  await app.button('New connection').click()
  await app.dialog.getByRole('button', { name: 'An OpenAPI description' }).click()
  await app.dialog.getByLabel('Name', { exact: true }).fill('shop')
  await app.dialog.getByLabel('OpenAPI description', { exact: true }).fill(`${shop.url}/openapi.json`)
  await save()
  await expect(app.dialog.getByLabel('Address', { exact: true })).toHaveValue(`${shop.url}/api`)
  expect(app.read(FILE)).toBeUndefined()
  await save()
  await expect(app.field('Connection')).toHaveValue('shop')

  await app.field('Action').click()
  await page.getByRole('option', { name: 'List orders' }).click()
  await app.field('Pages').selectOption('Only the first page')
  await app.field('state').fill('open')
  await app.field('Action').click()
  await page.getByRole('option', { name: 'Add a note' }).click()
  await expect(app.field('text')).toHaveAccessibleDescription(/Fill this in/)
  await app.field('id').fill('1.10')
  await app.field('text').fill('true')
  await app.field('count').fill('many')
  await expect(app.field('count')).toHaveAccessibleDescription(/needs a whole number/)
  await app.field('count').fill('3')
  await app.save()
  expect(parse(app.readFlow('f')).nodes).toEqual([
    {
      id: 'a',
      type: 'action',
      title: 'Add a note to an order',
      connection: 'shop',
      operation: 'addNote',
      arguments: { id: '1.10', body: { text: 'true', count: 3 } },
    },
  ])
})

test('an agent step is given an action as a tool', async ({ app }) => {
  app.write('shop.json', JSON.stringify(SHOP))
  app.write(FILE, JSON.stringify({ openapi: 'shop.json', base_url: 'https://shop.example' }))
  app.workflow('f', { nodes: [{ id: 'a', type: 'agent' }] })
  const page = await app.open('f')
  await app.card('a').click()
  await app.field('Tools').click()
  await page.getByRole('menuitem', { name: 'action' }).click()
  await page.getByRole('option', { name: 'Add a note' }).click()
  await expect(app.field('Tools')).toHaveText('action:shop:addNote')
})
