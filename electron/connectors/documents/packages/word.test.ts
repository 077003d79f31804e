import * as docx from 'docx'
import { strToU8, unzipSync, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { type Json, toValue } from '#shared/value.ts'
import type { Read } from '../define.ts'
import { read, write } from '../registry.ts'
import { pdfOf } from '../testing/pdf.ts'

const readWord = (bytes: Uint8Array): Promise<Read> => read({ name: 'a.docx', bytes }, () => {})
const written = async (content: Json) => (await write({ name: 'a.docx', value: toValue(content) })) as Uint8Array

test.each([
  '# Lease\n\n## Rent & <costs>\n\nIt is **450**, *not* ~~400~~, ~5 to ~7 days. INV_001 你好 😀',
  'Harbour Mill\n1 Quay Street\n\n> Quoted\n\n[A link](https://a.example/x)',
  '3. Three\n\n4. Four\n\nBetween\n\n1. One\n\n- Tea\n  - Green',
  '| **Room** | **Rent** |\n| --- | --- |\n| a\\|b |  |\n|  | 007 |',
])('%j comes back from Word as it went in', async (markdown) => {
  expect((await readWord(await written(markdown))).text).toBe(markdown)
})

test.each<[Json, string]>([
  [[{ a: '*1*' }, { b: 2 }], '| **a** | **b** |\n| --- | --- |\n| \\*1\\* |  |\n|  | 2 |'],
  [{ total: 5 }, '**total:** 5'],
  [['One', 'Two'], 'One\n\nTwo'],
  ['```markdown\n# A\n```', '# A'],
  ['a\u0007b[^1]\n\n[^1]: Note[^1]', expect.stringMatching(/^ab\[1\]\n\n1\. Note/)],
])('%j is saved', async (content, text) => {
  expect((await readWord(await written(content))).text).toEqual(text)
})

test('a document keeps its letterhead and the numbers of its clauses, and says what is left out', async () => {
  const levels = [
    { level: 0, format: 'upperRoman', text: '%1.', start: 4 },
    { level: 1, format: 'lowerLetter', text: '%1(%2)' },
  ] as const
  const clause = (text: string, level: number) =>
    new docx.Paragraph({
      text,
      numbering: { reference: 'clauses', level },
      ...(level === 0 && { heading: 'Heading1' }),
    })
  const equation = new docx.Paragraph({ children: [new docx.Math({ children: [new docx.MathRun('x')] })] })
  const document = new docx.Document({
    numbering: { config: [{ reference: 'clauses', levels }] },
    sections: [
      {
        headers: { default: new docx.Header({ children: [new docx.Paragraph('Harbour Mill')] }) },
        footers: { default: new docx.Footer({ children: [new docx.Paragraph('VAT 123'), new docx.Paragraph('1')] }) },
        children: [
          clause('Rent', 0),
          clause('Due', 1),
          equation,
          clause('Late', 1),
          clause('End', 0),
          clause('Keys', 1),
        ],
      },
    ],
  })
  const { text, notes } = await readWord(await docx.Packer.toBuffer(document))
  expect(text.split('\n\n')).toEqual([
    'Harbour Mill',
    '# IV. Rent',
    'IV(a) Due',
    'IV(b) Late',
    '# V. End',
    'V(a) Keys',
    'VAT 123',
  ])
  expect(notes).toEqual([{ kind: 'notice', message: expect.stringContaining('not read: 1 equation.') }])
})

const OFFICE = Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.alloc(600)])
const withBody = async (xml: string) => zipSync({ ...unzipSync(await written('a')), 'word/document.xml': strToU8(xml) })

test.each([
  ['is damaged', async () => (await written('a')).subarray(0, 3000)],
  ['it has no document in it', async () => zipSync({ 'a.txt': strToU8('a') })],
  ['is not a Word document, but a .pdf file. Give it a name that ends in .pdf.', async () => pdfOf(['a'])],
  ['is in an old format of Office', async () => OFFICE],
  ['is locked with a password', async () => Buffer.concat([OFFICE, Buffer.from('EncryptedPackage', 'utf16le')])],
  ['declares XML entities', () => withBody('<!DOCTYPE a [<!ENTITY b "c">]><a/>')],
])('a bad one fails with: %s', async (message, make) => {
  await expect(readWord(await make())).rejects.toThrow(message)
})
