import fs from 'node:fs'
import path from 'node:path'
import { ledger } from '../../electron/connectors/documents/testing/workbook.ts'
import { expect, test } from '../support/app.ts'
import { convert, run } from './office.ts'

test.skip(process.platform !== 'linux', 'LibreOffice is Debian’s.')
test.setTimeout(180_000)

const ROW = { supplier: '=1+1', number: '009', date: '2026-12-24', total: 5.25 }

/** What each cell of the workbook shows. */
function shown(app, name: string): string {
  convert(app, `${name}.xlsx`, 'fods')
  const sheets = app.read(`out/${name}.fods`).replace(/<draw:frame.*<\/draw:frame>/s, '')
  return Array.from(sheets.matchAll(/<text:p>([^<]*)</g), ([, text]) => text).join('|')
}

test('LibreOffice shows an added row in its columns’ formats, true totals and the chart', ({ app }) => {
  fs.writeFileSync(path.join(app.workspace, 'a.xlsx'), ledger())
  const add = (file: string) => run(app, { type: 'set', value: ROW }, { type: 'save_file', path: file, append: true })
  add('a.xlsx')
  expect(shown(app, 'a')).toContain(
    '|=1+1|009|24/12/2026|5.25 EUR|1.05|Total|1285.75|257.15|figure|amount|Spent|1285.75|Left|3714.25|',
  )
  expect(app.read('out/a.fods')).toContain('chart:class="chart:bar"')

  // What LibreOffice saves takes a row too.
  convert(app, 'a.xlsx', 'xlsx')
  add('out/a.xlsx')
  fs.renameSync(path.join(app.workspace, 'out/a.xlsx'), path.join(app.workspace, 'b.xlsx'))
  expect(shown(app, 'b')).toContain('|5.25 EUR|1.05|Total|1291|258.2|figure|amount|Spent|1291|')

  convert(app, 'a.xlsx', 'xls')
  expect(() => run(app, { type: 'read_file', path: 'out/a.xls' })).toThrow('old format of Office')
})

test('LibreOffice opens a new workbook, and a sheet that was added to it', ({ app }) => {
  const save = { type: 'save_file', path: 'a.xlsx' }
  run(app, { type: 'set', value: ROW }, save, { type: 'set', value: { n: 1 } }, { ...save, sheet: 'R&D' })
  expect(shown(app, 'a')).toMatch(/supplier\|number\|date\|total\|=1\+1\|009\|[^|]*24[^|]*\|5\.25\|n\|1/)
  expect(app.read('out/a.fods')).toMatch(/date-value="2026-12-24".*table:name="R&amp;D"/s)
})
