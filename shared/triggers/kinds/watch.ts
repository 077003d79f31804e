import { FILE } from '../../files/shape.ts'
import { text } from '../../schema/schemas.ts'
import { plainText } from '../../schema/setting.ts'
import { recordOf } from '../../schema/shape.ts'
import { defineTriggerKind } from '../definition.ts'

const LEAVES_WORKSPACE = /^([/\\!]|~[/\\]|[a-z]:[/\\])|(^|[/\\{,])\.\.([/\\},]|$)/i
const HELP = 'Each file that lands or changes starts a run, once it is written. The run’s input is the file’s path.'

export const watch = defineTriggerKind({
  label: 'A file',
  description: 'Starts it for each new file in a watched folder.',
  icon: 'folder',
  keys: {
    watch: {
      ...plainText({ label: 'Files', placeholder: 'inbox/*.pdf', help: HELP }, 'file'),
      schema: text
        .transform((typed) => typed.trim())
        .refine((glob) => !LEAVES_WORKSPACE.test(glob), 'needs a glob inside the workspace, such as inbox/*.pdf.'),
    },
  },
  form: 'keys',
  missing: 'Say which files start it.',
  awaited: 'When a file lands',
  input: 'file',
  shape: recordOf({ file: FILE }),
  read: ({ watch }) => (watch === undefined ? undefined : { glob: watch }),
  describe: ({ glob }) => `When a file lands in ${glob}`,
  subject: ({ input }) => input,
})
