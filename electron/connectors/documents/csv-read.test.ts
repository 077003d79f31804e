import { expect, test } from 'vitest'
import type { Json } from '#shared/value.ts'
import { readCsv } from './csv-read.ts'

const FIELDS = [{ name: 'code' }, { name: 'total', type: 'number' }]

function column(type: string, cells: string[], delimiter = ';'): (Json | undefined)[] {
  const text = ['x', ...cells].map((cell) => `a${delimiter}${cell}`).join('\n')
  return readCsv(text, 'a.csv', [{ name: 'x', type }]).map(({ x }) => x)
}

test.each([
  'code,total\n007,1.5\n=X,3',
  'Orders in May\r\n\r\nCode;Total\r\n007;1,5\r\n\r\n=X;3\r\n;\r\n',
  'Orders, May\nFrom:;the shop\nCODE;TOTAL;\n007;1,5;\n=X;3;\n',
  'sep=|\ncode|total\r007|1.5\r=X|3',
  'code,total\n,[EUR]\n007,1.5\n=X,3\nTotal,4.5',
  '```csv\ncode,total\n007,１.５\n=X,3\n```\n',
  'total\tcode\n1.5\t007\n3\t=X\n',
  'code, total\n "007", 1.5\n=X, 3\n',
  '"code","total"\n"007","1,5"\n"=X","3"\n',
])('%j gives the clean rows', (text) => {
  expect(readCsv(text, 'a.csv', FIELDS)).toEqual([
    { code: '007', total: 1.5 },
    { code: '=X', total: 3 },
  ])
})

test.each<[string, Json]>([
  ['', []],
  ['a,b\n', []],
  [
    'a,b\nBP,1\nEsso,2\nTotal,4',
    [
      { a: 'BP', b: '1' },
      { a: 'Esso', b: '2' },
      { a: 'Total', b: '4' },
    ],
  ],
  ['Orders, May;;\nMade:;today;\n;;\na;b;c\n1,5;2,5;007', [{ a: '1,5', b: '2,5', c: '007' }]],
  ['Orders, May 2026\na,b,c\nx,y,z', [{ a: 'x', b: 'y', c: 'z' }]],
  ['total\n1,5\n2,5', [{ total: '1,5' }, { total: '2,5' }]],
  ['name\nAnn\nLee, Bo', [{ name: 'Ann' }, { name: 'Lee, Bo' }]],
  ['name\n"Lee, Bo"', [{ name: 'Lee, Bo' }]],
  [
    'a,b\nx;y;z,"p\n""q"""\nshort',
    [
      { a: 'x;y;z', b: 'p\n"q"' },
      { a: 'short', b: '' },
    ],
  ],
  [',a,a\n0,1,2', [{ 'column 1': '0', a: '1', a_2: '2' }]],
])('%j is read with no fields', (text, rows) => {
  expect(readCsv(text, 'a.csv', [])).toEqual(rows)
})

function read(text: string) {
  const warnings: string[] = []
  return { rows: readCsv(text, 'a.csv', [], (warning) => warnings.push(warning)), warnings }
}

test.each([
  ['a,b\nx,80.10\ny,45\nTotal,125.10', 'row 4 is left out, as a row of totals: Total, 125.10'],
  ['a,b,c\nx,1,2\ny,1,3\nSum,2,5', 'row 4 is left out, as a row of totals'],
  ['a,b,c\nx,red,1\ny,blue,1\nTotal,,2', 'row 4 is left out, as a row of totals'],
  ['a,b\nx,1\ny,1\nTotal:,2', 'row 4 is left out, as a row of totals'],
  ['a,b\n,[kg]\nx,1\ny,1', 'row 2 is left out, as a row of units: [kg]'],
  ['Stock\n\na,b\nx,p\ny,q', 'row 1 is left out, as a title: Stock'],
  ['Stock\na,b\nx,1\ny,2', 'row 1 is left out, as a title: Stock'],
])('what is left out of %j is named', (text, warning) => {
  const { rows, warnings } = read(text)
  expect(rows.map(({ a }) => a)).toEqual(['x', 'y'])
  expect(warnings).toEqual([expect.stringContaining(warning)])
})

test('a round total under three rows or more is no chance', () => {
  expect(read('a,b\nx,10\ny,25\nz,5\nTotal,40').rows).toHaveLength(3)
})

test.each([
  'supplier,cards,total\nShell,1,80.10\nEsso,1,45.00\nTotal,2,61.20',
  'supplier,cards\nShell,1\nEsso,1\nTotal,2',
  'supplier,paid\nShell,50\nEsso,50\nTotal,100',
  'supplier,town,paid\nShell,Gent,80.10\nEsso,Lille,45\nTotal,Paris,125.10',
])('a supplier called Total stays in %j', (text) => {
  const { rows, warnings } = read(text)
  expect(rows.map(({ supplier }) => supplier)).toEqual(['Shell', 'Esso', 'Total'])
  expect(warnings).toEqual([expect.stringContaining('row 4 is read as data')])
})

test.each(['a,b\n(none),(n/a)\nx,1', 'a,b\n[draft],\nx,1', 'a,b,\nx,y,\np,q,r\ns,t,u\nv,w,z'])(
  'no row of %j is left out',
  (text) => {
    const { rows, warnings } = read(text)
    expect([rows.length, Object.keys(rows[0]).slice(0, 2), warnings]).toEqual([
      text.split('\n').length - 1,
      ['a', 'b'],
      [],
    ])
  },
)

test.each([
  [['Lee, Ann', 'Ray, Bob', 'Moss, Di']],
  [['Ann', 'Lee, Bo', 'Ray, Di', 'Moss, Al']],
  [['Main Street,12', 'High Street,14']],
  [['red;blue', 'green;black;white', 'pink;grey']],
  [['red;blue', 'green;black']],
  [['a|b', 'c|d']],
])('one column of %j keeps its header', (cells) => {
  expect(read(`name\n${cells.join('\n')}\n`).rows).toEqual(cells.map((name) => ({ name })))
})

test('where a header could as well be a title, the doubt is told, and named columns settle it', () => {
  const text = 'People\nname;town\nAnn;Rome'
  expect(read(text).warnings).toEqual([expect.stringContaining('is read as one column')])
  expect(read('People\n\nname\nAnn').warnings).toEqual([expect.stringContaining('is read as one column')])
  expect(readCsv(text, 'a.csv', [{ name: 'town' }])).toEqual([{ name: 'Ann', town: 'Rome' }])
})

test('numbers, dates and the rest are read as people write them', () => {
  expect(column('number', ['1.234', '1.234,5', '1 234', '(2,5)', '−3 €', '', '1,5E3'])).toEqual([
    1234,
    1234.5,
    1234,
    -2.5,
    -3,
    null,
    1500,
  ])
  expect(column('number', ['1,234', '$1,234.50', "1'000", '9007199254740993'])).toEqual([
    1234,
    1234.5,
    1000,
    '9007199254740993',
  ])
  expect(column('number', ['1.234'], ',')).toEqual([1.234])
  const days = [
    '2026/5/1',
    '01.05.2026',
    '1 May 2026',
    'Friday, May 1st, 2026',
    '1-May-26',
    '1. Mai 2026',
    '2026-05-01 00:00:00',
  ]
  expect(column('date', days)).toEqual(days.map(() => '2026-05-01'))
  expect(column('date', ['01/02/2026', '1/13/2026 2:30 PM'])).toEqual(['2026-01-02', '2026-01-13T14:30:00'])
  expect(column('boolean', ['TRUE', 'no', ''])).toEqual([true, false, null])
  expect(column('list', ['a, b', '["c"]'])).toEqual([['a', 'b'], ['c']])
})

test.each([
  ['number', ['5', '1.234'], 'a.csv, row 3, column "x": "1.234" could mean 1.234 or 1234'],
  ['number', ['1,5', '2.5', '1,234'], 'row 4, column "x": "1,234" could mean'],
  ['number', ['12%'], 'row 2, column "x": it needs a number, but is the text "12%"'],
  ['number', ['1,2,3'], 'needs a number'],
  ['date', ['01/02/2026'], 'could mean 2026-02-01 or 2026-01-02'],
  ['date', ['2026-02-30'], 'needs a date'],
  ['boolean', ['maybe'], 'needs true or false'],
])('a %s column of %j fails', (type, cells, message) => {
  expect(() => column(type, cells)).toThrow(message)
})

test.each([
  ['code,totl\n1,2', 'has no column "total". Did you mean "totl"?'],
  ['code,Total,TOTAL\n1,2,3', 'more than one column "total"'],
  ['code,total\n\n007,1,5\n008,2,5', 'row 3: there are 3 cells, but the header in row 1 has 2'],
  ['code,total\n1,2\n"007,1\n', 'row 3: a cell begins with a quote'],
])('%j fails', (text, message) => {
  expect(() => readCsv(text, 'a.csv', FIELDS)).toThrow(message)
})
