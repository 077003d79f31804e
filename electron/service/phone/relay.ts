import type { TaskSummary } from '#shared/api/tasks.ts'
import { messageOf, Refusal } from '#shared/errors.ts'
import { tasksNotice } from '#shared/run/notices.ts'
import { alertTitle, nextAlert, placeAtEnd } from '#shared/triggers/bursts.ts'
import { excerpt } from '#shared/wording.ts'
import type { Messenger, PhoneAct } from '../../connectors/messengers/messenger.ts'
import { CODE_LENGTH } from '../../connectors/messengers/messenger.ts'
import type { PhonePlace } from '../../store/app-state.ts'
import type { Store } from '../../store/store.ts'
import type { Tasks } from '../runs/tasks.ts'
import { failureLog } from '../triggers/failure-log.ts'
import { asDetails, messageFor, noteFieldOf, offerOf } from './offers.ts'

const HOUR_MS = 3_600_000
/** A list may open a task for each of a thousand items. Past this many unanswered in an hour, they are only counted. */
const MOST_AT_ONCE = 10
const COUNTED_EVERY_MS = 15 * 60_000
/** Anyone may be able to post a made-up token, and must not be able to flood the phone so. */
const REFUSED_EVERY_MS = 60_000

/** The same for a made-up token as for a used one. */
const SPENT = 'That button no longer works.'

/** Carries tasks and failures to one messenger, and answers back. Only one process at a time has one. */
export class Relay {
  readonly #store: Store
  readonly #tasks: Tasks
  readonly #messenger: Messenger
  readonly #hasDetails: boolean
  readonly #signal: AbortSignal
  #place: PhonePlace

  constructor(store: Store, tasks: Tasks, messenger: Messenger, hasDetails: boolean, signal: AbortSignal) {
    this.#store = store
    this.#tasks = tasks
    this.#messenger = messenger
    this.#hasDetails = hasDetails
    this.#signal = signal
    const kept = store.appState.get('phone')
    this.#place = kept?.messenger === messenger.id ? kept : this.#begin(kept?.failures)
  }

  /** The buttons that went anywhere else stop working, and the open tasks are sent again. */
  #begin(failures = placeAtEnd(failureLog(this.#store))): PhonePlace {
    const { database, appState, phoneTasks, inbox } = this.#store
    const place = { messenger: this.#messenger.id, inbox: inbox.latest(), tasks: 0, counted: 0, refused: 0, failures }
    database.write(() => {
      phoneTasks.remove()
      appState.set('phone', place)
    })
    return place
  }

  #move(change: Partial<PhonePlace>): void {
    const place = { ...this.#place, ...change }
    if (JSON.stringify(place) !== JSON.stringify(this.#place)) this.#store.appState.set('phone', place)
    this.#place = place
  }

  /** An act that is taken again after a crash finds its task closed. */
  async takeAnswers(): Promise<void> {
    for (const { key, body } of this.#store.inbox.after(this.#messenger.feed.id, this.#place.inbox)) {
      const act = this.#messenger.actOf(body)
      const outcome = act && ('token' in act ? await this.#press(act) : this.#keepNote(act))
      this.#move({ inbox: key })
      // What was done stands, whether or not the person can be told.
      if (outcome) await act.reply(outcome, this.#signal).catch(() => undefined)
    }
  }

  async #press({ token, from }: Extract<PhoneAct, { token: string }>): Promise<string | undefined> {
    const { phoneTasks, tasks } = this.#store
    const offer = phoneTasks.find(token.slice(0, CODE_LENGTH))
    const button = offer?.buttons.find((one) => one.token === token)
    if (!offer || !button || !tasks.get(offer.task)) {
      if (Math.abs(Date.now() - this.#place.refused) < REFUSED_EVERY_MS) return undefined
      this.#move({ refused: Date.now() })
      return SPENT
    }
    try {
      const answer = { action: button.action, data: tasks.draft(offer.task) }
      const result = await this.#tasks.answer(offer.task, answer, false, `the phone (${from})`)
      if (result.outcome === 'changed') return 'Not taken: its workflow has changed since. Answer it in Stepwell.'
      if (result.outcome === 'refused') return this.#notTaken(result.faults.map(({ message }) => message).join(' '))
    } catch (error) {
      if (error instanceof Refusal) return this.#notTaken(messageOf(error))
      throw error
    }
    this.#offerNext()
    return `Answered: ${button.label}`
  }

  #notTaken(reason: string): string {
    const advice = 'Add a note if it needs one, or answer it in Stepwell.'
    return `Not taken. ${this.#hasDetails ? excerpt(asDetails(reason), 170) : advice}`
  }

  #keepNote({ code, note }: Extract<PhoneAct, { note: string }>): string | undefined {
    const { phoneTasks, tasks } = this.#store
    const task = tasks.get(phoneTasks.find(code)?.task ?? '')
    if (!task) return undefined
    const field = noteFieldOf(task)
    if (field === undefined) return 'That task takes no note.'
    tasks.keepDraft(task.id, { ...tasks.draft(task.id), [field]: note.trim() })
    return 'The note is kept. Now press a button.'
  }

  /** Whoever tries a workflow is at the desk, and a trial's task must not pass for a real one. */
  #unoffered(range: { after?: number; limit?: number }): TaskSummary[] {
    const { phoneTasks, tasks } = this.#store
    return tasks.summaries({ ...range, withTrials: false }).filter(({ id }) => !phoneTasks.has(id))
  }

  #offer(id: string): void {
    const task = this.#tasks.get(id)
    if (task) this.#store.phoneTasks.add(offerOf(task, this.#messenger))
  }

  /** Each answer brings one of those that were only counted. */
  #offerNext(): void {
    const [next] = this.#unoffered({ limit: this.#store.phoneTasks.countOpenSince(0) + 1 })
    if (next) this.#offer(next.id)
  }

  /** Its tokens are stored before a task is sent, so one that is sent again after a crash has the same. */
  async sendTasks(): Promise<void> {
    const { phoneTasks, tasks } = this.#store
    const latest = phoneTasks.latestKey()
    const room = Math.max(MOST_AT_ONCE - phoneTasks.countOpenSince(Date.now() - HOUR_MS), 0)
    const mayCount = Math.abs(Date.now() - this.#place.counted) >= COUNTED_EVERY_MS
    const isDue = latest > this.#place.tasks && (room > 0 || mayCount)
    const fresh = isDue ? this.#unoffered({ after: this.#place.tasks }) : []
    for (const { id } of fresh.slice(0, room)) this.#offer(id)

    for (const offer of phoneTasks.unsent()) {
      const task = tasks.get(offer.task)
      const message = task && messageFor(task, offer, this.#messenger, this.#hasDetails)
      if (message) phoneTasks.noteSent(offer.task, await this.#messenger.send(message, this.#signal))
    }

    const rest = fresh.slice(room)
    if (!isDue || (rest.length > 0 && !mayCount)) return
    if (rest.length > 0) {
      const lines = [tasksNotice(rest.length, rest), 'Each one that you answer here brings the next.']
      await this.#messenger.send({ title: 'Stepwell has more for you', lines }, this.#signal)
    }
    this.#move({ tasks: latest, ...(rest.length > 0 && { counted: Date.now() }) })
  }

  async withdrawClosed(): Promise<void> {
    for (const { task, message, buttons } of this.#store.phoneTasks.closed()) {
      this.#store.phoneTasks.remove(task)
      // The buttons are dead already, and the person may have deleted the message.
      if (message && buttons.length > 0) await this.#messenger.withdraw?.(message, this.#signal).catch(() => undefined)
    }
  }

  async sendFailures(): Promise<void> {
    const log = failureLog(this.#store)
    for (;;) {
      const { alert, place } = nextAlert(this.#place.failures, log, ({ wasWatched }) => !wasWatched)
      if (alert) {
        const lines = [alert.subject, this.#hasDetails ? asDetails(alert.error) : ''].filter(Boolean)
        await this.#messenger.send({ title: alertTitle(alert), lines }, this.#signal)
      }
      this.#move({ failures: place })
      if (!alert) return
    }
  }
}
