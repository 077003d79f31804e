import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { strToU8, zipSync } from 'fflate'
import { readSheet } from 'read-excel-file/node'
import { expect, onTestFinished, test } from 'vitest'
import { type Json, toValue } from '#shared/value.ts'
import type { Document } from '../define.ts'
import { read } from '../registry.ts'
import { day, ledger, money, partsOf, type TestCell, type TestSheet, workbookOf } from '../testing/workbook.ts'
import { type WorkbookJob, writeWorkbook } from './write.ts'

const reading = (bytes: Uint8Array, options: Partial<Document> = {}) =>
  read({ name: 'a.xlsx', bytes, ...options }, () => undefined)
const warnings = async (bytes: Uint8Array) => (await reading(bytes)).notes?.map(({ message }) => message).join('\n')
const one = (sheet: TestSheet | TestCell[][]) => workbookOf({ Sheet: sheet })

async function saved(before: Uint8Array | undefined, values: Json[], job: Partial<WorkbookJob> = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'excel-'))
  onTestFinished(() => fs.rmSync(folder, { recursive: true }))
  const file = before && path.join(folder, 'a.xlsx')
  if (file) fs.writeFileSync(file, before)
  const { bytes, faults } = await writeWorkbook({
    name: 'a.xlsx',
    file,
    sheet: undefined,
    append: true,
    values: values.map(toValue),
    ...job,
  })
  if (faults[0]) throw new Error(faults[0])
  return Buffer.from(bytes)
}

const formulas = (bytes: Uint8Array, sheet = 1) =>
  Object.fromEntries(
    Array.from(
      partsOf(bytes)[`xl/worksheets/sheet${sheet}.xml`].matchAll(/<c r="(\w+)"[^>]*><f[^>]*>([^<]*)<\/f>/g),
      (found) => found.slice(1),
    ),
  )

const HEADER = ['item', 'when', 'cost']
const TEA = ['Tea', day(46_418), 4.5]
const MUG = ['007', day(46_419), 12]
const CLEAN = [
  { item: 'Tea', when: '2027-01-31', cost: 4.5 },
  { item: '007', when: '2027-02-01', cost: 12 },
]

test.each<[string, TestSheet | TestCell[][], string?]>([
  ['clean', [HEADER, TEA, MUG]],
  ['a title', [['Costs'], [], HEADER, TEA, MUG], 'row 1 is left out, as a title: Costs'],
  ['a title with a date across from it', [['Costs', null, null, 'May'], [...HEADER, 'x'], TEA, MUG], 'as a title'],
  ['margins and gaps', [[], [null, ...HEADER], [], [null, ...TEA], [' '], [null, ...MUG]]],
  ['units', [HEADER, [null, null, '[EUR]'], TEA, MUG], 'as a row of units'],
  ['formulas', [HEADER, ['Tea', day(46_418), '=9/2→4.5000000000000009'], ['007', day(46_419), '=ROUND(C2*2.6,0)']]],
  ['formulas ahead of the data', [[...HEADER, 'twice'], [...TEA, '=C2*2→9'], MUG, [null, null, null, '=C4*2→0']]],
  ['typed totals', [HEADER, TEA, MUG, ['Total', null, 16.5]], 'as a row of totals'],
  ['totals with no label', [HEADER, TEA, MUG, [], [null, null, '=SUM(C2:C4)→16.5']], 'as a row of totals'],
  ['subtotals', [HEADER, TEA, ['January', null, '=SUM(C2:C2)→4.5'], MUG], 'row 3 is left out, as a row of totals'],
  [
    'tax under the totals',
    [HEADER, TEA, MUG, ['Net', null, '=SUM(C2:C3)→16.5'], ['Tax', null, '=C4*0.2→3.3']],
    'row 5 is left out',
  ],
  ['a note', [HEADER, TEA, MUG, [], ['Source: the till']], 'as a note'],
  [
    'a table with more beside it',
    { rows: [[...HEADER, null, 'Rate'], [...TEA, null, 2], MUG], table: { ref: 'A1:C3', columns: HEADER } },
    'beside the table is left out: E1, E2',
  ],
])('a sheet gives the rows of a clean one: %s', async (_, sheet, warning) => {
  const { data } = await reading(one(sheet))
  expect(data).toMatchObject(CLEAN)
  expect(await warnings(one(sheet))).toEqual(warning && expect.stringContaining(warning))
})

test.each<[TestCell, Json, boolean?]>([
  [day(44_956), '2027-01-31', true],
  [day(59), '1900-02-28'],
  [{ value: 46_418.104166666664, format: 'd mmm yy h:mm' }, '2027-01-31T02:30:00'],
  [{ value: 0.75, format: '[$-409]h:mm AM/PM' }, '18:00:00'],
  [{ value: 1.5, format: '[h]:mm' }, '36:00:00'],
  [{ value: 501, format: '00000' }, '00501'],
  [{ value: 3, format: '0 "days";[Red]-0' }, 3],
  [true, true],
  [' a & <b> ', ' a & <b> '],
  [{ xml: 't="inlineStr"><is><r><t>a_x000D_</t></r><r><t><![CDATA[<b>]]></t></r><rPh><t>x</t></rPh></is>' }, 'a\r<b>'],
  ['=IF(A2>=1,"x"&A2,0)', 'x1'],
  ['=-2^2+10%', 4.1],
  ['=IFERROR(A2/0,MAX(A:A))', 1],
])('the cell %j is %j', async (cell, value, is1904) => {
  const { data } = await reading(
    workbookOf(
      {
        S: [
          ['n', 'v'],
          [1, cell],
        ],
      },
      { is1904 },
    ),
  )
  expect(data).toEqual([{ n: 1, v: value }])
})

test('an error is empty and told of, or stops a column that has a type', async () => {
  const bytes = one([
    ['n', 'v'],
    [1, '=1/0→#DIV/0!'],
  ])
  expect((await reading(bytes)).data).toEqual([{ n: 1, v: null }])
  expect(await warnings(bytes)).toContain('B2 (#DIV/0!)')
  await expect(reading(bytes, { fields: [{ name: 'v', type: 'number' }] })).rejects.toThrow(
    'row 2, column "v": it has the error',
  )
})

test('a formula with no result never passes for an empty cell', async () => {
  const bytes = one([
    ['n', 'v'],
    [1, 5],
    [2, '=VLOOKUP(1,A:A,1)'],
    [3, '=B3+1'],
  ])
  for (const fields of [[], [{ name: 'v' }]])
    await expect(reading(bytes, { fields })).rejects.toThrow(
      'row 3, column "v": its formula, =VLOOKUP(1,A:A,1), has not',
    )
  const { data, text, notes } = await reading(bytes, { fields: [{ name: 'n', type: 'number' }] })
  expect(data).toEqual([{ n: 1 }, { n: 2 }, { n: 3 }])
  expect(text).toBe('n,v\n1,5\n2,#UNCALCULATED\n3,#UNCALCULATED\n')
  expect(notes[0].message).toContain('are left out: "v"')
  const array = one([
    ['n', 'v', 'w'],
    [1, { xml: '><f t="array" ref="B2:C2">A2*{1,2}</f>' }, { xml: '>' }],
  ])
  await expect(reading(array, { fields: [{ name: 'w' }] })).rejects.toThrow('column "w": its formula has not')
})

test('counts pass over errors, and AND over empty cells', async () => {
  const bytes = workbookOf({
    S: [
      ['a', 'b', 'c'],
      ['=COUNT(T!A1:B1)', '=COUNTA(T!A1:C1)', '=AND(T!A1,T!C1)'],
    ],
    T: [[1, '=1/0→#DIV/0!']],
  })
  expect((await reading(bytes)).data).toEqual([{ a: 1, b: 2, c: true }])
})

test('columns are typed by the rules of CSV, and a number is never taken for thousands', async () => {
  const bytes = one([
    ['Code', 'Unit Price'],
    [7, 1.234],
    ['x', '2,5 €'],
  ])
  const { data } = await reading(bytes, { fields: [{ name: 'code' }, { name: 'unit_price', type: 'number' }] })
  expect(data).toEqual([
    { code: '7', unit_price: 1.234 },
    { code: 'x', unit_price: 2.5 },
  ])
})

test('columns that have types are found behind a cover sheet, with a date that has lost its format', async () => {
  const bytes = workbookOf({ 'Read me': [['Exported in May']], Rows: [['day'], [46_418], [20_270_201]] })
  const { data } = await reading(bytes, { fields: [{ name: 'day', type: 'date' }] })
  expect(data).toEqual([{ day: '2027-01-31' }, { day: '2027-02-01' }])
})

test('a name that spans rows is in each of them', async () => {
  const tail = '<mergeCells><mergeCell ref="A2:A3"/><mergeCell ref="C2:C3"/></mergeCells>'
  const { data } = await reading(
    one({
      rows: [
        ['team', 'who', 'fee'],
        ['Red', 'Ann', 9],
        [null, 'Bo'],
      ],
      tail,
    }),
  )
  expect(data[1]).toEqual({ team: 'Red', who: 'Bo', fee: null })
})

test('the rows are of one sheet, and the text of all unless one is named', async () => {
  const all = await reading(ledger())
  expect([all.data.length, all.text]).toEqual([
    2,
    expect.stringMatching(/^## Ledger\n.*## Budget\n\nyear,budget\n2026,5000\n$/s),
  ])
  expect((await reading(ledger(), { sheet: 'budget' })).text).toBe('year,budget\n2026,5000\n')
  await expect(reading(ledger(), { sheet: 'Budgte' })).rejects.toThrow('Did you mean "Budget"?')
})

const OLD_OFFICE = Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.alloc(600)])

test.each<[string, Uint8Array]>([
  ['is damaged', ledger().subarray(0, 900)],
  ['is damaged, or is not an Excel workbook', Buffer.from('a,b\n1,2\n')],
  ['it has no sheets', zipSync({ 'a.txt': strToU8('a') })],
  ['but a .pdf file', Buffer.from('%PDF-1.4\n')],
  ['old format of Office', OLD_OFFICE],
  ['locked with a password', Buffer.concat([OLD_OFFICE, Buffer.from('EncryptedPackage', 'utf16le')])],
])('neither read nor added to: %s', async (message, bytes) => {
  await expect(reading(bytes)).rejects.toThrow(message)
  await expect(saved(bytes, [{ a: 1 }])).rejects.toThrow(message)
})

test('a new workbook gives back what it was given, to another reader too', async () => {
  const row = {
    '=a': '=1+1',
    code: '009',
    odd: ' _x0041_\r\u0001<',
    day: '2027-01-31',
    at: '2027-01-31T09:30:00',
    n: -1.5,
    ok: false,
    no: null,
  }
  const bytes = await saved(undefined, [[row]], { append: false })
  expect((await reading(bytes)).data).toEqual([row])
  const [, cells] = await readSheet(bytes, { trim: false })
  expect([cells[0], cells[1], cells[3], cells[5]]).toEqual(['=1+1', '009', new Date('2027-01-31'), -1.5])
})

test('a row takes its columns’ formats and formulas, and the totals, the table and other sheets follow', async () => {
  const row = { Supplier: '=1+1', number: '009', date: '2026-12-24', total: '5.25' }
  const [before, bytes] = [partsOf(ledger()), await saved(ledger(), [row, { total: 10 }])]
  const after = partsOf(bytes)
  expect((await reading(bytes)).data.slice(2)).toEqual([
    { supplier: '=1+1', number: '009', date: '2026-12-24', total: 5.25, tax: 1.05 },
    { supplier: null, number: null, date: null, total: 10, tax: 2 },
  ])
  expect(after['xl/worksheets/sheet1.xml']).toContain('<c r="C6" s="1"><v>46380</v></c><c r="D6" s="2"><v>5.25</v></c>')
  expect(formulas(bytes)).toMatchObject({ E6: 'D6*0.2', E7: 'D7*0.2', D8: 'SUM(D4:D7)' })
  expect(after['xl/tables/table1.xml']).toMatch(/ref="A3:E8".*ref="A3:E7"/)
  expect(Object.values(after).join()).not.toMatch(/1280\.5|256\.1|3719\.5/)
  expect((await reading(bytes, { sheet: 'Summary' })).data.map(({ amount }) => amount)).toEqual([1295.75, 3704.25])
  expect((await reading(bytes)).text).toContain('Total,,,1295.75,259.15')
  expect(
    Object.keys(before)
      .filter((part) => before[part] !== after[part])
      .sort(),
  ).toEqual(['xl/tables/table1.xml', 'xl/workbook.xml', 'xl/worksheets/sheet1.xml', 'xl/worksheets/sheet2.xml'])
})

const AB = ['a', 'b', 'c']
const shared = (formula: string): TestCell => ({
  xml: `><f t="shared" si="0"${formula ? ` ref="C2:C3">${formula}</f>` : '/>'}<v>1</v>`,
})

test.each<[string, TestCell[][], Record<string, string>]>([
  [
    'a running total',
    [AB, ['x', 1, '=SUM($B$2:B2)→1'], ['y', 2, '=SUM($B$2:B3)→3']],
    { C2: 'SUM($B$2:B2)', C3: 'SUM($B$2:B3)', C4: 'SUM($B$2:B4)', C5: 'SUM($B$2:B5)' },
  ],
  [
    'a share of the total',
    [AB, ['x', 1, '=B2/B$3→1'], ['Total', '=SUM(B2)→1']],
    { C2: 'B2/B$5', C3: 'B3/B$5', C4: 'B4/B$5', B5: 'SUM(B2:B4)' },
  ],
  [
    'a shared formula',
    [AB, ['x', 1, shared('B2&amp;"B2"')], ['y', 2, shared('')]],
    { C2: 'B2&amp;"B2"', C4: 'B4&amp;&quot;B2&quot;', C5: 'B5&amp;&quot;B2&quot;' },
  ],
  ['a typed total', [AB, ['x', 1.5, 'p'], ['y', 2, 'q'], ['Total', 3.5]], { B6: 'SUM(B2:B5)' }],
  ['a gap above the totals', [AB, ['x', 1], [], ['Total', '=SUM(B2:B3)→1']], { B6: 'SUM(B2:B5)' }],
  ['totals above the header', [['Spent', '=SUM(B4:B5)→3'], [], AB, ['x', 1, 'p'], ['y', 2, 'q']], { B1: 'SUM(B4:B7)' }],
  ['no data yet', [AB, [], ['Total', '=SUM(B2:B2)→0']], { B4: 'SUM(B2:B3)' }],
  [
    'rows that are ready',
    [AB, ['x', 1, '=B2*2→2'], [null, null, '=B3*3→0'], ['Total', '=SUM(B2:B3)→1']],
    { C2: 'B2*2', C3: 'B3*3', C4: 'B4*2', B5: 'SUM(B2:B4)' },
  ],
  [
    'figures beside the data',
    [AB, ['x', 1, null, 'Sum', '=SUM(B2:B4)→6'], ['y', 2, null, 'Most', '=MAX(B2:B4)→3'], ['z', 3]],
    { E2: 'SUM(B2:B6)', E3: 'MAX(B2:B6)' },
  ],
  [
    'a running balance',
    [AB, ['x', 1, '=B2→1'], ['y', 2, '=C2+B3→3']],
    { C2: 'B2', C3: 'C2+B3', C4: 'C3+B4', C5: 'C4+B5' },
  ],
  ['a sum that was typed in', [AB, ['x', 1, '=12+5→17']], { C2: '12+5' }],
])('two rows are added to a sheet with %s', async (_, rows, expected) => {
  const added = [
    { a: 'new', b: 5 },
    { a: 'newer', b: 6 },
  ]
  const bytes = await saved(one(rows), [added])
  expect(formulas(bytes)).toEqual(expected)
  expect((await reading(bytes)).data.slice(-2)).toMatchObject(added)
})

const edited = (bytes: Uint8Array, part: string, change: (xml: string) => string) =>
  zipSync(
    Object.fromEntries(
      Object.entries(partsOf(bytes)).map(([name, xml]) => [name, strToU8(name === part ? change(xml) : xml)]),
    ),
  )

test('only the results that a new row can change are taken out', async () => {
  const before = workbookOf({
    S: [
      ['Spent', '=SUM(B4:B5)→3'],
      [],
      AB,
      ['x', '=LEN(A4)→1', '=SQRT(B4)*B$8→7'],
      ['yy', '=LEN(A5)→2', '=SQRT(B5)*B$8→9.9'],
      ['Total', '=SUM(B4:B5)→3'],
      [],
      [null, '=3+4→7', '=ROW()→8'],
    ],
    Chain: Array.from({ length: 30 }, (_, index) => [`=${index < 29 ? `A${index + 2}` : 'S!B6'}→3`, '=SQRT(4)→2']),
  })
  const after = partsOf(await saved(before, [{ a: 'z' }]))
  const kept = (sheet: number) =>
    Array.from(after[`xl/worksheets/sheet${sheet}.xml`].matchAll(/<c r="(\w+)"[^>]*><f>[^<]*<\/f><v>/g), ([, at]) => at)
  expect(kept(1)).toEqual(['B4', 'C4', 'B5', 'C5', 'B9'])
  expect(kept(2)).toEqual(Array.from({ length: 30 }, (_, index) => `B${index + 1}`))
})

test('zeros that stand in for results are not taken from another sheet', async () => {
  const book = workbookOf({ S: [['v'], ['=T!A1+1→0']], T: [['=2*3→0']] })
  const bytes = edited(book, 'xl/workbook.xml', (xml) => xml.replace('</sheets>', '$&<calcPr fullCalcOnLoad="1"/>'))
  expect((await reading(bytes)).data).toEqual([{ v: 7 }])
})

test('a row under a table’s totals does not become them', async () => {
  const rows = [AB, ['x', 1, 'p'], ['Total', '=SUM(B2:B2)→1'], ['y', 2, 'q']]
  const bytes = await saved(one({ rows, table: { ref: 'A1:C3', filter: 'A1:C2', columns: AB } }), [
    { a: 'z', b: 3, c: 'r' },
  ])
  expect((await reading(bytes)).data.map(({ a }) => a)).toEqual(['x', 'y', 'z'])
})

test('a workbook whose other tab is a chart keeps it when its rows are replaced', async () => {
  const book = workbookOf({ S: [['n'], [1]], Chart: [] })
  const bytes = edited(book, 'xl/_rels/workbook.xml.rels', (xml) =>
    xml.replace(/worksheet(" Target="[^"]*sheet2)/, 'chartsheet$1'),
  )
  expect(partsOf(await saved(bytes, [{ n: 2 }], { append: false }))['xl/workbook.xml']).toContain('name="Chart"')
})

test('rules grow with the rows, and what is beneath them moves', async () => {
  const tail =
    '<autoFilter ref="A1:C3"/><mergeCells><mergeCell ref="A6:C6"/></mergeCells><dataValidations><dataValidation prompt="a>b" sqref="B2:B3 A6"/></dataValidations>'
  const rows = [HEADER, TEA, MUG, ['Total', null, '=SUM(C2:C3)→16.5'], [], ['Prices are in euros']]
  const after = partsOf(await saved(one({ rows, tail, chart: 'Sheet!$C$4' }), [{ item: 'Jam' }]))
  expect(after['xl/worksheets/sheet1.xml']).toMatch(/"A1:C4".*"A7:C7".*"B2:B4 A7"/)
  expect(after['xl/charts/chart1.xml']).toContain('Sheet!$C$5')
})

test('dates are written in the workbook’s own system', async () => {
  const bytes = await saved(
    workbookOf(
      {
        S: [
          ['d', 'n'],
          [day(1), money(1)],
        ],
      },
      { is1904: true },
    ),
    ['2027-01-31,2'],
  )
  expect(partsOf(bytes)['xl/worksheets/sheet1.xml']).toContain(
    '<c r="A3" s="1"><v>44956</v></c><c r="B3" s="2"><v>2</v>',
  )
})

test.each<[string, TestCell[][], Json]>([
  ['has no column "d"', [AB], { d: 1 }],
  ['holds up to 32,767 characters', [AB], { a: 'x'.repeat(40_000) }],
  [
    'may be a row of totals',
    [
      ['a', 'b'],
      ['Rent', 1200],
      ['Food', 300],
      ['Total', 1500],
    ],
    { b: 1 },
  ],
  [
    'leaves out the subtotals',
    [AB, ['x', 1, 'p'], ['May', '=SUM(B2:B2)→1'], ['y', 2, 'q'], ['z', 4, 'r'], ['Total', 7, '=COUNTA(C2:C5)→3']],
    { b: 1 },
  ],
  ['array formula in C2', [AB, ['x', 1, { xml: '><f t="array" ref="C2:C9">B2:B9</f><v>1</v>' }]], { c: 1 }],
  ['Change it to =SUM(B2:B3)', [AB, ['x', 1], ['y', 2], ['Total', '=B2+B3→3']], { b: 1 }],
])('no row is added: %s', async (message, rows, value) => {
  await expect(saved(one(rows), [value])).rejects.toThrow(message)
})

test('no text of the rows that were replaced stays in the file', async () => {
  const bytes = await saved(workbookOf({ A: [['who'], ['Private']], B: [['who'], ['Public']] }), [{ n: 1 }], {
    append: false,
  })
  expect(Object.values(partsOf(bytes)).join()).not.toContain('Private')
  expect((await reading(bytes, { sheet: 'B' })).data).toEqual([{ who: 'Public' }])
})

test('saving to one sheet keeps the others', async () => {
  const more = await saved(ledger(), [CLEAN], { sheet: 'R&D', append: false })
  const bytes = await saved(more, [[{ year: 2027, budget: 6000 }]], { sheet: 'Budget', append: false })
  expect((await reading(bytes, { sheet: 'R&D' })).data).toEqual(CLEAN)
  expect((await reading(bytes, { sheet: 'Summary' })).data[1].amount).toBe(4719.5)
  expect(partsOf(bytes)['xl/worksheets/sheet1.xml']).toBe(partsOf(ledger())['xl/worksheets/sheet1.xml'])
})
