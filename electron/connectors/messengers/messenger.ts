import type { Feed } from '#shared/triggers/records.ts'
import type { JsonObject } from '#shared/value.ts'

export const CODE_LENGTH = 5
/** A task's code, and then 128 random bits. */
export const TOKEN = /^[a-z]{5}[\da-f]{32}$/

export interface PhoneMessage {
  title: string
  lines: string[]
  buttons?: { label: string; token: string }[]
}

/** What a person did on the phone. `reply` tells them what came of it. */
export type PhoneAct = ({ token: string } | { code: string; note: string }) & {
  /** For the receipt: the messenger, and who it was if that is known. */
  from: string
  reply(text: string, signal: AbortSignal): Promise<unknown>
}

/** A way to the person's phone and back, with outgoing connections only. */
export interface Messenger {
  /** Differs whenever messages would go somewhere else. */
  id: string
  feed: Feed
  mostButtons: number
  /** How to add a note to the task with this code. */
  noteHelp(code: string): string
  /** Gives what the messenger calls the message. */
  send(message: PhoneMessage, signal: AbortSignal): Promise<string>
  /** Takes a message's buttons away, where that can be done. */
  withdraw?(message: string, signal: AbortSignal): Promise<unknown>
  /** Undefined for what is not meant for Stepwell, or comes from a stranger. */
  actOf(body: JsonObject): PhoneAct | undefined
  /** Refuses if a button's press could not come back. */
  tryWayBack?(signal: AbortSignal): Promise<void>
}
