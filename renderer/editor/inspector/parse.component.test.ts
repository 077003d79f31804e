import { drawDocument } from '../../../electron/connectors/documents/read-document.ts'
import { pdfOf } from '../../../electron/connectors/documents/testing/pdf.ts'
import { NEVER } from '../../../electron/connectors/processes/testing/workspace.ts'
import { expect, test } from '../../testing/app.ts'

test('the parts of a page are picked in the inspector', async ({ app }) => {
  app.workflow('f', 'nodes: []\n')
  await app.open('f')
  await app.addStep('Parse', 'parse')
  await expect(app.field('One record for each')).toHaveCount(0)
  await app.field('Read as').selectOption('A web page')
  await app.field('One record for each').fill('li')
  await app.button('Add to Pick').click()
  await app.field('Pick 1: name').fill('price')
  await expect(app.inspector).toContainText('Give "price" a CSS selector')
  await app.field('Pick 1: value').fill('#p')
  await expect(app.inspector).toContainText('a@href gives an attribute')
  await app.pressRun('<li>Tea <b id=p>4</b>')
  await expect(app.runPanel).toContainText('Done')
  const [{ run }] = await app.json('runs')
  expect((await app.json('show', run)).data).toEqual([{ price: '4' }])
})

test('a step says that it used OCR', async ({ app }) => {
  const scan = await drawDocument({ name: 'a.pdf', bytes: pdfOf(['Total 812.40']) }, { longestSide: 1200 }, NEVER)
  app.write('a.jpg', scan.bytes)
  app.workflow('f', { nodes: [{ id: 'read', type: 'read_file', path: 'a.jpg', as: 'text' }] })
  await app.open('f')
  await app.pressRun()
  await expect(app.runPanel).toContainText('Done')
  await app.card('read').click()
  await expect(app.inspector).toContainText(/a\.jpg: Read by OCR.*Total 812\.40/)
})

test('a choice that is left out shows what holds then, and its first value can be set', async ({ app }) => {
  const file = 'nodes:\n  - {id: read, type: read_file, path: a.csv}\n'
  app.workflow('f', file)
  await app.open('f')
  await app.card('read').click()
  expect(app.field('Read as').element().selectedOptions[0].label).toBe('By its kind')
  await app.field('Read as').selectOption('The file itself')
  await app.save()
  expect(app.readFlow('f')).toContain('as: file')
  await app.field('Read as').selectOption('By its kind')
  await app.save()
  expect(app.readFlow('f')).toBe(file)
})
