import { execFileSync, spawnSync } from 'node:child_process'
import { Document, HeadingLevel, Packer, Paragraph } from 'docx'
import { pdfWith, stream, textAt } from '../../electron/connectors/documents/testing/pdf.ts'
import { workbookOf } from '../../electron/connectors/documents/testing/workbook.ts'
import { expect, test } from './app.ts'
import { startProgram } from './programs.js'

// Uses an installed `stepwell` as a person would, with no debugger. `user` is a uid and a gid other than the tests' own.

/** Its words are in the picture of a stamp, and so not in its text. */
function stampedPdf() {
  const look = stream(textAt(10, 10, 'Total due 812.40'), '/BBox [0 0 200 40] /Resources << /Font << /F1 3 0 R >> >>')
  const stamp = '<< /Subtype /Stamp /Rect [50 600 250 640] /AP << /N 4 0 R >> >>'
  return pdfWith([''], { page: `/Annots [${stamp}]`, more: [look] }).toString('latin1')
}

function said(app, command, args, user) {
  return execFileSync(command, args, { cwd: app.workspace, env: app.env, encoding: 'utf8', stdio: 'pipe', ...user })
}

/** Each reader is loaded on first use, with parts that a package could have left out. */
export async function expectReadsDocuments(app, command: string, user = {}) {
  const read = (name, content) => {
    app.write(name, content)
    app.writeFlow('read', { nodes: [{ id: 'read', type: 'read_file', path: name }] })
    return JSON.parse(said(app, command, ['run', 'read', '--json'], user))
  }
  // OCR needs the canvas's native part, the fonts, Tesseract and its English.
  expect(read('scan.pdf', stampedPdf()).output.trim()).toBe('Total due 812.40')

  const rows = [
    ['item', 'price'],
    ['Thé vert', 4.5],
  ]
  expect(read('prices.xlsx', workbookOf({ Prices: rows })).data).toEqual([{ item: 'Thé vert', price: 4.5 }])

  const children = [new Paragraph({ text: 'Terms', heading: HeadingLevel.HEADING_1 }), new Paragraph('Pay in 30 days.')]
  const letter = await Packer.toBuffer(new Document({ sections: [{ children }] }))
  expect(read('terms.docx', letter).output.trim()).toBe('# Terms\n\nPay in 30 days.')
}

/** Opens a workflow's file with that command, and runs it by the window's keys. */
export async function expectWindowRuns(
  app,
  command: string,
  { opener = [command], user = {}, whileOpen = () => {} } = {},
) {
  app.writeFlow('sum', { nodes: [{ id: 'add', type: 'data', sql: 'select 20 + 22 as total' }] })
  const done = () =>
    JSON.parse(said(app, command, ['runs', '--json'], user)).filter(
      ({ origin, status }) => origin === 'canvas' && status === 'done',
    ).length
  const before = done()
  const [program, ...args] = [...opener, '.agents/workflows/sum.flow.yaml']
  const opened = startProgram(program, args, { cwd: app.workspace, env: app.env, ...user })
  const runFromWindow = () => {
    // Once for the Run dialog, and once more to start.
    spawnSync('xdotool', ['key', 'ctrl+Return'])
    return done()
  }
  try {
    await expect.poll(runFromWindow, { timeout: test.info().timeout / 2 }).toBeGreaterThan(before)
    whileOpen()
  } finally {
    await opened[Symbol.asyncDispose]()
  }
}

export async function expectCommandWorks(app, command: string) {
  await expectReadsDocuments(app, command)
  await expectWindowRuns(app, command)
  expect(JSON.parse(said(app, command, ['run', 'sum', '--json'], {})).data).toEqual([{ total: 42 }])
}
