import { setImmediate as nextTurn } from 'node:timers/promises'
import { scriptHashOf, scriptOf, valueIn } from '#shared/debug/recording.ts'
import { passesInputOn, requestOf } from '#shared/debug/requests.ts'
import { fromStored, Refusal } from '#shared/errors.ts'
import { advance, outstanding, startRun } from '#shared/run/advance.ts'
import { type EventBody, hasEnded, type RunStart } from '#shared/run/events.ts'
import { failureOfRun } from '#shared/run/failures.ts'
import { inputOf, withAncestors } from '#shared/run/queries.ts'
import { endingOnReject } from '#shared/run/rejection.ts'
import { roundsLeft } from '#shared/run/routing.ts'
import type { Order, Run, RunNode, StepRun } from '#shared/run/state.ts'
import { asksAModel, touchedBy } from '#shared/steps/traits.ts'
import { stepFailed } from '../execution/failures.ts'
import { Job, type JobHost } from '../execution/job.ts'
import { afterFault, answer } from '../execution/orders.ts'
import { ReplayContext } from './context.ts'
import { type Script, Unrecorded } from './script.ts'

const ORDERS_IN_A_TURN = 200

type Ending = { job: Job; event: EventBody }

/**
 * Runs a workflow in memory, one order at a time, with a test's recordings in place of the world.
 *
 * A recorded run that was cut short had some steps finish and others not. To come to the same point in whatever order,
 * all that can be answered is answered first, then what ends a run, and last what has no recording.
 */
class Replay implements JobHost {
  readonly run: Run
  readonly isReleasing = false
  readonly #script: Script
  readonly #jobs = new Map<RunNode, Job>()
  readonly #endings: Ending[] = []
  readonly #unrecorded: { job: Job; missing: Unrecorded }[] = []
  readonly #queue: Job[] = []

  constructor(start: RunStart, script: Script) {
    this.run = startRun({ type: 'run.started', ...start })
    this.#script = script
  }

  renames(): never[] {
    return []
  }

  get storage(): never {
    throw new Refusal('A test cannot run this step, since it does something outside the run.')
  }

  /** False if it came to a call with no recording, and went no further. */
  async play(): Promise<boolean> {
    for (const order of outstanding(this.run)) this.#add(order)
    for (let count = 1; !hasEnded(this.run.status); count += 1) {
      if (count % ORDERS_IN_A_TURN === 0) await nextTurn()
      const job = this.#queue.shift()
      if (job) await this.#carryOut(job)
      else if (!this.#release()) return false
    }
    return true
  }

  emit(event: EventBody): void {
    for (const command of advance(this.run, { ...event, at: this.run.now })) {
      if (command.type === 'cancel') this.#jobs.get(command.runNode)?.cancel()
      else if (command.type !== 'withdraw') this.#add(command)
    }
  }

  contextFor(job: Job, stepRun: StepRun): ReplayContext {
    return new ReplayContext(job, stepRun, this.#script)
  }

  transact = (): undefined => undefined
  committed = (): undefined => undefined
  commitDurably = (): undefined => undefined
  stream = (): undefined => undefined
  clearStream = (): undefined => undefined

  #add(order: Order): void {
    const job = new Job(order, this)
    this.#jobs.get(order.runNode)?.cancel()
    this.#jobs.set(order.runNode, job)
    this.#queue.push(job)
  }

  async #carryOut(job: Job): Promise<void> {
    if (job.isCancelled) return
    let event: EventBody | undefined
    try {
      event = this.#fromRecording(job.order) ?? (await answer(job))
    } catch (error) {
      const { order } = job
      if (!(error instanceof Unrecorded)) event = afterFault(job, error)
      // The question at a loop's limit decides no link, so a test need not answer it.
      else if (order.type === 'decide' && roundsLeft(order.runNode, order.link) === 0)
        event = { type: 'link.decided', path: order.runNode.path, link: order.link.index, taken: false, why: '' }
      else this.#unrecorded.push({ job, missing: error })
    }
    if (!event || job.isCancelled) return
    if (event.type === 'step.failed' || (event.type === 'step.done' && event.ends)) this.#endings.push({ job, event })
    else this.emit(event)
  }

  /** Failures that the run gets past come first, and then the one that the test expects to end it. */
  #turnOf({ job, event }: Ending): number {
    const stepRuns = Array.from(withAncestors(job.order.runNode)).filter((runNode) => runNode.kind === 'step')
    if (stepRuns.some(({ node }) => node.step.keep_going || node.outgoing.some(({ link }) => link.error))) return 0
    const { runNode } = job.order
    if (event.type !== 'step.failed' || runNode.kind !== 'step') return 1
    const { message } = failureOfRun(runNode, fromStored(event))
    return this.#script.withRecordedIds(message) === this.#script.test.expect.error ? 1 : 2
  }

  #release(): boolean {
    const ending = this.#endings.sort((a, b) => this.#turnOf(a) - this.#turnOf(b)).shift()
    if (ending) {
      if (!ending.job.isCancelled) this.emit(ending.event)
      return true
    }
    const open = this.#unrecorded.filter(({ job }) => !job.isCancelled)
    // Once an item had failed no more were started, though here some may have been.
    const late = open.find(({ job }) =>
      withAncestors(job.order.runNode).some((above) => above.kind === 'step' && above.list?.failed),
    )?.job
    if (late) this.emit(stepFailed(late.order.runNode as StepRun, 'An earlier item failed.'))
    else this.#script.findings.push(...open.map(({ missing }) => missing.finding))
    return late !== undefined
  }

  #fromRecording(order: Order): EventBody | undefined {
    const { path } = order.runNode
    if (order.type === 'approve') return { type: 'workflow.approved', path }
    if (order.type === 'retry') return { type: 'try.started', path }
    if (order.type === 'execute') return this.#executed(order.runNode)
    if (order.type !== 'begin') return undefined
    const { index, node } = order.runNode
    return index === undefined ? this.#begun(order.runNode) : node.members && this.#ending(order.runNode)
  }

  #begun(stepRun: StepRun): EventBody | undefined {
    const [script, { type, for_each }] = [this.#script, stepRun.node.step]
    // Refine and Summarize differ only in stock wording, which no prompt is compared by.
    if (asksAModel({ type }))
      script.compare(stepRun, 'The type', ['steps', script.pathOf(stepRun), 'type'], script.peek(stepRun).type, type)
    const name = scriptOf(stepRun)
    if (name !== undefined) {
      const at = ['steps', script.pathOf(stepRun), 'script']
      script.compareScript(stepRun, name, at, script.peek(stepRun).script, scriptHashOf(this.run.start, stepRun))
    }
    // A recording of nothing but an ending stands in for a whole list or group too.
    return for_each || stepRun.node.members ? this.#ending(stepRun) : undefined
  }

  #executed(stepRun: StepRun): EventBody | undefined {
    const script = this.#script
    const touches = touchedBy(stepRun.node.step)
    const { request, calls } = script.take(stepRun)
    if (touches !== 'nothing')
      script.compare(stepRun, 'The request', ['steps', script.pathOf(stepRun), 'request'], request, requestOf(stepRun))
    const failsMidway = touches === 'model' && calls !== undefined && !valueIn(script.peek(stepRun))
    const ending = failsMidway ? undefined : this.#ending(stepRun)
    if (ending || touches !== 'world') return ending
    if (request && passesInputOn(stepRun)) return { type: 'step.done', path: stepRun.path, output: inputOf(stepRun) }
    throw script.unrecorded(stepRun, 'This request', requestOf(stepRun))
  }

  #ending(stepRun: StepRun): EventBody | undefined {
    const recording = this.#script.take(stepRun)
    const output = valueIn(recording)
    if (output) return endingOnReject(stepRun, { type: 'step.done', path: stepRun.path, output })
    return recording.error === undefined ? undefined : stepFailed(stepRun, recording.error)
  }
}

export async function replayTest(start: RunStart, script: Script): Promise<{ run: Run; isWhole: boolean }> {
  const replay = new Replay(start, script)
  const isWhole = await replay.play()
  return { run: replay.run, isWhole }
}
