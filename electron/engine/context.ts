import { present, Refusal } from '#shared/errors.ts'
import { readInputs } from '#shared/flow/fields.ts'
import { titleOf } from '#shared/flow/workflow.ts'
import type { Effect } from '#shared/permissions/effects.ts'
import { type ModelCall, Paused, type StepContext } from '#shared/run/context.ts'
import type { Detail, EventBody, Outcome, Task } from '#shared/run/events.ts'
import { inputOf, limitsOf, lineOf, type Source, stepOf, type Work } from '#shared/run/state.ts'
import type { UserSettings } from '#shared/settings.ts'
import type { Json, JsonObject, Value } from '#shared/value.ts'
import { readSettings } from '../workspace/settings.ts'
import { newId } from './ids.ts'
import type { Job } from './job.ts'
import { permit } from './permits.ts'

/** An executor's way to the world, which answers from the journal whatever was done before. */
export class JournalledContext implements StepContext {
  readonly #job: Job
  readonly #work: Work

  constructor(job: Job, work: Work) {
    this.#job = job
    this.#work = work
  }

  get title(): string {
    return titleOf(this.#work.node.step)
  }

  get input(): Value {
    return inputOf(this.#work)
  }

  get sources(): readonly Source[] {
    return this.#work.input ? [] : (stepOf(this.#work).sources ?? [])
  }

  get workspace(): string {
    return this.#job.host.run.start.workspace
  }

  get signal(): AbortSignal {
    return this.#job.signal
  }

  get timeout(): number | undefined {
    return this.#work.node.step.timeout
  }

  get hasCostLimit(): boolean {
    return lineOf(this.#work).some((part) => limitsOf(part)?.cost !== undefined)
  }

  settings(): UserSettings {
    return readSettings()
  }

  record<T extends Json>(name: string, work: () => Promise<T>): Promise<T> {
    return this.#record(name, async () => ({ value: await work() }))
  }

  recordModelCall<T extends Json>(name: string, work: () => Promise<ModelCall<T>>): Promise<T> {
    return this.#record(name, work)
  }

  permit(effect: Effect, describe?: () => Promise<Detail[]>): Promise<void> {
    return permit(this.#job.host, this.#work, effect, (name, request) => this.#ask(name, request), describe)
  }

  ask(name: string, request: () => Promise<Omit<Task, 'id'>>): Promise<JsonObject | null> {
    return this.#ask(this.#inThisTry(name), request)
  }

  waitUntil(ownName: string, wakeAt: number): void {
    const name = this.#inThisTry(ownName)
    if (this.#known(name) === undefined) this.#pause({ type: 'timer.set', path: this.#work.path, name, wakeAt })
  }

  call(ownName: string, workflow: string, given: JsonObject): Value {
    const name = this.#inThisTry(ownName)
    const outcome = this.#known(name) as Outcome | undefined
    if (outcome?.status === 'done') return outcome.output
    if (outcome) {
      const message = `/${workflow} ended as ${outcome.status}. ${outcome.error}`
      throw outcome.status === 'rejected' ? new Refusal(message) : new Error(message)
    }
    const { values: inputs, faults } = readInputs(
      present(this.#job.host.run.start.workflows[workflow]).inputs ?? [],
      given,
    )
    if (faults.size > 0) throw new Refusal(`/${workflow} cannot start. ${[...faults.values()].join(' ')}`)
    return this.#pause({ type: 'call.started', path: this.#work.path, name, workflow, input: this.input.text, inputs })
  }

  stream(text: string): void {
    if (!this.#job.isCancelled) this.#job.host.stream(this.#work.path, text)
  }

  /** Each try starts with no records of its own. */
  #inThisTry(name: string): string {
    return `${this.#work.attempts}:${name}`
  }

  #known(name: string): Json | undefined {
    return this.#work.records?.get(name)
  }

  #pause(event: EventBody): never {
    this.#job.emit(event)
    throw new Paused()
  }

  async #record<T extends Json>(ownName: string, work: () => Promise<{ value: T } | ModelCall<T>>): Promise<T> {
    const name = this.#inThisTry(ownName)
    const known = this.#known(name)
    if (known !== undefined) return known as T
    await this.#job.committed()
    const result = await work()
    this.#job.emit({ type: 'recorded', path: this.#work.path, name, ...result })
    await this.#job.committed()
    return result.value
  }

  async #ask(name: string, request: () => Promise<Omit<Task, 'id'>>): Promise<JsonObject | null> {
    const known = this.#known(name)
    if (known !== undefined) return known as JsonObject | null
    return this.#pause({
      type: 'task.opened',
      path: this.#work.path,
      name,
      task: { id: newId(), ...(await request()) },
    })
  }
}
