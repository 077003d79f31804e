import { hash } from 'node:crypto'
import { contentOf } from '#shared/content.ts'
import { Refusal } from '#shared/errors.ts'
import { folderName, isSender, type MailPlace, placeOfMail, SENDERS_HELP, sendersIn } from '#shared/mail/message.ts'
import type { StepContext } from '#shared/run/context.ts'
import type { Detail } from '#shared/run/events.ts'
import { momentOf, SINCE_HELP, USUAL_LIMIT } from '#shared/steps/read-mail.ts'
import { updateEffects, updateText } from '#shared/steps/update-mail.ts'
import { isObject, type Json, toValue } from '#shared/value.ts'
import { described } from '#shared/wording.ts'
import { type MailAccount, mailAccount } from '../connectors/mail/account.ts'
import type { Executor } from './executor.ts'
import { withSignIn } from './signing-in.ts'

/** An "always" holds for the one account that it was given for. */
export function permitMailbox(
  context: StepContext,
  { name, user }: MailAccount,
  target: string,
  details: Detail[] = [],
): Promise<void> {
  return context.permit({ kind: 'mailbox', target, version: hash('sha256', `${name} ${user}`) }, async () => [
    { label: 'The account', text: `${name} (${user})` },
    ...details,
  ])
}

export const readMail: Executor<'read_mail'> = async (context, { from, since, unread, limit, ...settings }) => {
  const { signal, files } = context
  const [folder, senders] = [folderName(settings.folder), sendersIn(from)]
  const moment = since?.trim() ? momentOf(since, Date.now()) : 0
  if (moment === undefined) throw new Refusal(`${SINCE_HELP} It is "${since}".`)
  // A template that gave nothing must not come to mean anyone.
  const isEmptied = senders.length === 0 && [context.rawSettings.from ?? []].flat().join('').trim() !== ''
  if (isEmptied || !senders.every(isSender)) throw new Refusal(`"from" ${SENDERS_HELP} It is "${senders.join(' ')}".`)
  const { value: account, mask } = await mailAccount(context.settings(), settings.account)
  await permitMailbox(context, account, `read:${folder}`)

  const { withImap } = await import('../connectors/mail/imap.ts')
  const { readMessages } = await import('../connectors/mail/reading.ts')
  const query = { unread, since: moment, senders, limit: limit ?? USUAL_LIMIT }
  const { messages, unreadable, hasMore } = await withSignIn(context, () =>
    context.record('read', () =>
      withImap(account, { mask, signal }, (client) =>
        readMessages(client, query, { account: account.name, folder, files, signal }),
      ),
    ),
  )
  for (const [index, fault] of unreadable.entries())
    context.note(`left:${index}`, 'warning', `${fault} It is left out.`)
  if (hasMore && limit === undefined)
    context.note('more', 'warning', `These are only the newest ${USUAL_LIMIT} mails. Set "limit" for more.`)
  return toValue(messages)
}

function placeIn(mail: Json): MailPlace {
  const place = placeOfMail(mail)
  if (place) return place
  const cure = Array.isArray(mail) ? 'Repeat the step for each.' : 'Set "message" to one from Read mail, or its id.'
  throw new Refusal(`The step needs one mail, and got ${described(mail)}. ${cure}`)
}

export const updateMail: Executor<'update_mail'> = async (
  context,
  { message = contentOf(context.input), ...given },
) => {
  const update = { ...given, move_to: given.move_to?.trim() }
  const [place, effects] = [placeIn(message), updateEffects(update)]
  if (effects.length === 0) return context.input
  const { value: account, mask } = await mailAccount(context.settings(), place.account)
  const text = isObject(message)
    ? `“${message.subject}” from ${message.from}`
    : `The one that came to ${place.folder} at ${new Date(place.received * 1000).toISOString()}`
  const details = [{ label: 'The mail', text }]
  for (const { target } of effects) await permitMailbox(context, account, target, details)

  const { withImap } = await import('../connectors/mail/imap.ts')
  const { updateMessage } = await import('../connectors/mail/changing.ts')
  // It is safe to repeat, so after a crash nobody has to be asked.
  const change = async (): Promise<null> => {
    await context.change('update', { action: updateText(update), details }, () =>
      withImap(account, { mask, signal: context.signal }, (client) => updateMessage(client, place, update)),
    )
    return null
  }
  await (context.isTrial ? change() : withSignIn(context, () => context.record('update', change)))
  return context.input
}

/** The Message-IDs of the thread that a reply to this goes on with. It is a mail, its id, or a Message-ID. */
export async function threadOf(context: StepContext, mail: Json): Promise<string[]> {
  const idsIn = (...values: (Json | undefined)[]): string[] =>
    values.flat().flatMap((value) => (typeof value === 'string' && /^<[^\s<>]+>$/.exec(value.trim())) || [])
  const place = placeOfMail(mail)
  // A mail with no Message-ID has no thread.
  if (place && isObject(mail) && 'message_id' in mail) return idsIn(mail.references, mail.message_id)
  if (!place) {
    const ids = Array.isArray(mail) ? [] : idsIn(isObject(mail) ? mail.id : mail)
    if (ids.length > 0) return ids
    throw new Refusal(`"in_reply_to" needs one mail, its id or a Message-ID, and got ${described(mail)}.`)
  }
  const { value: account, mask } = await mailAccount(context.settings(), place.account)
  const { withImap } = await import('../connectors/mail/imap.ts')
  const { locate } = await import('../connectors/mail/changing.ts')
  return withSignIn(context, () =>
    context.record('thread', async () => {
      const { heads } = await withImap(account, { mask, signal: context.signal }, (client) => locate(client, place))
      return idsIn(heads[0].references, heads[0].messageId)
    }),
  )
}
