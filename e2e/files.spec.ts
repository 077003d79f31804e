import fs from 'node:fs'
import path from 'node:path'
import { createCanvas } from '@napi-rs/canvas'
import { expect, test } from './support/app.ts'

test('a scan that is dropped on the Run dialog has a preview, and is saved byte for byte', async ({ app }) => {
  const scan = createCanvas(600, 400).toBuffer('image/png')
  const save = { id: 'keep', type: 'save_file', input: '{{ inputs.scan }}', path: 'filed/{{ inputs.scan.name }}' }
  app.writeFlow('f', { mode: 'accept-edits', inputs: [{ name: 'scan', type: 'file' }], nodes: [save] })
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
  await expect(
    page.getByRole('region', { name: 'Output' }).getByRole('img', { name: 'Preview of scan.png' }),
  ).toBeVisible()
  expect(fs.readFileSync(path.join(app.workspace, 'filed/scan.png'))).toEqual(scan)
})
