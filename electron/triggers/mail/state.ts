import { z } from 'zod'
import type { MailKey } from '#shared/mail/message.ts'

const MOST_SEEN = 200
/** In seconds. Mails are not always numbered in the order in which they came. */
const DISORDER = 600

/** All of a mail trigger's place. Times are the server's, in seconds. */
export const mailPlaceState = z.object({
  user: z.string(),
  /** The folder's UIDVALIDITY. The numbers below mean nothing under another. */
  validity: z.string(),
  /** All mails up to this one are dealt with, but for those `pending`. */
  uid: z.number(),
  pending: z.array(z.number()),
  /** `seen` has every mail that is dealt with and came at this time or later. */
  floor: z.number(),
  seen: z.array(z.tuple([z.number(), z.string()])),
})
export type MailPlaceState = z.output<typeof mailPlaceState>

/** The place once a mail is dealt with. Its key is left out if the server would not give it. */
export function past(place: MailPlaceState, uid: number, key?: MailKey): MailPlaceState {
  const seen = [...place.seen, ...(key ? [[key.received, key.hash] as [number, string]] : [])]
  const times = seen.map(([received]) => received).sort((a, b) => b - a)
  const pending = place.pending.filter((one) => one !== uid)
  // Nothing that is still to do may sink below the floor.
  const floor = Math.max(place.floor, Math.min(times[MOST_SEEN] ?? 0, key?.received ?? 0) - DISORDER)
  return { ...place, uid: Math.max(place.uid, uid), pending, floor, seen: seen.filter(([time]) => time >= floor) }
}
