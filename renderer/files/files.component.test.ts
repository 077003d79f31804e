import fs from 'node:fs'
import path from 'node:path'
import { fireEvent } from '@testing-library/dom'
import { vi } from 'vitest'
import { pdfOf } from '../../electron/connectors/documents/testing/pdf.ts'
import { inLine } from '../../electron/testing/flows.ts'
import { expect, test } from '../testing/app.ts'
import { dialog, shell } from '../testing/electron.ts'

function drop(target, ...files: File[]): void {
  const dataTransfer = { types: ['Files'], files }
  fireEvent.dragOver(target.element(), { dataTransfer })
  fireEvent.drop(target.element(), { dataTransfer })
}

test('a dropped file is waited for, and its task shows its pages, with Open and Save as', async ({ app }) => {
  const pdf = pdfOf(['One', 'Two']).toString('latin1')
  const ask = { id: 'ask', type: 'human_task', input: '{{ inputs.scan }}' }
  app.workflow('f', { ...inLine(ask), inputs: [{ name: 'scan', type: 'file' }] })
  const page = await app.open('f')
  await app.button('Run').click()
  await expect(app.dialog).toBeVisible()
  drop(app.dialog, app.file('a.pdf', pdf), app.file('b.pdf', pdf))
  await expect(app.dialog.getByRole('alert')).toContainText('This takes one file.')
  drop(app.dialog, app.file('a.pdf', pdf))
  fireEvent.submit(app.dialog.locator('form').element())
  await expect(app.runStatus).toContainText('Waiting')

  await page
    .locator('nav[aria-label=Views]')
    .getByRole('button', { name: /^Tasks/ })
    .click()
  const task = page.getByRole('article', { name: 'Task' })
  await expect(task.getByRole('img', { name: 'Preview of a.pdf' })).toBeVisible()
  await task.getByRole('button', { name: 'Next page' }).click()
  await expect(task).toContainText('Page 2 of 2')

  const opened = vi.spyOn(shell, 'openPath').mockResolvedValueOnce('')
  await task.getByRole('button', { name: 'Open' }).click()
  await vi.waitFor(() => expect(fs.readFileSync(opened.mock.calls[0][0], 'latin1')).toBe(pdf))
  vi.spyOn(dialog, 'showSaveDialog').mockResolvedValueOnce({ filePath: path.join(app.folder, 'kept.pdf') })
  await task.getByRole('button', { name: 'Save as…' }).click()
  await vi.waitFor(() => expect(app.read('kept.pdf')).toBe(pdf))
})

test('files that are dropped on the chat go with the message, and one that could run has no Open', async ({ app }) => {
  const model = await app.model(() => 'Seen.')
  const page = await app.launch()
  await page.locator('nav[aria-label=Views]').getByRole('button', { name: 'Chat' }).click()
  await page.getByRole('textbox', { name: 'Message' }).fill('Add these up')
  drop(
    page.getByRole('textbox', { name: 'Message' }),
    app.file('a.csv', 'item,price\nTea,4\n'),
    app.file('b.html', '<script>1</script>'),
  )
  await expect(page.getByRole('listitem', { name: 'b.html' })).toBeVisible()
  await app.button('Send').click()
  const turn = page.getByRole('article')
  await expect(turn).toContainText('Seen.')
  expect(model.requests[0].prompt).toContain('Tea,4')
  await expect(page.getByRole('button', { name: 'Remove a.csv' })).toBeHidden()

  await turn.getByRole('button', { name: /^a\.csv/ }).click()
  await expect(turn.getByRole('cell', { name: 'Tea' })).toBeVisible()
  const html = turn.getByRole('listitem', { name: 'b.html' })
  await expect(html.getByRole('button', { name: 'Save as…' })).toBeVisible()
  await expect(html.getByRole('button', { name: 'Open' })).toBeHidden()
  const [{ run }] = await app.json('runs')
  const file = JSON.parse((await app.json('show', run)).input.split('\n').at(-1))
  expect((await app.window.stepwell.call('desktop.openFile', { file, run })).error).toContain('can hold a program')
})
