import { tidyPath } from '../permissions/effects.ts'
import { fieldList } from '../schema/fields.ts'
import { choice, plainText, required, templatedText } from '../schema/setting.ts'
import { defineStep, none } from './definition.ts'
import { checkEncoding } from './encoding.ts'

export const readFile = defineStep({
  label: 'Read a file',
  description: 'Gives the text of a file in the workspace, a PDF too, and the data of JSON, YAML or CSV.',
  group: 'Files and data',
  icon: 'FileInput',
  idPrefix: 'read',
  settings: {
    path: required(
      templatedText({ label: 'File', help: 'A path inside the workspace.', placeholder: 'notes/topic.md' }, 'file'),
    ),
    as: choice({ label: 'Read as', placeholder: 'By its kind' }, [{ value: 'file', label: 'The file itself' }]),
    encoding: plainText({ label: 'Encoding', placeholder: 'utf-8' }),
    fields: {
      label: 'Columns',
      help: 'Give a CSV file’s columns their types. The others stay text.',
      control: 'fields',
      schema: fieldList,
      shownIf: ({ path }) => /\.[ct]sv$|\}\}$/i.test(String(path)),
    },
  },
  summary: ({ path }) => path,
  input: 'ignores',
  output: 'new',
  touches: 'world',
  changes: none,
  sourceFiles: none,
  effects: ({ path }) => (path ? [{ kind: 'read', target: tidyPath(path) }] : []),
  readsFile: ({ path, as, ...options }) => (path && !as ? { ...options, name: path.trim() } : undefined),
  check: ({ encoding }, { complain }) => checkEncoding(encoding, complain),
})
