import fs from 'node:fs'
import path from 'node:path'
import { createCanvas, GlobalFonts } from '@napi-rs/canvas'
import { expect, ROOT, test } from '../support/app.ts'
import { convert, run } from './office.ts'

test.skip(process.platform !== 'linux', 'LibreOffice and the German for OCR are Debian’s.')
test.setTimeout(180_000)

const GERMAN = '/usr/share/tesseract-ocr/5/tessdata/deu.traineddata'

const saveWord = (app, value: string) => run(app, { type: 'set', value }, { type: 'save_file', path: 'a.docx' })

test('LibreOffice finds the headings, lists and tables of a Word file, and what it saves is read', ({ app }) => {
  const table = '| Room | Rent |\n|---|--:|\n| Café | 450 |'
  saveWord(app, `# Lease\n\nIt is **due**.[^a]\n\n3. Three\n4. Four\n\nThen\n\n1. One\n\n${table}\n\n[^a]: Monthly.`)
  convert(app, 'a.docx', 'fodt')
  const opened = app.read('out/a.fodt')
  expect(opened).toMatch(/<text:h [^>]*outline-level="1"[^>]*>Lease</)
  expect(opened).toMatch(/<table:table-header-rows>.*Room.*<\/table:table-header-rows>.*Café/s)
  expect(opened).toMatch(/<text:note-body>.*Monthly/s)

  convert(app, 'a.docx', 'pdf')
  expect(run(app, { type: 'read_file', path: 'out/a.pdf' })).toMatch(
    /^Lease\nIt is due\.1\n3\.\sThree\n4\.\sFour\nThen\n1\.\sOne\nRoom\tRent\nCafé\t450\n/,
  )
  convert(app, 'a.docx', 'docx')
  expect(run(app, { type: 'read_file', path: 'out/a.docx' })).toMatch(
    /^# \**Lease.*3\. Three\s+4\. Four\s+Then\s+1\. One.*\| Café \| 450 \|/s,
  )
  convert(app, 'a.docx', 'doc')
  fs.renameSync(path.join(app.workspace, 'out/a.doc'), path.join(app.workspace, 'old.docx'))
  expect(() => run(app, { type: 'read_file', path: 'old.docx' })).toThrow('old format of Office')
})

test('a language that is added in Settings reads a scan', async ({ app }) => {
  const words = 'Schöne Grüße für die Bäckerei'
  GlobalFonts.registerFromPath(
    path.join(ROOT, 'out/main/data/pdfjs-dist/standard_fonts/LiberationSans-Regular.ttf'),
    'Scan',
  )
  const context = createCanvas(800, 200).getContext('2d')
  context.font = '40px Scan'
  context.fillText(words, 50, 110)
  fs.writeFileSync(path.join(app.workspace, 'a.png'), context.canvas.toBuffer('image/png'))
  const scanned = () => run(app, { type: 'read_file', path: 'a.png', as: 'text' })

  expect(scanned()).not.toBe(words)

  const page = await app.launch()
  await app.button('Settings').click()
  const scans = page.getByRole('region', { name: 'Scans' })
  const chooser = scans.getByLabel('A language’s file')
  await chooser.setInputFiles({ name: 'deu.traineddata', mimeType: 'text/html', buffer: Buffer.from('<html>') })
  await expect(scans.getByRole('alert')).toContainText('is not a language that OCR can use')
  await chooser.setInputFiles(GERMAN)
  await expect(scans.getByRole('listitem')).toHaveText([/English/, /German/])
  expect(scanned()).toBe(words)
  await app.button('Remove deu').click()
  await expect(scans.getByRole('listitem')).toHaveText([/English/])
})
