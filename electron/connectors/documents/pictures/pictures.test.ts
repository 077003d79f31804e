import { createCanvas, loadImage } from '@napi-rs/canvas'
import { expect, test } from 'vitest'
import { NEVER } from '../../processes/testing/workspace.ts'
import { drawDocument, readDocument } from '../read-document.ts'
import { pdfOf, pdfWith, textAt } from '../testing/pdf.ts'

const ROWS = [
  ['Item', 'Count', 'Total'],
  ['Mugs', '3', '19.50'],
  ['Paper clips', '1', '2.00'],
  ['Desk lamp', '4', '217.00'],
]
const TABLE = ROWS.flatMap((row, y) => row.map((cell, x) => textAt(200 + 90 * x, 430 - 22 * y, cell))).join('')
const page = await drawDocument({ name: 'a.pdf', bytes: pdfWith([TABLE]) }, { longestSide: 1584 }, NEVER)

async function photo(degrees: number, filter = 'none'): Promise<Buffer> {
  const canvas = createCanvas(700, 700)
  const context = canvas.getContext('2d')
  context.filter = filter
  context.translate(350, 350)
  context.rotate((degrees * Math.PI) / 180)
  context.drawImage(await loadImage(page.bytes), -612, -792)
  return canvas.encode('png')
}

test.each([
  ['upright', 0, 'none'],
  ['askew', 3, 'none'],
  ['on its side', 90, 'none'],
  ['light on dark', 0, 'invert(1)'],
])('a table in a picture keeps its rows: %s', async (_how, degrees, filter) => {
  const { text, notes } = await readDocument({ name: 'a.png', bytes: await photo(degrees, filter) }, NEVER)
  expect(text).toBe(ROWS.map((row) => row.join('\t')).join('\n'))
  expect(notes?.[0]).toEqual({ kind: 'notice', message: expect.stringContaining('Read by OCR') })
})

test('a number that is hard to read is named, though the words around it are clear', async () => {
  const context = createCanvas(700, 700).getContext('2d')
  context.drawImage(await loadImage(await photo(0)), 0, 0)
  const read = async () => readDocument({ name: 'a.png', bytes: await context.canvas.encode('png') }, NEVER)
  expect((await read()).notes).toHaveLength(1)
  // A pen's stroke through 19.50.
  context.fillStyle = 'black'
  context.fillRect(517, 314, 16, 3)
  const { text, notes } = await read()
  const number = text.split('\n')[1].split('\t')[2]
  expect(notes?.[1]).toEqual({ kind: 'warning', message: expect.stringContaining(`unsure of "${number}".`) })
})

test('a picture is made smaller and turned as its camera says, and a PDF tells how many pages it has', async () => {
  const exif = Buffer.from('ffe100224578696600004d4d002a00000008000101120003000000010006000000000000', 'hex')
  const bytes = Buffer.concat([page.bytes.subarray(0, 2), exif, page.bytes.subarray(2)])
  const small = await loadImage((await drawDocument({ name: 'a.jpg', bytes }, { longestSide: 396 }, NEVER)).bytes)
  expect([small.width, small.height]).toEqual([396, 306])
  const pdf = { name: 'a.pdf', bytes: pdfOf(['One', 'Two']) }
  expect((await drawDocument(pdf, { page: 2, longestSide: 50 }, NEVER)).pages).toBe(2)
  await expect(drawDocument(pdf, { page: 3, longestSide: 50 }, NEVER)).rejects.toThrow('a.pdf has no page 3.')
})

test.each([
  ['a.jpg', 'its end is missing', async () => page.bytes.subarray(0, -2000)],
  ['a.png', 'its end is missing', async () => (await photo(0)).subarray(0, -200)],
  ['a.png', 'is not a picture, but a .pdf file', async () => pdfOf(['One'])],
  ['a.tif', 'Save it as a JPEG', async () => Buffer.from(`49492a0008000000${'00'.repeat(40)}`, 'hex')],
  ['a.png', 'OCR could read no text', () => createCanvas(50, 50).encode('png')],
])('a bad %s fails with: %s', async (name, message, make) => {
  await expect(readDocument({ name, bytes: await make() }, NEVER)).rejects.toThrow(message)
})
