import { parseTemplate } from '../expr/template.ts'
import { fileFormats, formatOf, unsavable } from '../file-formats.ts'
import { tidyPath } from '../permissions/effects.ts'
import { required, templatedText, toggle } from '../schema/setting.ts'
import { allButReads, defineStep, none } from './definition.ts'
import { checkSheet, sheetSetting } from './sheet.ts'

export const saveFile = defineStep({
  label: 'Save to a file',
  description:
    'Writes its input to a file in the workspace, or adds it as rows to a CSV file or Excel, and passes it on.',
  keywords: 'export append add row csv xlsx excel spreadsheet workbook ledger docx word',
  group: 'Files',
  icon: 'FileOutput',
  idPrefix: 'save',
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
    sheet: sheetSetting('By the name on its tab. It is made if need be, and the other sheets stay as they are.'),
    append: toggle({ label: 'Add to the end of the file' }),
  },
  summary: ({ path }) => path,
  input: 'saves',
  output: 'input',
  touches: 'world',
  changes: allButReads,
  sourceFiles: none,
  effects: ({ path }) => (path ? [{ kind: 'write', target: tidyPath(path) }] : []),
  check({ path, sheet, append }, { node, inputIsJoined, inputMayBeFile, complain, warn }) {
    if (!path) return
    checkSheet({ path, sheet }, complain)
    const { input, for_each } = node.step
    const fault = append || !inputMayBeFile() ? unsavable(path, append) : undefined
    if (fault) complain(['path'], fault)
    else if (fileFormats[formatOf(path)].saves === 'data' && inputIsJoined()) {
      complain(
        ['path'],
        `${path} takes data, but this step gets several texts joined under headings. Give each a Save of its own, or put Merge lists before this one.`,
      )
    }
    if (for_each !== undefined && !append && !readsItem(`${path} ${sheet ?? ''}`))
      complain(
        ['path'],
        'Every item would replace the same file. Put {{ item }} or {{ index }} in its name, or add to its end.',
      )
    if (
      input === undefined &&
      node.incoming.length === 0 &&
      node.outgoing.length === 0 &&
      node.index > 0 &&
      !node.group
    )
      warn([], 'No link leads to this step, so it saves the run’s input. Link a step to it.')
  },
})

function readsItem(path: string): boolean {
  try {
    const reads = parseTemplate(path).flatMap((part) => (typeof part === 'string' ? [] : part.reads))
    return reads.some(({ path: [name] }) => name === 'item' || name === 'index')
  } catch {
    // A template that does not parse has a problem of its own.
    return true
  }
}
