import fs from 'node:fs'
import path from 'node:path'
import { fireEvent } from '@testing-library/dom'
import { listen } from '../../electron/connectors/http/testing/servers.ts'
import { APP_ROOT } from '../../electron/workspace/home.ts'
import { expect, test } from '../testing/app.ts'

const fixture = (name) => fs.readFileSync(path.join(APP_ROOT, 'shared/imports/testing', name), 'utf8')

async function drop(app, name, text) {
  const dataTransfer = { types: ['Files'], files: [app.file(name, text)] }
  fireEvent.dragOver(app.page.locator('main').element(), { dataTransfer })
  await expect(app.page.getByText('Drop it to see what it would become')).toBeVisible()
  fireEvent.drop(app.page.locator('main').element(), { dataTransfer })
}

test('a dropped file, a chosen file and an agent’s card are shown first, and then imported and found', async ({
  app,
}) => {
  const template = (id, rest = {}) => ({
    id,
    ui: { category: 'Lab' },
    steps: [{ id: 'look', skill_id: 'look', ...rest }],
  })
  const workflows = [
    template('lab.quick'),
    template('lab.full'),
    template('lab.slow'),
    template('lab.odd', { depends_on: ['gone'] }),
  ]
  const agent = await listen((_, response) => response.end(JSON.stringify({ name: 'Lab', url: '/rpc', workflows })))
  app.settings({ web: { allow_private: true } })
  app.workflow('order-total', 'nodes: []\n')
  const page = await app.launch()
  const { dialog } = app
  const button = (name) => dialog.getByRole('button', { name, exact: true })

  await drop(app, 'notes.yaml', 'shopping: [tea]')
  await expect(dialog.getByRole('alert')).toContainText('in no known format')
  await drop(app, 'survey.yaml', fixture('bridge-survey.yaml'))
  await expect(dialog).toContainText('matching: Stepwell starts a workflow by its name')
  expect(app.readFlow('civil-bridge-survey')).toBeUndefined()
  await button('Import').click()
  await expect(app.card('report')).toBeVisible()
  await expect(page.getByRole('region', { name: 'Canvas' })).toContainText('matching: Stepwell starts')

  app.chooseFromMenu('File', 'Import')
  app.willChoose(app.file('orderTotal.json', fixture('orderTotal.json')))
  await button('Choose a file…').click()
  await expect(dialog).toContainText('/order-total-2')
  await expect(dialog).toContainText('To mend before it can run')
  await button('Change').click()
  await dialog.getByLabel('Or an agent’s address').fill(agent.url)
  await page.keyboard.press('Enter')
  await expect(dialog).toContainText('There is no step "gone"')
  await dialog.getByRole('checkbox', { name: /lab-slow/ }).click()
  await button('Import 2 workflows').click()

  await expect(page.getByRole('main').getByRole('heading', { level: 2 })).toHaveText([
    'Lab',
    'Structures',
    'No category',
  ])
  expect([app.readFlow('lab-slow'), app.readFlow('order-total')]).toEqual([undefined, 'nodes: []\n'])
  await page.getByRole('searchbox').fill('nothing like it')
  await app.button('Show all').click()
  await page.getByRole('searchbox').fill('LAB qui')
  await expect(page.getByRole('listitem')).toHaveCount(1)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('lab-quick')
})
