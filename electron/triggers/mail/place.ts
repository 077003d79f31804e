import { INBOX, type MailKey } from '#shared/mail/message.ts'
import type { OpenFolder } from '../../connectors/mail/folder-watch.ts'
import { headsOf, searchUids, uidsReceived } from '../../connectors/mail/heads.ts'
import type { MailPlaceState } from './state.ts'

const DAY = 86_400
const LATEST = 20

function hasSeen({ seen }: MailPlaceState, { received, hash }: MailKey): boolean {
  return seen.some(([time, known]) => time === received && known === hash)
}

async function lastUid({ client, box }: OpenFolder): Promise<number> {
  return box.uidNext ? box.uidNext - 1 : ((await searchUids(client, {})).at(-1) ?? 0)
}

/** With `since`, in seconds, the mails that came from then on are still to do. Else none that is there is. */
export async function firstPlace(folder: OpenFolder, since?: number): Promise<MailPlaceState> {
  const { account, client, box } = folder
  const [uid, now] = [await lastUid(folder), Math.floor(Date.now() / 1000)]
  // The server's clock is not ours, so the line is drawn at its latest mail.
  const recent = (await uidsReceived(client, { from: now - DAY })).filter((one) => one <= uid)
  const [line] = await Array.fromAsync(headsOf(client, recent.slice(LATEST, LATEST + 1)))
  const floor = Math.min(line?.received ?? now - DAY, since ?? now)
  const uids = (await uidsReceived(client, { from: floor })).filter((one) => one <= uid)
  const heads = await Array.fromAsync(headsOf(client, uids.reverse()))
  const isDue = ({ received }: MailKey): boolean => since !== undefined && received > since
  return {
    user: account.user ?? '',
    validity: String(box.uidValidity),
    uid,
    pending: heads.filter(isDue).map((head) => head.uid),
    floor,
    seen: heads.filter((head) => !isDue(head)).map(({ received, hash }) => [received, hash]),
  }
}

/** After the server has numbered the mails anew: those still to do are told by when they came, and by their hashes. */
export async function renumbered(folder: OpenFolder, place: MailPlaceState): Promise<MailPlaceState> {
  const { client, box } = folder
  const uid = await lastUid(folder)
  const uids = (await uidsReceived(client, { from: place.floor })).filter((one) => one <= uid)
  const heads = await Array.fromAsync(headsOf(client, uids.reverse()))
  const seen = new Set(place.seen.map(([, hash]) => hash))
  const known = heads.filter(({ hash }) => seen.has(hash))
  // A move to another server may stamp every mail as just come. Then its own date has to do, which may be days early.
  const keepsTimes = box.exists > heads.length || known.some((head) => hasSeen(place, head))
  const earliest = keepsTimes ? 0 : place.floor - (known.length > 0 ? 0 : 5 * DAY)
  const pending = heads.filter(({ hash, sent = earliest }) => !seen.has(hash) && sent >= earliest).map(({ uid }) => uid)
  return { ...place, validity: String(box.uidValidity), uid, pending }
}

export async function uidsToDo(folder: OpenFolder, { uid, pending }: MailPlaceState): Promise<number[]> {
  if ((await lastUid(folder)) <= uid) return pending
  // A range that ends in * has the last mail in it, however low its number.
  const found = await searchUids(folder.client, { uid: `${uid + 1}:*` })
  return [...pending, ...found.filter((one) => one > uid)]
}

/** Old mail that is put back in the inbox is not new. Put in another folder, it is new there. */
export function isNew(place: MailPlaceState, key: MailKey, folder: string): boolean {
  return !hasSeen(place, key) && (folder !== INBOX || key.received >= place.floor)
}
