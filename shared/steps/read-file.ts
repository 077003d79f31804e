import { tidyPath } from '../permissions/effects.ts'
import { choice, required, templatedText } from '../schema/setting.ts'
import { defineStep, none } from './definition.ts'
import { checkReading, READ_SETTINGS, READINGS, shapeOfReading } from './reading.ts'
import { checkSheet } from './sheet.ts'

export const readFile = defineStep({
  label: 'Read a file',
  description:
    'Gives the text of a file in the workspace, such as a PDF, a scan or Word, and the rows of a CSV file or Excel.',
  keywords: 'open load docx ocr zip unzip csv xlsx excel spreadsheet workbook json yaml',
  composerHint:
    'A picture gives the file itself, unless "as" is text. Otherwise "as" is as for parse. A .xlsx file gives typed records, of "sheet" or else its first.',
  group: 'Files',
  icon: 'FileInput',
  idPrefix: 'read',
  settings: {
    path: required(
      templatedText({ label: 'File', help: 'A path inside the workspace.', placeholder: 'notes/topic.md' }, 'file'),
    ),
    as: choice({ label: 'Read as', placeholder: 'By its kind' }, [
      { value: 'file', label: 'The file itself', help: 'To send, attach or save as it is.' },
      ...READINGS,
    ]),
    ...READ_SETTINGS,
  },
  summary: ({ path }) => path,
  input: 'ignores',
  output: 'new',
  touches: 'world',
  changes: none,
  sourceFiles: none,
  effects: ({ path }) => (path ? [{ kind: 'read', target: tidyPath(path) }] : []),
  readsFile: ({ path, as, ...options }) => (path && !as ? { ...options, name: path.trim() } : undefined),
  dataShape: shapeOfReading,
  check(settings, { complain }) {
    checkReading(settings, complain)
    checkSheet(settings, complain)
  },
})
