import { messageOf, Refusal, toFailure } from '#shared/errors.ts'
import { isFromOneOf } from '#shared/mail/message.ts'
import { findRule } from '#shared/permissions/effects.ts'
import type { UserSettings } from '#shared/settings.ts'
import type { ConfigOf } from '#shared/triggers/registry.ts'
import type { FolderWatch, OpenFolder } from '../../connectors/mail/folder-watch.ts'
import { headsOf, type MailHead, mailText } from '../../connectors/mail/heads.ts'
import { readMessage, UnreadableMail } from '../../connectors/mail/reading.ts'
import { readSettings } from '../../workspace/settings.ts'
import type { TriggerContext, TriggerEvent } from '../context.ts'
import { firstPlace, isNew, renumbered, uidsToDo } from './place.ts'
import { type MailPlaceState, mailPlaceState, past } from './state.ts'

/** For one mail, while the server does open its folder. */
const MOST_TRIES = 5

export type MailContext = TriggerContext<ConfigOf<'mail'>, MailPlaceState>
type ToDo = { place: MailPlaceState; uids: number[] }

function isOurs({ sentByStepwell, from }: MailHead, { email }: UserSettings): boolean {
  const addresses = Object.values(email).flatMap(({ from, user }) => `${from} ${user}`.toLowerCase().split(/[\s<>]/))
  // Another Stepwell's reply counts too, or the two would answer each other for ever.
  return sentByStepwell === 'reply' || (sentByStepwell === 'mail' && addresses.includes(from.toLowerCase()))
}

/** One look into a trigger's folder. */
export class MailLook {
  readonly #context: MailContext
  readonly #watch: FolderWatch
  readonly #settings = readSettings()

  constructor(context: MailContext, watch: FolderWatch) {
    this.#context = context
    this.#watch = watch
    const effect = { kind: 'mailbox', target: `read:${context.config.folder}` } as const
    const rule = findRule(this.#settings.permissions.deny, effect, true)
    if (rule) throw new Refusal(`The rule ${rule} in Settings denies reading ${context.config.folder}.`)
  }

  /** The place after all the mail that is there now. */
  end(): Promise<MailPlaceState> {
    return this.#watch.use(this.#settings, (folder) => firstPlace(folder))
  }

  #toDo(): Promise<ToDo> {
    const { state, since } = this.#context
    return this.#watch.use(this.#settings, async (folder) => {
      let place = state.value
      if (!place) place = await firstPlace(folder, Math.floor(since.value / 1000))
      else if (place.user !== folder.account.user) place = await firstPlace(folder)
      else if (place.validity !== String(folder.box.uidValidity)) place = await renumbered(folder, place)
      return { place, uids: await uidsToDo(folder, place) }
    })
  }

  #isWanted(place: MailPlaceState, head: MailHead): boolean {
    const { folder, senders, subject } = this.#context.config
    const plain = (text: string): string => text.normalize().toLowerCase()
    if (!isNew(place, head, folder) || head.flags.has('\\Draft') || isOurs(head, this.#settings)) return false
    return isFromOneOf(senders, head.from) && plain(head.subject).includes(plain(subject))
  }

  /** The mails that would start a run, in words. */
  async backlog(): Promise<string[]> {
    const { place, uids } = await this.#toDo()
    const heads = await this.#watch.use(this.#settings, ({ client }) => Array.fromAsync(headsOf(client, uids)))
    return heads.filter((head) => this.#isWanted(place, head)).map(mailText)
  }

  /** Work on one mail. `tries` counts failures, so that a mail which the server cannot give holds up no other. */
  #withMail<T>(
    { validity }: MailPlaceState,
    uid: number,
    tries: Map<string, number>,
    work: (folder: OpenFolder) => Promise<T>,
  ): Promise<T> {
    const key = `${validity} ${uid}`
    const failed = tries.get(key) ?? 0
    let hasBegun = false
    const result = this.#watch.use(this.#settings, (folder) => {
      if (String(folder.box.uidValidity) !== validity) throw new Error('it has numbered the mails anew')
      hasBegun = true
      return work(folder).catch((error: unknown) => (error instanceof UnreadableMail ? error : Promise.reject(error)))
    })
    return result.then(
      (value) => (value instanceof UnreadableMail ? Promise.reject(value) : value),
      (error: unknown) => {
        if (hasBegun) tries.set(key, failed + 1)
        if (!hasBegun || failed + 1 < MOST_TRIES) throw error
        tries.delete(key)
        throw new UnreadableMail(`A new mail could not be fetched in ${MOST_TRIES} tries. ${messageOf(error)}`)
      },
    )
  }

  /** Ends early, with false, once `mayGoOn` says no or another process has moved the place on. */
  async *events(tries: Map<string, number>, mayGoOn: () => boolean): AsyncGenerator<TriggerEvent, boolean> {
    const { config, state, addMiss, transaction } = this.#context
    const toDo = await this.#toDo()
    let { place } = toDo
    const isStored = (): boolean => JSON.stringify(state.value) === JSON.stringify(mailPlaceState.parse(place))
    if (!isStored() && !transaction(() => state.advance(place))) return false
    for (const uid of toDo.uids) {
      if (!mayGoOn()) return false
      const before = place
      const [head] = await this.#withMail(before, uid, tries, ({ client }) =>
        Array.fromAsync(headsOf(client, [uid])),
      ).catch((error: unknown) => (error instanceof UnreadableMail ? [error] : Promise.reject(error)))
      place = past(before, uid, head instanceof Error ? undefined : head)
      const claim = (): boolean => state.advance(place)
      if (head instanceof Error || (head && this.#isWanted(before, head))) {
        const event: TriggerEvent = {
          claim,
          load: async (files) => {
            try {
              if (head instanceof Error) throw head
              const { text, message } = await this.#withMail(before, uid, tries, ({ account, client, signal }) =>
                readMessage(client, head, { account: account.name, folder: config.folder, files, signal }),
              )
              return { input: text, data: message, trigger: message }
            } catch (error) {
              // Only the mail's own fault passes it over. For any other, such as the workflow's, it waits.
              if (error instanceof UnreadableMail)
                event.skip = (reason) => {
                  const isClaimed = claim()
                  if (isClaimed) addMiss({ time: Date.now(), count: 1, reason })
                  return isClaimed
                }
              throw new Refusal(messageOf(error), toFailure(error))
            }
          },
        }
        yield event
      } else transaction(claim)
      if (!isStored()) return false
    }
    return true
  }
}
