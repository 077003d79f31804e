import { folderName, INBOX, isSender, MAIL_MESSAGE, SENDERS_HELP, sendersIn } from '../../mail/message.ts'
import { group, plainText, textList } from '../../schema/setting.ts'
import { accountSetting } from '../../steps/mail-account.ts'
import { oneOf } from '../../wording.ts'
import { defineTriggerKind } from '../definition.ts'

const from = textList({ label: 'From', placeholder: 'Anyone', help: 'An address or a domain on each line.' })

export const mail = defineTriggerKind({
  label: 'New mail',
  description: 'Starts it for each email that arrives.',
  icon: 'mail',
  keys: {
    mail: group(
      { label: 'Mail', help: 'Each mail that comes once the worker is on starts a run. Nothing is marked as read.' },
      {
        account: accountSetting,
        folder: plainText({ label: 'Folder', placeholder: 'The inbox' }),
        from: { ...from, schema: from.schema.refine((lines) => sendersIn(lines).every(isSender), SENDERS_HELP) },
        subject: plainText({ label: 'Subject contains', placeholder: 'Anything' }),
      },
    ),
  },
  form: 'keys',
  missing: 'Choose the account.',
  awaited: 'When mail comes',
  input: 'event',
  worksOnCluster: true,
  shape: MAIL_MESSAGE,
  read: ({ mail }) =>
    mail && {
      account: mail.account,
      folder: folderName(mail.folder),
      senders: sendersIn(mail.from),
      subject: mail.subject?.trim() ?? '',
    },
  describe: ({ account, folder, senders, subject }) =>
    [
      'When mail',
      senders.length > 0 && `from ${oneOf(senders)}`,
      subject && `about “${subject}”`,
      `comes to ${folder === INBOX ? 'the inbox' : folder}`,
      account && `of ${account}`,
    ]
      .filter(Boolean)
      .join(' '),
  subject: ({ trigger }) => String(trigger?.subject || trigger?.from || '') || undefined,
})
