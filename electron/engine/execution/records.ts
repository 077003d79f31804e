import { TRIAL_TEXT } from '#shared/run/changes.ts'
import { type ModelCall, Paused } from '#shared/run/context.ts'
import type { EventBody, Note, Task } from '#shared/run/events.ts'
import type { RunNode, StepRun } from '#shared/run/state.ts'
import type { Json, JsonObject } from '#shared/value.ts'
import { newId } from './ids.ts'
import type { Job } from './job.ts'

/** One step's end of the journal: what it has done before, by name, and the events that add to that. */
export class Records {
  readonly #job: Job
  readonly #stepRun: StepRun
  readonly #holder: RunNode
  readonly #tool: string | undefined

  /** `holder` is the step itself or, before it has begun, its workflow. */
  constructor(job: Job, stepRun: StepRun, holder: RunNode, tool?: string) {
    this.#job = job
    this.#stepRun = stepRun
    this.#holder = holder
    this.#tool = tool
  }

  get path(): string {
    return this.#holder.path
  }

  /** The name in the journal. Each try has records of its own. */
  inThisTry(name: string): string {
    const scope = this.#holder === this.#stepRun ? this.#stepRun.attempts : this.#stepRun.node.step.id
    return this.#tool === undefined ? `${scope}:${name}` : `${scope}:${this.#tool}/${name}`
  }

  known(name: string): Json | undefined {
    return this.#holder.records?.get(name)
  }

  /** A record that says only that something has happened. */
  mark(name: string, note?: Note, value: Json = true): void {
    this.#job.emit({ type: 'recorded', path: this.path, name, value, ...(note && { note }) })
  }

  pause(event: EventBody): never {
    this.#job.emit(event)
    throw new Paused()
  }

  async keep<T extends Json>(name: string, work: () => Promise<{ value: T } | ModelCall<T>>): Promise<T> {
    const known = this.known(name)
    if (known !== undefined) return known as T
    await this.#job.committed()
    const result = await work()
    this.#job.emit({ type: 'recorded', path: this.path, name, ...result })
    await this.#job.committed()
    return result.value
  }

  async ask(name: string, request: () => Promise<Omit<Task, 'id'>>): Promise<JsonObject | null> {
    const known = this.known(name)
    if (known !== undefined) return known as JsonObject | null
    const task = { id: newId(), ...(await request()) }
    if (this.#job.host.run.start.trial) task.note = `This is a trial run. ${task.note ?? TRIAL_TEXT}`
    return this.pause({ type: 'task.opened', path: this.path, name, task })
  }
}
