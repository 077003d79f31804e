import { isWithoutEffect } from '#shared/errors.ts'
import { type Change, HeldBack } from '#shared/run/context.ts'
import type { Detail } from '#shared/run/events.ts'
import type { StepRun } from '#shared/run/state.ts'
import { keepsInput } from '#shared/steps/traits.ts'
import { clipped } from '#shared/wording.ts'
import { redactText } from '../../agents/redaction.ts'
import type { Job } from './job.ts'
import type { Records } from './records.ts'

const LONGEST_DETAIL = 20_000

type Described = { action: string; details: Detail[] }

/** All that one context changes in the world passes through here: onto the receipt, or in a trial no further. */
export class Changing {
  /** The latest change that it was given permission for, with what would be shown to whoever is asked. */
  permitted: { effect: string; describe: (() => Promise<Detail[]>) | undefined } | undefined
  readonly #job: Job
  readonly #stepRun: StepRun
  readonly #records: Records
  readonly #tool: { redacts: boolean } | undefined

  constructor(job: Job, stepRun: StepRun, records: Records, tool: { redacts: boolean } | undefined) {
    this.#job = job
    this.#stepRun = stepRun
    this.#records = records
    this.#tool = tool
  }

  async describe(change: Change): Promise<Described> {
    const action = typeof change === 'string' ? change : change.action
    const details = typeof change === 'string' ? ((await this.permitted?.describe?.()) ?? []) : change.details
    const kept = (text: string): string => clipped(this.#tool?.redacts ? redactText(text) : text, LONGEST_DETAIL)
    return {
      action: kept(action),
      details: details.flatMap((detail) =>
        detail.text && detail.text !== action ? { ...detail, text: kept(detail.text) } : [],
      ),
    }
  }

  /** Notes that the change is about to be made, and gives the work back, which will note how it ends. */
  begin<T>(ownName: string, described: Described, work: () => Promise<T>): () => Promise<T> {
    const place = { path: this.#records.path, name: this.#records.inThisTry(ownName) }
    this.#job.emit({ type: 'change.begun', ...place, ...described })
    return async () => {
      const result = await work().catch((error) => {
        if (isWithoutEffect(error)) this.#job.emit({ type: 'change.ended', ...place, hadEffect: false })
        throw error
      })
      this.#job.emit({ type: 'change.ended', ...place, hadEffect: true })
      return result
    }
  }

  /** For a trial. Notes what would have been done. */
  async noteHeld(ownName: string, change: Change): Promise<void> {
    const described = await this.describe(change)
    this.#job.emit({
      type: 'change.held',
      path: this.#records.path,
      name: this.#records.inThisTry(ownName),
      ...described,
    })
  }

  /** As `noteHeld`, where the executor cannot go on without the result. */
  async holdBack(ownName: string, change: Change): Promise<never> {
    await this.noteHeld(ownName, change)
    const { step, outgoing } = this.#stepRun.node
    if (!this.#tool && outgoing.length > 0 && !keepsInput(step) && (this.#stepRun.index ?? 0) === 0) {
      const message = 'A trial does not do this, so the next steps get its input in place of its result.'
      this.#records.mark(this.#records.inThisTry('held'), { kind: 'warning', message })
    }
    throw new HeldBack()
  }
}
