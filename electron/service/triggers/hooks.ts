import fs from 'node:fs'
import path from 'node:path'
import { Refusal } from '#shared/errors.ts'
import { UNKNOWN_TYPE, UNREAD } from '#shared/files/record.ts'
import { megabytes } from '#shared/limits.ts'
import { shapeOfSample } from '#shared/schema/sample.ts'
import { readTriggerFile, triggerPath } from '#shared/triggers/file.ts'
import type { Delivery } from '#shared/triggers/hook.ts'
import { grouped } from '#shared/wording.ts'
import { idFrom } from '../../engine/execution/ids.ts'
import type { Engine } from '../../engine/local/engine.ts'
import { withDelivery } from '../../store/deliveries.ts'
import type { RunRow } from '../../store/runs.ts'
import type { Store } from '../../store/store.ts'
import type { TriggerId } from '../../store/triggers.ts'
import { loadTrigger } from '../../workspace/trigger-files.ts'
import { logError } from '../app/log.ts'
import { triggerSecret } from './context.ts'
import { type Arrival, type Hook, type Intake, TriggerRefusal } from './intake.ts'
import type { Launcher } from './launching.ts'
import { awaitAnswer } from './replies.ts'
import type { TriggerScheduler } from './scheduler.ts'

/** For one trigger, the runs that its requests have under way here. Runs that wait take no memory, and do not count. */
export const BACKLOG = { runs: 1000, bytes: 100 * 1024 * 1024 }

const LISTENS_FOR_MS = 3 * 60_000
const NOTES_EVERY_MS = 250

/** A run's id is made from its sender's key. The first is for where the workspace is now. */
export function idsForKey(
  { workspaces, triggers }: Store,
  { workspace, name }: TriggerId,
  key: string | undefined,
): string[] {
  // Each runner has the workspace at a path of its own.
  if (key !== undefined && triggers.queue) return [idFrom(triggers.queue, name, key)]
  return key === undefined ? [] : [workspace, ...workspaces.former(workspace)].map((place) => idFrom(place, name, key))
}

/** The run that one of those ids has. With an `input`, it has to have had the same. */
export function earlierRun({ runs }: Store, ids: readonly string[], input: string | undefined): RunRow | undefined {
  const run = ids.map((id) => runs.find(id)).find(Boolean)
  if (run && input !== undefined && runs.head(run).input !== input)
    throw new TriggerRefusal('reused-key', 'This Idempotency-Key came before with another body.')
  return run
}

const keyOf = ({ workspace, name }: TriggerId): string => `${name}/${workspace}`

/** Starts this machine's runs for the hooks port, and keeps the list of what came. */
export class Hooks {
  readonly #store: Store
  readonly #engine: Engine
  readonly #launcher: Launcher
  readonly #scheduler: TriggerScheduler
  readonly #backlogs = new Map<string, { runs: number; bytes: number }>()
  /** Anyone can cause a refusal, so they are not stored one by one. */
  readonly #unstored = new Map<string, { trigger: TriggerId; deliveries: Delivery[] }>()
  readonly #lastFaults = new Map<string, string>()
  #storing: NodeJS.Timeout | undefined

  constructor(store: Store, engine: Engine, launcher: Launcher, scheduler: TriggerScheduler) {
    this.#store = store
    this.#engine = engine
    this.#launcher = launcher
    this.#scheduler = scheduler
  }

  /** With `ofAll`, for the triggers of other workspaces too. */
  intake(workspace: () => string, ofAll = false): Intake {
    return {
      find: (name) => this.#find(name, workspace(), ofAll),
      secretOf: (hook) => this.#telling(hook, triggerSecret(hook.workspace, hook.secret)),
      deliver: (hook, arrival) => this.#telling(hook, this.#deliver(hook, arrival)),
      answerOf: (...asked) => awaitAnswer(this.#store, this.#engine, ...asked),
      note: (hook, delivery) => this.#note(hook, { ...delivery, time: Date.now(), count: 1 }),
    }
  }

  /** Takes the next request as the sample of `trigger`. `text` is the file as it is being written, or null to stop. */
  listen({ workspace, name }: TriggerId, text: string | null): void {
    this.#store.deliveries.listen(
      name,
      text === null ? undefined : { workspace, text, until: Date.now() + LISTENS_FOR_MS },
    )
  }

  recent(trigger: TriggerId): { deliveries: Delivery[]; heard: number | null } {
    const { deliveries } = this.#store
    this.storeNotes()
    return {
      deliveries: deliveries.recent(trigger),
      heard: deliveries.heard(trigger)?.time ?? null,
    }
  }

  storeNotes(): void {
    clearTimeout(this.#storing)
    this.#storing = undefined
    try {
      for (const { trigger, deliveries } of this.#unstored.values()) this.#store.deliveries.add(trigger, deliveries)
    } catch (error) {
      logError('Listing a webhook’s deliveries', error)
    }
    this.#unstored.clear()
  }

  #note(trigger: TriggerId, delivery: Delivery): void {
    const earlier = this.#unstored.get(keyOf(trigger))?.deliveries ?? []
    this.#unstored.set(keyOf(trigger), { trigger, deliveries: withDelivery(earlier, delivery) })
    this.#storing ??= setTimeout(() => this.storeNotes(), NOTES_EVERY_MS).unref()
  }

  #find(name: string, own: string, ofAll: boolean): Hook[] {
    if (/^\.|[/\\\0]/.test(name)) return []
    const { triggers, deliveries } = this.#store
    const rows = triggers.all(ofAll ? undefined : own).filter((row) => row.name === name)
    const listening = deliveries.listening(name)
    const hooks = Array.from(new Set([own, ...rows.map(({ workspace }) => workspace)])).flatMap((workspace): Hook[] => {
      const isOn = rows.some((row) => row.workspace === workspace && row.enabled)
      const isListening = listening?.workspace === workspace
      // Whatever is loaded is remembered, so a stranger's made-up names are not.
      const saved = fs.existsSync(path.join(workspace, triggerPath(name))) ? loadTrigger(workspace, name) : undefined
      // One that is on starts runs, so only what was saved may let a request in.
      const file = isListening && !isOn ? readTriggerFile(listening.text) : saved
      const access = file?.source?.hook
      return access ? [{ workspace, name, ...access, isOn, isListening }] : []
    })
    return hooks.sort((a, b) => Number(b.isOn) - Number(a.isOn))
  }

  /** The sender learns nothing of why, so the person is told, once. */
  async #telling<T>(hook: Hook, work: Promise<T>): Promise<T> {
    try {
      return await work
    } catch (error) {
      const isTold = error instanceof TriggerRefusal ? error.reason === 'busy' : error instanceof Refusal
      if (hook.isOn && isTold && error instanceof Error && this.#lastFaults.get(keyOf(hook)) !== error.message) {
        this.#scheduler.tellUnstarted(hook, error.message)
        this.#lastFaults.set(keyOf(hook), error.message)
      }
      throw error
    }
  }

  async #hear(hook: Hook, { load }: Arrival): Promise<void> {
    const { trigger = {} } = await load({
      write: async ({ name, type }) => ({ $file: UNREAD, name, type: type || UNKNOWN_TYPE, size: 0 }),
    })
    this.#store.deliveries.hear(hook, shapeOfSample(trigger))
  }

  /** Gives what takes the run out of the backlog again. */
  #admit(hook: Hook, size: number): () => void {
    const backlog = this.#backlogs.get(keyOf(hook)) ?? { runs: 0, bytes: 0 }
    this.#backlogs.set(keyOf(hook), backlog)
    if (backlog.runs >= BACKLOG.runs || backlog.bytes + size > BACKLOG.bytes) {
      const most = `${grouped(BACKLOG.runs)} runs or ${megabytes(BACKLOG.bytes)} of requests`
      throw new TriggerRefusal('busy', `It has ${most} under way, so the sender was told to try again later.`)
    }
    backlog.runs += 1
    backlog.bytes += size
    return () => {
      backlog.runs -= 1
      backlog.bytes -= size
    }
  }

  async #deliver(hook: Hook, arrival: Arrival): Promise<{ run: string; isRepeat: boolean }> {
    const { key, input, size, load } = arrival
    if (hook.isListening) await this.#hear(hook, arrival)
    const ids = idsForKey(this.#store, hook, key)
    const earlier = (): string | undefined => earlierRun(this.#store, ids, input)?.id
    const known = earlier()
    if (known) return { run: known, isRepeat: true }

    const row = hook.isOn ? this.#store.triggers.find(hook) : undefined
    const release = this.#admit(hook, size)
    let run: string | undefined
    try {
      // A repeat may have come while this one was being prepared.
      run = row && (await this.#launcher.launch(row, { load, isDurable: true, claim: () => !earlier() }, ids[0]))
    } finally {
      const driver = run === undefined ? undefined : this.#engine.driverOf(run)
      if (driver) void driver.over.then(release)
      else release()
    }
    if (run) {
      // Once it has caught up, the same fault is news again.
      if (this.#backlogs.get(keyOf(hook))?.runs === 1) this.#lastFaults.delete(keyOf(hook))
      return { run, isRepeat: false }
    }
    const repeated = earlier()
    if (repeated) return { run: repeated, isRepeat: true }
    throw new TriggerRefusal(
      'off',
      hook.isListening ? 'It was taken as the sample. No run started, since the worker is off.' : 'The worker is off.',
    )
  }
}
