import { tidyPath } from '../permissions/effects.ts'
import { required, templatedText } from '../schema/setting.ts'
import { STRING } from '../schema/shape.ts'
import { defineStep, none } from './definition.ts'

export const listFiles = defineStep({
  label: 'List files',
  description: 'Gives the paths of the workspace’s files that match a pattern, such as inbox/*.pdf.',
  keywords: 'folder directory glob',
  group: 'Files',
  icon: 'FolderSearch',
  idPrefix: 'files',
  settings: {
    path: required(
      templatedText(
        { label: 'Glob', help: '* stays within a folder, and ** goes through them.', placeholder: 'inbox/*.pdf' },
        'code',
      ),
    ),
  },
  summary: ({ path }) => path,
  input: 'ignores',
  output: 'new',
  touches: 'world',
  listsFiles: true,
  changes: none,
  sourceFiles: none,
  effects: ({ path }) => (path ? [{ kind: 'read', target: tidyPath(path) }] : []),
  dataShape: () => ({ kind: 'list', item: STRING }),
})
