import { execFileSync, spawnSync } from 'node:child_process'
import path from 'node:path'
import { pdfWith, stream, textAt } from '../../electron/connectors/documents/testing/pdf.ts'
import { expect } from './app.ts'
import { startProgram } from './programs.js'

/** Its words are in the picture of a stamp, and so not in its text. */
function stampedPdf() {
  const look = stream(textAt(10, 10, 'Total due 812.40'), '/BBox [0 0 200 40] /Resources << /Font << /F1 3 0 R >> >>')
  const stamp = '<< /Subtype /Stamp /Rect [50 600 250 640] /AP << /N 4 0 R >> >>'
  return pdfWith([''], { page: `/Annots [${stamp}]`, more: [look] }).toString('latin1')
}

/** Uses an installed `stepwell` as a person would, with no debugger: at the terminal, and in the window by its keys. */
export async function expectCommandWorks(app, command: string) {
  const options = { cwd: app.workspace, env: app.env }
  const stepwell = (...args) => execFileSync(command, args, { ...options, encoding: 'utf8', stdio: 'pipe' })
  app.writeFlow('sum', { nodes: [{ id: 'add', type: 'data', sql: 'select 20 + 22 as total' }] })
  expect(JSON.parse(stepwell('run', 'sum', '--json')).data).toEqual([{ total: 42 }])

  // OCR needs the canvas's native part, the fonts, Tesseract and its English.
  app.write('scan.pdf', stampedPdf())
  app.writeFlow('scan', { nodes: [{ id: 'read', type: 'read_file', path: 'scan.pdf' }] })
  expect(stepwell('run', 'scan')).toBe('Total due 812.40\n')

  const opened = startProgram(command, [path.join('.agents/workflows', 'sum.flow.yaml')], options)
  const runFromWindow = () => {
    // Once for the Run dialog, and once more to start.
    spawnSync('xdotool', ['key', 'ctrl+Return'])
    return JSON.parse(stepwell('runs', '--json')).some(({ origin, status }) => origin === 'canvas' && status === 'done')
  }
  try {
    await expect.poll(runFromWindow, { timeout: 60_000 }).toBe(true)
  } finally {
    await opened[Symbol.asyncDispose]()
  }
}
