import { hasTemplate } from '../expr/template.ts'
import { nearestValue } from '../flow/check/fixes.ts'
import { type Effect, tidyPath } from '../permissions/effects.ts'
import { pick, required, templatedText, textList } from '../schema/setting.ts'
import { suggestion } from '../wording.ts'
import { allButReads, defineStep, none } from './definition.ts'

export const email = defineStep({
  label: 'Send mail',
  description: 'Sends its input as a mail by SMTP, and passes it on.',
  group: 'Apps and services',
  icon: 'Mail',
  idPrefix: 'mail',
  settings: {
    to: required({ ...textList({ label: 'To', placeholder: 'orders@example.com' }), evaluation: 'text' }),
    cc: { ...textList({ label: 'Copy to' }), evaluation: 'text' },
    subject: required(templatedText({ label: 'Subject' })),
    body: { ...templatedText({ label: 'Text', placeholder: 'The step’s input' }, 'prose'), refusesNull: true },
    attachments: {
      ...textList({
        label: 'Attachments',
        help: 'One on each line: a path in the workspace, or a template that gives files.',
      }),
      evaluation: 'text',
    },
    account: pick({ label: 'Account', placeholder: 'The first in Settings' }, (_, { mailAccounts }) => mailAccounts),
  },
  summary: ({ to, subject }) => subject ?? to?.join(', '),
  input: 'sends',
  ignoresInput: ({ body }) => body !== undefined,
  output: 'input',
  touches: 'world',
  changes: allButReads,
  sourceFiles: none,
  effects: ({ to = [], cc = [], attachments = [] }) => [
    ...[...to, ...cc]
      .flatMap((line) => (hasTemplate(line) ? [line] : (line.match(/[^\s<>,;"]+@[^\s<>,;"]+/g) ?? [])))
      .map((target): Effect => ({ kind: 'email', target })),
    ...attachments.map((path): Effect => ({ kind: 'read', target: tidyPath(path) })),
  ],
  check({ to, cc, account }, { info: { mailAccounts }, complain, warn }) {
    for (const [key, lines = []] of Object.entries({ to, cc })) {
      if (lines.some((line) => !hasTemplate(line) && !line.includes('@')))
        complain([key], `"${key}" needs mail addresses, such as orders@example.com.`)
    }
    // A warning, since accounts belong to the user and the workflow may be another's.
    if (mailAccounts.length === 0) warn(['account'], 'There is no mail account yet. Add one in Settings.')
    else if (account && !mailAccounts.includes(account))
      warn(
        ['account'],
        `There is no mail account "${account}" in Settings.${suggestion(account, mailAccounts)}`,
        nearestValue(mailAccounts),
      )
  },
})
