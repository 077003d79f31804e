import { messageOf, Refusal, toFailure } from '#shared/errors.ts'
import { mail } from '#shared/triggers/kinds/mail.ts'
import { FolderWatch } from '../../connectors/mail/folder-watch.ts'
import { defineTrigger } from '../define.ts'
import type { MailContext, MailLook } from './events.ts'
import { mailPlaceState } from './state.ts'

/** For a server that does not tell of new mail, and for a connection that has died unnoticed. */
const LOOK_EVERY_MS = 60_000
const MOST_RUNNING = 8
/** A network that comes back within this many tries, as after sleep, is not worth a notice. */
const QUIET_FAILURES = 6
/** A refused password is tried more rarely, since a server may lock the account. */
const LONGEST_WAIT_MS = { refused: 300_000, other: 30_000 }

interface Memory {
  watch?: FolderWatch
  isClosed: boolean
  /** The watch's, when the last look that came to its end began. */
  version?: number
  lookedAt: number
  waitMs: number
  failures: number
  tries: Map<string, number>
}

async function lookWith(context: MailContext, watch: FolderWatch): Promise<MailLook> {
  const { MailLook } = await import('./events.ts')
  return new MailLook(context, watch)
}

async function lookOnce<T>(context: MailContext, work: (look: MailLook) => Promise<T>): Promise<T> {
  const watch = FolderWatch.hold(context.config.account, context.config.folder)
  try {
    return await work(await lookWith(context, watch))
  } catch (error) {
    throw new Refusal(messageOf(error), toFailure(error))
  } finally {
    watch.release()
  }
}

/** Puts the next look off, and gives what to tell the person if it is time for that. */
function noteFailure(memory: Memory, error: unknown): Refusal | undefined {
  const failure = toFailure(error)
  const longest = LONGEST_WAIT_MS[failure.code === 'mail_account_unusable' ? 'refused' : 'other']
  memory.waitMs = Math.min(1000 * 2 ** memory.failures, longest)
  memory.failures += 1
  const isLasting = error instanceof Refusal || failure.code === 'signed_out' || memory.failures > QUIET_FAILURES
  return isLasting && !memory.isClosed ? new Refusal(failure.message, failure) : undefined
}

export const mailTrigger = defineTrigger(mail, {
  state: mailPlaceState,
  stateKey: ({ account, folder }) => JSON.stringify(['mail', account, folder]),
  waiting: 'Its mail is waiting.',
  memory: (): Memory => ({ isClosed: false, lookedAt: 0, waitMs: 0, failures: 0, tries: new Map() }),
  isDue: ({ watch, version, lookedAt, waitMs, failures }) =>
    Math.abs(Date.now() - lookedAt) >= waitMs || (failures === 0 && watch?.version !== version),

  async *poll(context, memory) {
    const mayGoOn = (): boolean => !memory.isClosed && context.countRunning() < MOST_RUNNING
    if (!mayGoOn()) return
    memory.watch ??= FolderWatch.hold(context.config.account, context.config.folder)
    const { watch } = memory
    const { version } = watch
    Object.assign(memory, { version: undefined, lookedAt: Date.now() })
    try {
      const look = await lookWith(context, watch)
      if (yield* look.events(memory.tries, mayGoOn)) memory.version = version
      Object.assign(memory, { failures: 0, waitMs: LOOK_EVERY_MS })
    } catch (error) {
      const refusal = noteFailure(memory, error)
      if (refusal) throw refusal
    }
  },

  close(memory) {
    memory.isClosed = true
    memory.watch?.release()
  },

  // Mail that came while its user had it off is old mail. If Stepwell switched it off, nobody chose that.
  backlog: async (context, { until }) =>
    context.state.value && until === Number.POSITIVE_INFINITY ? lookOnce(context, (look) => look.backlog()) : [],

  async skipExisting(context, backlog) {
    if ((await backlog()).length > 0) return () => undefined
    const place = await lookOnce(context, (look) => look.end())
    return () => context.state.advance(place)
  },

  // In another folder it begins at the time of the edit.
  edited: async ({ state, since }) => {
    return () => void (state.value ?? since.advance(Date.now()))
  },
})
