import { Refusal } from '#shared/errors.ts'
import { type Keys, keysBehind } from '#shared/run/claims.ts'
import type { EventBody } from '#shared/run/events.ts'
import { stepOf, withAncestors } from '#shared/run/queries.ts'
import { type StepRun, workflowOf } from '#shared/run/state.ts'
import {
  type Claim,
  type ClaimMode,
  type ClaimRequest,
  isPartial,
  type StateAccess,
  type StateKind,
  type StateOwner,
  type StatePart,
} from '#shared/run/workflow-state.ts'
import { FORGETS_OTHER_PARTS, isRepeated } from '#shared/steps/only-new.ts'
import { stepDefinitions } from '#shared/steps/registry.ts'
import type { Json } from '#shared/value.ts'
import { counted } from '#shared/wording.ts'
import { withFileLock } from '../../connectors/saving/lock.ts'
import { untilAborted } from '../../connectors/waiting.ts'
import type { Job } from './job.ts'
import type { Records } from './records.ts'

/** A model's answer takes long, so there are enough locks that two names seldom share one. */
const LOCK_DIGITS = 3

function ownerOf({ host }: Job, { frame }: StepRun): StateOwner {
  return { start: host.run.start, workflow: frame.name }
}

function partOf(kind: StateKind, name: string): StatePart {
  return kind === 'conversation' ? { kind, name } : { kind }
}

/** Changes the state, and commits the events that follow from that. Only a cluster needs a wait between the two. */
async function changeState<T extends Json>(
  job: Job,
  stepRun: StepRun,
  part: StatePart,
  name: string,
  work: (owner: StateOwner) => T,
  eventsOf: (value: T) => EventBody[],
): Promise<T> {
  const [{ shared }, owner] = [job.host.storage, ownerOf(job, stepRun)]
  let value: T | undefined
  if (shared) {
    await job.committed()
    value = await shared.change(owner, part, `${stepRun.path} ${name}`, job.signal, () => work(owner))
  }
  job.transact(() => {
    if (!shared) value = work(owner)
    return eventsOf(value as T)
  })
  return value as T
}

/** The check of a workflow cannot see what calls it. */
function isCalledRepeatedly({ host }: Job, stepRun: StepRun): boolean {
  const repeats = withAncestors(stepRun).some((above) => above.kind === 'step' && isRepeated(above.node))
  return repeats || host.run.start.itemOf !== undefined
}

function requestOf(job: Job, stepRun: StepRun, keys: string[], mode: ClaimRequest['mode']): ClaimRequest {
  const { start } = job.host.run
  return {
    drawing: workflowOf(start, stepRun.frame.name),
    step: stepRun.node.step.id,
    path: stepRun.path,
    keys,
    mode: { ...mode, onlyLooks: isPartial(start) },
  }
}

/** A step that is reused gives the items that it gave before, so the new run has to hold those that were let go. */
export async function claimAgain(job: Job, stepRun: StepRun, keys: Keys): Promise<void> {
  const { storage, run } = job.host
  if (!stepDefinitions[stepRun.node.step.type].claimsItems || isPartial(run.start)) return
  const request = requestOf(
    job,
    stepRun,
    keys.filter((key) => key !== null),
    { needsAll: true },
  )
  // If a crash comes before the step's event, the run finds them to be its own.
  const { taken } = await changeState(
    job,
    stepRun,
    { kind: 'items' },
    'again',
    (owner) => storage.state.claim(owner, request),
    () => [],
  )
  if (taken > 0) {
    throw new Refusal(
      `Another run has taken ${counted(taken, 'item')} of its list since, so going on would do ${taken === 1 ? 'it' : 'them'} twice. Run the workflow afresh, which takes what is left.`,
    )
  }
}

/** Each change is stored in the transaction that stores its record, so a crash leaves both or neither. */
export class JournalledState implements StateAccess {
  readonly #job: Job
  readonly #stepRun: StepRun
  readonly #records: Records

  constructor(job: Job, stepRun: StepRun, records: Records) {
    this.#job = job
    this.#stepRun = stepRun
    this.#records = records
  }

  get turn(): string {
    const { run, reuses } = this.#job.host.run.start
    return `${reuses?.first ?? reuses?.run ?? run} ${this.#stepRun.path}`
  }

  async #once<T extends Json>(
    part: StatePart,
    ownName: string,
    work: (owner: StateOwner) => T,
    traced?: (value: T) => EventBody,
  ): Promise<T> {
    const [name, { path }] = [this.#records.inThisTry(ownName), this.#records]
    const known = this.#records.known(name)
    if (known !== undefined) return known as T
    return changeState(this.#job, this.#stepRun, part, name, work, (value) => {
      const recorded = { type: 'recorded', path, name, value } as const
      return traced ? [recorded, traced(value)] : [recorded]
    })
  }

  async read(kind: StateKind, name: string): Promise<Json> {
    return this.#once(partOf(kind, name), `state:read:${kind}:${name}`, (owner) =>
      this.#job.host.storage.state.read(owner, kind, name),
    )
  }

  async update(kind: StateKind, name: string, change: (before: Json) => Json): Promise<void> {
    const { storage, run } = this.#job.host
    if (isPartial(run.start)) return
    await this.#once(partOf(kind, name), `state:update:${kind}:${name}`, (owner) => {
      storage.state.write(owner, kind, name, change(storage.state.read(owner, kind, name)))
      return true
    })
  }

  async alone<T>(kind: StateKind, name: string, work: () => Promise<T>): Promise<T> {
    const { signal, host } = this.#job
    if (host.storage.shared)
      return host.storage.shared.alone(JSON.stringify([this.#stepRun.frame.name, kind, name]), signal, work)
    const place = JSON.stringify([host.run.start.workspace, this.#stepRun.frame.name, kind, name])
    const [began, ended] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()]
    const hold = (): Promise<void> => {
      began.resolve()
      return ended.promise
    }
    withFileLock(place, () => signal.aborted, hold, 'state-locks', LOCK_DIGITS).catch(began.reject)
    try {
      // Stop does not wait for those that are before it in the queue.
      await untilAborted(began.promise, signal)
      return await work()
    } finally {
      ended.resolve()
    }
  }

  async claim(keys: string[], mode: ClaimMode): Promise<Claim> {
    if (mode.forgetsOthers && isCalledRepeatedly(this.#job, this.#stepRun)) throw new Refusal(FORGETS_OTHER_PARTS)
    const request = requestOf(this.#job, this.#stepRun, keys, mode)
    return this.#once<Claim>(
      { kind: 'items' },
      'state:claim',
      (owner) => this.#job.host.storage.state.claim(owner, request),
      ({ places, held }) => ({
        type: 'items.traced',
        path: this.#stepRun.path,
        keys: places.map((place) => keys[place] ?? null),
        ...(Object.keys(held).length > 0 && { leavesSome: true }),
      }),
    )
  }

  madeFrom(items: Json[]): void {
    const keys = stepOf(this.#stepRun) === this.#stepRun && keysBehind(items, this.#stepRun)
    if (keys) this.#job.emit({ type: 'items.traced', path: this.#stepRun.path, keys })
  }
}
