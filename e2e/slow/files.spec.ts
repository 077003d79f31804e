import fs from 'node:fs'
import path from 'node:path'
import { createCanvas } from '@napi-rs/canvas'
import { ledger, partsOf } from '../../electron/connectors/documents/testing/workbook.ts'
import { expect, test } from '../support/app.ts'

test('a scan that is dropped on Run has a preview, is filed, and becomes a row of a workbook that keeps its chart', async ({
  app,
}) => {
  const canvas = createCanvas(600, 400)
  const pen = canvas.getContext('2d')
  pen.fillStyle = 'white'
  pen.fillRect(0, 0, 600, 400)
  Object.assign(pen, { fillStyle: 'black', font: '40px sans-serif' }).fillText('Total 812.40', 60, 200)
  const scan = canvas.toBuffer('image/png')
  const book = path.join(app.workspace, 'ledger.xlsx')
  fs.writeFileSync(book, ledger())
  const row = { supplier: '{{ inputs.scan.name }}', total: '{{ incoming.text.split(" ")[1] }}' }
  const nodes = [
    { id: 'keep', type: 'save_file', input: '{{ inputs.scan }}', path: 'filed/{{ inputs.scan.name }}' },
    { id: 'words', type: 'parse', as: 'text' },
    { id: 'row', type: 'set', value: row },
    { id: 'enter', type: 'save_file', path: 'ledger.xlsx', sheet: 'Ledger', append: true },
    { id: 'book', type: 'read_file', path: 'ledger.xlsx', as: 'file' },
  ]
  const edges = nodes.slice(1).map(({ id }, index) => ({ from: nodes[index].id, to: id }))
  app.writeFlow('f', { mode: 'accept-edits', inputs: [{ name: 'scan', type: 'file' }], nodes, edges })
  const page = await app.open('f')
  await page.getByRole('button', { name: 'Run', exact: true }).click()
  const dialog = page.getByRole('dialog')
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const data = new DataTransfer()
      data.items.add(new File([new Uint8Array(bytes)], 'scan.png'))
      return data
    },
    [...scan],
  )
  await dialog.dispatchEvent('drop', { dataTransfer })
  await expect(dialog.getByRole('img', { name: 'Preview of scan.png' })).toHaveJSProperty('naturalWidth', 600)
  await dialog.getByRole('button', { name: 'Run', exact: true }).click()

  await page.getByRole('tab', { name: 'Output' }).click()
  const sheet = page.getByRole('region', { name: 'Output' }).getByLabel('Preview of ledger.xlsx')
  await expect(sheet.getByRole('row', { name: /scan\.png.*812\.4.*162\.48/ })).toBeVisible({ timeout: 45_000 })
  const chart = 'xl/charts/chart1.xml'
  expect(partsOf(fs.readFileSync(book))).toHaveProperty([chart], partsOf(ledger())[chart])
  expect(fs.readFileSync(path.join(app.workspace, 'filed/scan.png'))).toEqual(scan)
})
