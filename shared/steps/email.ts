import { hasTemplate } from '../expr/template.ts'
import { type Effect, tidyPath } from '../permissions/effects.ts'
import { choice, required, templatedText, templatedValue, textList, toggle } from '../schema/setting.ts'
import { allButReads, defineStep, none } from './definition.ts'
import { accountSetting, checkAccount } from './mail-account.ts'

export const email = defineStep({
  label: 'Send mail',
  description: 'Sends its input as a mail, or saves it as a draft, and passes it on.',
  keywords: 'email smtp reply answer notify',
  group: 'Apps and services',
  icon: 'Mail',
  idPrefix: 'mail',
  settings: {
    to: required({ ...textList({ label: 'To', placeholder: 'orders@example.com' }), evaluation: 'text' }),
    cc: { ...textList({ label: 'Copy to' }), evaluation: 'text' },
    bcc: { ...textList({ label: 'Blind copy to' }), evaluation: 'text' },
    subject: required(templatedText({ label: 'Subject' })),
    body: { ...templatedText({ label: 'Text', placeholder: 'The step’s input' }, 'prose'), refusesNull: true },
    format: choice({ label: 'Format' }, [
      { value: 'text', label: 'Plain text' },
      { value: 'markdown', label: 'Markdown', help: 'Its headings, lists and links are shown as such.' },
    ]),
    attachments: {
      ...textList({
        label: 'Attachments',
        help: 'One on each line: a path in the workspace, or a template that gives files.',
      }),
      evaluation: 'text',
    },
    in_reply_to: {
      ...templatedValue({ label: 'In reply to', help: 'A mail that was read, or its id. The reply joins its thread.' }),
      control: 'line',
    },
    draft: toggle({ label: 'Save it as a draft, and send nothing' }),
    account: accountSetting,
  },
  summary: ({ to, subject, draft }) => (draft ? `Draft: ${subject ?? ''}` : (subject ?? to?.join(', '))),
  input: 'sends',
  ignoresInput: ({ body }) => body !== undefined,
  output: 'input',
  touches: 'world',
  changes: allButReads,
  sourceFiles: none,
  effects: ({ to = [], cc = [], bcc = [], draft, attachments = [] }) => [
    ...(draft ? [{ kind: 'mailbox', target: 'draft' } as const] : []),
    ...(draft ? [] : [...to, ...cc, ...bcc])
      .flatMap((line) => (hasTemplate(line) ? [line] : (line.match(/[^\s<>,;"]+@[^\s<>,;"]+/g) ?? [])))
      .map((target): Effect => ({ kind: 'email', target })),
    ...attachments.map((path): Effect => ({ kind: 'read', target: tidyPath(path) })),
  ],
  check({ to, cc, bcc, account }, context) {
    for (const [key, lines = []] of Object.entries({ to, cc, bcc })) {
      if (lines.some((line) => !hasTemplate(line) && !line.includes('@')))
        context.complain([key], `"${key}" needs mail addresses, such as orders@example.com.`)
    }
    checkAccount(account, context)
  },
})
