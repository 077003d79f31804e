import { expect, test } from 'vitest'
import { NEVER } from '../../processes/testing/workspace.ts'
import type { Read } from '../define.ts'
import { drawDocument, readDocument } from '../read-document.ts'
import { pdfOf, pdfWith, scanOf, stream, textAt } from '../testing/pdf.ts'

const read = (bytes: Uint8Array): Promise<Read> => readDocument({ name: 'a.pdf', bytes }, NEVER)
const messages = ({ notes = [] }: Read): string[] => notes.map(({ kind, message }) => `${kind}: ${message}`)
const column = (x: number, lines: string[], pitch = 14): string =>
  lines.map((line, index) => (line ? textAt(x, 700 - pitch * index, line) : '')).join('')
const prose = (word: string): string[] => [1, 2, 3, 4].map((line) => `${word} goes on for some way in line ${line}`)

test.each([
  [
    'cells drawn from the right',
    textAt(400, 700, '19.50') + textAt(300, 700, '3') + textAt(50, 700, 'Mugs'),
    'Mugs\t3\t19.50',
  ],
  ['lines drawn from the bottom', textAt(50, 100, 'Total') + textAt(50, 700, 'Invoice'), 'Invoice\nTotal'],
  [
    'a table drawn column by column',
    column(50, prose('Item')) + column(400, ['1', '2', '3', '4']),
    prose('Item')
      .map((line, index) => `${line}\t${index + 1}`)
      .join('\n'),
  ],
  [
    'empty cells',
    column(50, ['Item', 'Rent', 'Pay']) + column(200, ['Out', '450', '']) + column(300, ['In', '', '900']),
    'Item\tOut\tIn\nRent\t450\nPay\t\t900',
  ],
  [
    'two columns between a title and a footer',
    textAt(280, 40, 'Page 1') +
      column(50, prose('Left')) +
      column(320, prose('Right')) +
      textAt(250, 740, 'A title over both'),
    ['A title over both', ...prose('Left'), ...prose('Right'), 'Page 1'].join('\n'),
  ],
  [
    'long cells drawn row by row',
    prose('Cell')
      .map((line, row) => textAt(50, 700 - 14 * row, line) + textAt(320, 700 - 14 * row, line))
      .join(''),
    prose('Cell')
      .map((line) => `${line}\t${line}`)
      .join('\n'),
  ],
  [
    'cells of several lines',
    column(50, ['Harbour Paper', 'Mill']) + column(200, ['Delivered in', 'two parts']) + textAt(400, 700, '12'),
    'Harbour Paper Mill\tDelivered in two parts\t12',
  ],
  ['bold made by printing thrice', [0, 0.3, 0.6].map((by) => textAt(50 + by, 700, '450')).join(''), '450'],
  [
    'each digit printed twice',
    [...'1100']
      .map((digit, at) => textAt(50 + 6.672 * at, 700, digit) + textAt(50.3 + 6.672 * at, 700, digit))
      .join(''),
    '1100',
  ],
  [
    'the same number in cells side by side',
    textAt(50, 700, '7') + textAt(62, 700, '7') + textAt(50, 686, '7'),
    '7 7\n7',
  ],
  [
    'a stamp across the page',
    `BT /F1 40 Tf .7 .7 -.7 .7 60 680 Tm (PAID) Tj ET ${textAt(50, 700, 'Invoice 12')}`,
    'Invoice 12\nPAID',
  ],
  ['a page on its side', `q 0 1 -1 0 800 0 cm\n${column(50, ['a', 'b'])}${column(200, ['1', '2'])}Q`, 'a\t1\nb\t2'],
])('%s', async (_what, content, text) => {
  expect(await read(pdfWith([content]))).toEqual({ text, data: null, pages: [text] })
})

const cidFont = (encoding: string, ordering: string): Parameters<typeof pdfWith>[1] => ({
  fonts: `/F2 << /Type /Font /Subtype /Type0 /BaseFont /Any /Encoding /${encoding} /DescendantFonts [4 0 R] >>`,
  more: [
    `<< /Type /Font /Subtype /CIDFontType0 /BaseFont /Any /CIDSystemInfo << /Registry (Adobe) /Ordering (${ordering}) /Supplement 2 >> /FontDescriptor 5 0 R >>`,
    '<< /Type /FontDescriptor /FontName /Any /Flags 6 /FontBBox [0 -200 1000 900] >>',
  ],
})

test.each([
  ['GBK-EUC-H', 'GB1', '50 700 Td <B7A2C6B1> Tj', '发票'],
  ['90ms-RKSJ-H', 'Japan1', '50 700 Td <93FA967B> Tj', '日本'],
  ['UniJIS-UCS2-V', 'Japan1', '300 700 Td <67714EAC> Tj 20 0 Td <65E5672C> Tj', '日本\n東京'],
])('a font in %s is read', async (encoding, ordering, shown, text) => {
  expect((await read(pdfWith([`BT /F2 12 Tf ${shown} ET`], cidFont(encoding, ordering)))).text).toBe(text)
})

test('what is filled in stands beside its label, and comments follow the page', async () => {
  const widget = (y: number, entries: string): string =>
    `<< /Type /Annot /Subtype /Widget /T (f${y}) /Rect [200 ${y - 4} 400 ${y + 12}] ${entries} >>`
  const box = (state: string): string => `/FT /Btn /V /${state} /AS /${state} /AP << /N << /Yes 9 0 R /Off 9 0 R >> >>`
  const bytes = pdfWith([column(50, ['Name', 'Size', 'Paid', 'Sent'], 20)], {
    page: '/Annots [4 0 R 5 0 R 6 0 R 7 0 R 8 0 R]',
    catalog: '/AcroForm << /Fields [4 0 R 5 0 R 6 0 R 7 0 R] >>',
    more: [
      widget(700, '/FT /Tx /V (Ren\\351e)'),
      widget(680, '/FT /Ch /V (l) /Opt [[(s) (Small)] [(l) (Large)]]'),
      widget(660, box('Yes')),
      widget(640, box('Off')),
      '<< /Type /Annot /Subtype /Text /Rect [0 0 9 9] /Contents (Ask first) >>',
      stream(''),
    ],
  })
  expect((await read(bytes)).text).toBe('Name\tRenée\nSize\tLarge\nPaid\t[x]\nSent\t[ ]\nComment: Ask first')
})

test('pages keep their numbers past an empty one', async () => {
  const bytes = pdfWith([textAt(50, 700, 'One'), '', textAt(50, 700, 'Three')])
  const { data, notes } = await readDocument({ name: 'a.pdf', bytes, as: 'pages' }, NEVER)
  expect(data).toEqual([
    { number: 1, text: 'One' },
    { number: 2, text: '' },
    { number: 3, text: 'Three' },
  ])
  expect(notes).toBeUndefined()
})

test('a scan is read by OCR among typed pages, also under a stamp, and that is said', async () => {
  const drawn = await drawDocument({ name: 'a.pdf', bytes: pdfOf(['Total due 812.40']) }, { longestSide: 1584 }, NEVER)
  const { content, ...parts } = scanOf(drawn.bytes)
  const result = await read(pdfWith([textAt(50, 700, 'Typed'), content, content + textAt(72, 770, 'Received')], parts))
  expect(result.pages).toEqual(['Typed', 'Total due 812.40', 'Received\nTotal due 812.40'])
  expect(messages(result)).toEqual([expect.stringMatching(/^notice: a\.pdf, pages 2–3: Read by OCR/)])
})

test('what cannot be read is named', async () => {
  const result = await read(
    pdfWith([`${textAt(50, 700, 'Kept')}/Lost Do`, '50 50 200 200 re f'], {
      catalog: '/Names << /EmbeddedFiles << /Names [(a) << /F (bill.xml) /EF << /F 4 0 R >> >>] >> >>',
      more: [stream('<a/>')],
    }),
  )
  expect(result.text).toBe('Kept')
  expect(messages(result)).toEqual([
    expect.stringMatching(/^warning: a\.pdf, page 1: The file is damaged/),
    expect.stringMatching(/^warning: a\.pdf, page 2: OCR could read nothing/),
    'warning: a.pdf has attachments, which are not read: bill.xml.',
  ])
})

/** Each text is a row of glyphs from the left, with a dot between two. A number moves to that place. */
function pdfOfGlyphs(parts: (string | number)[]): Buffer {
  const hex = (text: string): string => Buffer.from(text, 'utf16le').swap16().toString('hex')
  const glyphs = [...new Set(parts.flatMap((part) => (typeof part === 'string' ? part.split('·') : [])))]
  const code = (glyph: string): string => `<${(65 + glyphs.indexOf(glyph)).toString(16)}>`
  const map = `1 begincodespacerange <00> <ff> endcodespacerange ${glyphs.length} beginbfchar ${glyphs.map((glyph) => `${code(glyph)} <${hex(glyph)}>`).join(' ')} endbfchar`
  const shown = parts.map((part) =>
    typeof part === 'string' ? `[${part.split('·').map(code).join('')}] TJ` : `1 0 0 1 ${part} 700 Tm`,
  )
  return pdfWith([`BT /F2 12 Tf 50 700 Td ${shown.join(' ')} ET`], {
    fonts: '/F2 << /Type /Font /Subtype /Type1 /BaseFont /Courier /ToUnicode 4 0 R >>',
    more: [stream(map)],
  })
}

test.each([
  ['a number in Hebrew', ['ל·ק·ש· ·4·5·0· ·ר·י·ח·מ'], 'מחיר 450 שקל'],
  ['words that are drawn apart', [79, 'ר·י·ח·מ', 50, 'ל·ק·ש'], 'מחיר שקל'],
  ['the cells of a row', ['1·9·.·5·0', 200, '3', 300, 'ל·פ·ס'], 'ספל\t3\t19.50'],
  ['lam-alef, beside the same two letters apart', ['ر·لا·و·د·ل·ا· ·لا'], 'لا الدولار'],
  ['lam-alef on both sides of a Latin word', ['لا·إ· ·O·K· ·م·لا·س'], 'سلام OK إلا'],
  ['lam-alef in an English line', ['I·t· ·s·a·y·s· ·م·لا·س· ·o·n· ·t·h·e· ·d·o·o·r'], 'It says سلام on the door'],
  ['the shapes of letters', ['\ufee1·\ufefc·\ufeb3'], 'سلام'],
])('right-to-left text is in the order of reading: %s', async (_what, parts, text) => {
  expect((await read(pdfOfGlyphs(parts))).text).toBe(text)
})
