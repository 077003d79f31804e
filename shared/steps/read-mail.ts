import { parseDuration } from '../duration.ts'
import { hasTemplate } from '../expr/template.ts'
import { folderName, isSender, MAIL_MESSAGE, SENDERS_HELP, sendersIn } from '../mail/message.ts'
import { whole } from '../schema/schemas.ts'
import { number, templatedText, textList, toggle } from '../schema/setting.ts'
import { listOf } from '../schema/shape.ts'
import { defineStep, none } from './definition.ts'
import { accountSetting, checkAccount } from './mail-account.ts'

export const USUAL_LIMIT = 50
export const SINCE_HELP = '"since" needs a date, a time or a duration, such as 2027-01-31, 2027-01-31T09:00Z or 2 days.'

/** A day begins at the computer's midnight. */
export function momentOf(since: string, now: number): number | undefined {
  const [text, ago] = [since.trim(), parseDuration(since)]
  if (ago !== undefined) return now - ago
  if (!/^\d{4}-\d\d-\d\d/.test(text)) return undefined
  return Date.parse(text.length === 10 ? `${text}T00:00` : text) || undefined
}

export const readMail = defineStep({
  label: 'Read mail',
  description: 'Gives the mails in a folder, newest first, with their attachments as files. It marks nothing.',
  composerHint: 'Data: [{id, from, reply_to, to, subject, date, text, attachments, unread}].',
  keywords: 'imap inbox email messages gmail outlook fetch',
  group: 'Apps and services',
  icon: 'Inbox',
  idPrefix: 'mails',
  settings: {
    folder: templatedText({ label: 'Folder', placeholder: 'The inbox' }),
    unread: toggle({ label: 'Only unread mail' }),
    since: templatedText({ label: 'Since', placeholder: 'Any time', help: 'A date, a time, or a duration: 2 days.' }),
    from: {
      ...textList({ label: 'From', placeholder: 'Anyone', help: 'An address or a domain on each line.' }),
      evaluation: 'text',
    },
    limit: number({ label: 'At most', placeholder: `${USUAL_LIMIT}` }, whole(1, 10_000)),
    account: accountSetting,
  },
  summary: ({ folder = 'the inbox', unread }) => `${unread ? 'Unread' : 'All'} in ${folder}`,
  input: 'ignores',
  output: 'new',
  touches: 'world',
  effects: ({ folder }) => [{ kind: 'mailbox', target: `read:${folderName(folder)}` }],
  changes: none,
  sourceFiles: none,
  dataShape: () => listOf(MAIL_MESSAGE),
  check({ since, from, account }, context) {
    if (since && !hasTemplate(since) && momentOf(since, 0) === undefined) context.complain(['since'], SINCE_HELP)
    if (!sendersIn(from?.filter((line) => !hasTemplate(line))).every(isSender))
      context.complain(['from'], `"from" ${SENDERS_HELP}`)
    checkAccount(account, context)
  },
})
