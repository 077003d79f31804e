import { required, templatedText, toggle } from '../flow/setting.ts'
import { tidyPath } from '../permissions/effects.ts'
import { defineStep } from './definition.ts'

export const saveFile = defineStep({
  label: 'Save to a file',
  description: 'Writes its input to a file in the workspace, records as rows of a .csv, and passes it on.',
  group: 'Files and data',
  icon: 'save',
  stem: 'save',
  settings: {
    path: required(
      templatedText(
        {
          label: 'File',
          help: 'A path inside the workspace. Folders are made as needed.',
          placeholder: 'briefs/topic.md',
        },
        'file',
      ),
    ),
    append: toggle({ label: 'Add to the end of the file' }),
  },
  summary: ({ path }) => path,
  effects: ({ path }) => (path ? [{ kind: 'write', target: tidyPath(path) }] : []),
})
