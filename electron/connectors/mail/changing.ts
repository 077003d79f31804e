import type { ImapFlow } from 'imapflow'
import MailComposer from 'nodemailer/lib/mail-composer'
import { Refusal, StepwellError, withoutEffect } from '#shared/errors.ts'
import { folderName, type MailPlace } from '#shared/mail/message.ts'
import type { MailUpdate } from '#shared/steps/update-mail.ts'
import type { MailAccount, MailCall } from './account.ts'
import { compose, type Mail } from './composing.ts'
import { headsWithKey, type MailHead } from './heads.ts'
import { folderNames, imapFault, pathOf, tryFolder, withImap } from './imap.ts'

const BY_UID = { uid: true }
/** What its owner has thrown away stays there. */
const NOT_SEARCHED = ['\\Trash', '\\Junk', '\\All', '\\Flagged']

type Located = { folder: string; heads: [MailHead, ...MailHead[]] }

async function findIn(
  client: ImapFlow,
  folder: string,
  place: MailPlace,
  readOnly = true,
): Promise<Located | undefined> {
  const [head, ...twins] = (await tryFolder(client, folder, readOnly)) ? await headsWithKey(client, place) : []
  return head && { folder, heads: [head, ...twins] }
}

/** Leaves the mail's folder open. It may have been moved since it was read, most likely to `next`. */
export async function locate(client: ImapFlow, place: MailPlace, readOnly = true, next?: string): Promise<Located> {
  const there = await findIn(client, place.folder, place, readOnly)
  if (there) return there
  for (const folder of new Set([...(next ? [next] : []), ...(await folderNames(client, NOT_SEARCHED))])) {
    const found = await findIn(client, folder, place, readOnly)
    if (found) return found
  }
  const message = `The mail is no longer in ${place.folder}, nor in another folder. It may have been deleted.`
  throw withoutEffect(new Refusal(message))
}

/** The library gives `false` both for a refusal and for a lost connection. */
function expectDone(result: unknown, what: string): void {
  if (!result) throw new StepwellError(`The mail server did not ${what}. The folder may be read-only, or full.`)
}

/** For a server with no MOVE. The library's way would copy again after a crash, and may purge other mail. */
async function moveByCopy(client: ImapFlow, place: MailPlace, from: string, to: string): Promise<void> {
  const isCopied = await findIn(client, to, place)
  const uids = (await findIn(client, from, place, false))?.heads.map(({ uid }) => uid)
  if (!uids) return
  if (!isCopied) expectDone(await client.messageCopy(uids, pathOf(client, to), BY_UID), `copy the mail to ${to}`)
  const removal = client.capabilities.has('UIDPLUS')
    ? client.messageDelete(uids, BY_UID)
    : client.messageFlagsAdd(uids, ['\\Deleted'], BY_UID)
  expectDone(await removal, `take the mail out of ${from}`)
}

/** Doing it again changes nothing more. */
export async function updateMessage(client: ImapFlow, place: MailPlace, update: MailUpdate): Promise<void> {
  const to = update.move_to && folderName(update.move_to)
  const { folder, heads } = await locate(client, place, false, to)
  const uids = heads.map(({ uid }) => uid)
  for (const [flag, isOn] of Object.entries({ '\\Seen': update.read, '\\Flagged': update.flag })) {
    if (isOn !== undefined)
      expectDone(await client[isOn ? 'messageFlagsAdd' : 'messageFlagsRemove'](uids, [flag], BY_UID), 'mark the mail')
  }
  if (!to || to === folder) return
  if (!(await folderNames(client)).includes(to)) await client.mailboxCreate(pathOf(client, to))
  if (!client.capabilities.has('MOVE') && !client.enabled.has('IMAP4REV2')) await moveByCopy(client, place, folder, to)
  else expectDone(await client.messageMove(uids, pathOf(client, to), BY_UID), `move the mail to ${to}`)
}

export async function saveDraft(account: MailAccount, mail: Mail, call: MailCall): Promise<{ messageId: string }> {
  const draft = new MailComposer(compose(account, mail)).compile()
  // The program that sends it has to know.
  draft.keepBcc = true
  const source = await draft.build()
  return withImap(account, call, async (client) => {
    const drafts = await client
      .list()
      .then(async (all) => all.find(({ specialUse }) => specialUse === '\\Drafts') ?? client.mailboxCreate('Drafts'))
      .catch((error: unknown) => Promise.reject(withoutEffect(imapFault(account, error))))
    expectDone(await client.append(drafts.path, source, ['\\Draft', '\\Seen']), 'take the draft')
    return { messageId: draft.messageId() }
  })
}
