import { FILE } from '../files/shape.ts'
import { setKey } from '../flow/check/fixes.ts'
import { type Field, readFieldList } from '../schema/fields.ts'
import { type Complain, plainText, type Setting, templatedText } from '../schema/setting.ts'
import { listOf, NULL, NUMBER, orNull, recordOf, type Shape, STRING } from '../schema/shape.ts'
import type { JsonObject } from '../value.ts'
import { checkEncoding } from './encoding.ts'
import { sheetSetting } from './sheet.ts'
import { pairs } from './web.ts'

// What Read a file and Parse have in common.

export const READINGS = [
  { value: 'text', label: 'Text', help: 'The words alone. A picture is read by OCR.' },
  { value: 'csv', label: 'CSV', help: 'A record for each row.' },
  { value: 'json', label: 'JSON' },
  { value: 'xml', label: 'XML', help: 'Its elements as data. An attribute’s name begins with @.' },
  { value: 'html', label: 'A web page', help: 'All of it as Markdown, or the parts that you pick.' },
  { value: 'article', label: 'An article', help: 'A page’s main text, without its menus and adverts.' },
  { value: 'feed', label: 'A feed', help: 'The entries of RSS, Atom or JSON Feed.' },
  { value: 'mail', label: 'A mail', help: 'Its sender, subject, text and attachments.' },
  { value: 'pages', label: 'A PDF’s pages', help: 'The number and the text of each.' },
] as const

export const READINGS_HINT =
  'Data by "as": feed [{id, title, link, date, text}]; article {title, author, date, text}; pages [{number, text}]; mail {id, from, from_name, to, cc, subject, date, text, attachments}; html with "each" (a CSS selector) and "select" ({price: .price, link: a@href}) a list of records of texts. A .zip gives a list of files.'

const isAs =
  (...readings: string[]) =>
  ({ as }: JsonObject): boolean =>
    readings.includes(String(as))

const { takesSecrets: _, ...select } = pairs({
  label: 'Pick',
  help: 'A name and a CSS selector for each field. a@href gives an attribute.',
  placeholder: '.price',
})

const fields: Setting<Field[]> = {
  label: 'Columns',
  help: 'Give columns their types. The others stay as they are: in a CSV file, text.',
  control: 'fields',
  schema: readFieldList,
  shownIf: ({ as, path }) =>
    as ? as === 'csv' : path === undefined || /\.([ct]sv|xls[xm])$|\}\}$/i.test(String(path)),
}

export const READ_SETTINGS = {
  each: {
    ...templatedText(
      { label: 'One record for each', help: 'A CSS selector. Empty for the whole page.', placeholder: 'li.product' },
      'code',
    ),
    shownIf: isAs('html'),
  },
  select: { ...select, shownIf: isAs('html') },
  url: {
    ...templatedText({ label: 'Its address', help: 'Makes links such as /about whole. Nothing is fetched.' }, 'code'),
    shownIf: isAs('html', 'article', 'feed'),
  },
  sheet: sheetSetting('Of an Excel workbook, by the name on its tab.'),
  encoding: {
    ...plainText({ label: 'Encoding', placeholder: 'utf-8' }),
    shownIf: ({ path }: JsonObject) => !/\.xls[xm]$/i.test(String(path)),
  },
  fields,
}

interface Reading {
  as?: string
  each?: string
  select?: { name: string; value: string }[]
  encoding?: string
  fields?: Field[]
}

export function checkReading({ as, each, select = [], encoding, fields = [] }: Reading, complain: Complain): void {
  checkEncoding(encoding, complain)
  const picking = each ? 'each' : select.length > 0 ? 'select' : undefined
  if (picking && as !== undefined && as !== 'html')
    complain(
      [picking],
      `"${picking}" picks parts of a web page. Set "as" to html, or leave "${picking}" out.`,
      setKey('as', 'html', 'Read it as a web page'),
    )
  if (fields.length > 0 && (as ?? (picking ? 'html' : 'csv')) !== 'csv')
    complain(
      ['fields'],
      '"fields" types the columns of a table. Set "as" to csv, or leave "fields" out.',
      picking ? undefined : setKey('as', 'csv', 'Read it as a table'),
    )
  for (const [index, { name, value }] of select.entries()) {
    if (value.trim() === '')
      complain(['select'], `Give "${name}" a CSS selector. In the file, one that begins with # needs quotes.`)
    else if (select.findIndex((other) => other.name === name) < index)
      complain(['select'], `"${name}" is picked twice. Give each field a name of its own.`)
  }
}

const MAYBE = orNull(STRING)

const SHAPES: Record<string, Shape> = {
  file: FILE,
  text: NULL,
  article: recordOf({ title: MAYBE, author: MAYBE, date: MAYBE, text: STRING }),
  feed: listOf(recordOf({ id: STRING, title: STRING, link: MAYBE, date: MAYBE, text: STRING })),
  pages: listOf(recordOf({ number: NUMBER, text: STRING })),
  mail: recordOf({
    id: MAYBE,
    from: MAYBE,
    from_name: MAYBE,
    to: listOf(STRING),
    cc: listOf(STRING),
    subject: STRING,
    date: MAYBE,
    text: STRING,
    attachments: listOf(FILE),
  }),
}

export function shapeOfReading({ as, each, select = [] }: Reading): Shape | undefined {
  const picked = select.length > 0 ? recordOf(Object.fromEntries(select.map(({ name }) => [name, MAYBE]))) : undefined
  if (each) return listOf(picked ?? STRING)
  return picked ?? (as === 'html' ? NULL : SHAPES[as ?? ''])
}
