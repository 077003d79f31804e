import type { Value } from '../../value.ts'
import { advance, outstanding, replay } from '../advance.ts'
import { collected, lastOutputs, outputsAtEnds } from '../endings.ts'
import type { EventBody, Outcome, RunEvent } from '../events.ts'
import { inputOf, withAncestors } from '../queries.ts'
import { type Frame, NO_VALUE, type Order, type Run, type RunNode, type StepRun } from '../state.ts'
import { type Case, fatesOf, hashOf, outputFor } from './cases.ts'

export function startOf({ workflows }: Pick<Case, 'workflows'>): RunEvent {
  const rules = { allow: [], ask: [], deny: [] }
  const names = {
    run: 'run',
    workspace: '',
    workflow: 'main',
    origin: 'command',
    mode: 'auto',
    modeReason: '',
  } as const
  return { type: 'run.started', at: 0, ...names, workflows, input: 'in', inputs: {}, rules, facts: {} }
}

/** Stands in for the engine: it carries out the scheduler's orders as the fates say, in a random order. */
export class Simulation {
  readonly run: Run
  readonly journal: RunEvent[]
  readonly orders = new Map<RunNode, Order>()
  /** What each unit that began here was given. */
  readonly inputs = new Map<string, Value>()
  /** Breaches of the rules that show while it runs. */
  readonly faults: string[] = []
  /** Asked before the fates are. */
  interfere: ((order: Order) => EventBody | undefined) | undefined
  readonly #given: Case
  readonly #fates: ReturnType<typeof fatesOf>

  /** Goes on from a journal, as after a crash. */
  constructor(given: Case, journal = [startOf(given)]) {
    this.#given = given
    this.#fates = fatesOf(given)
    this.journal = [...journal]
    this.run = replay(journal)
    for (const order of outstanding(this.run)) this.orders.set(order.runNode, order)
  }

  /** Adds one event. False if nothing can happen. */
  next(waitsEnd = true): boolean {
    const choices = [...this.orders.values(), ...(waitsEnd ? this.run.waiting : [])]
    const choice = choices[hashOf(`${this.#given.order} ${this.journal.length}.`) % choices.length]
    if (!choice) return false
    if ('runNode' in choice) this.orders.delete(choice.runNode)
    this.emit(
      'runNode' in choice
        ? (this.interfere?.(choice) ?? this.#answer(choice))
        : { type: 'timer.fired', path: choice.path },
    )
    return true
  }

  finish(waitsEnd = true): this {
    while (this.next(waitsEnd)) if (this.journal.length > 50_000) throw new Error('The run does not end.')
    return this
  }

  emit(body: EventBody): void {
    const event = { ...body, at: this.journal.length } as RunEvent
    this.journal.push(event)
    for (const command of advance(this.run, event)) {
      if (command.type === 'cancel') this.orders.delete(command.runNode)
      else if (command.type !== 'withdraw') this.orders.set(command.runNode, command)
      if (command.type === 'begin' && this.#followsFailedItem(command.runNode))
        this.faults.push(`${command.runNode.path} is begun after an item has failed`)
    }
    this.#checkConcurrency()
  }

  #followsFailedItem({ parent, node }: StepRun): boolean {
    return (
      parent.kind === 'step' &&
      !node.step.keep_going &&
      Boolean(parent.list?.items.some(({ phase }) => phase === 'failed'))
    )
  }

  /** A part is at work if it has an order, or something in it has. */
  #checkConcurrency(): void {
    const atWork = new Set([...this.orders.keys()].flatMap((runNode) => [...withAncestors(runNode)]))
    for (const [parent, parts] of Map.groupBy(atWork, ({ parent }) => parent)) {
      if (!parent) continue
      const limit = parent.kind === 'frame' ? parent.graph.workflow.concurrency : (parent.node.step.concurrency ?? 4)
      if (limit && parts.length > limit) this.faults.push(`${parts.length} at once in "${parent.path}"`)
    }
  }

  #answer(order: Order): EventBody {
    const { path } = order.runNode
    switch (order.type) {
      case 'begin': {
        const { skip_if, for_each } = order.runNode.node.step
        const isStep = order.runNode.index === undefined
        this.inputs.set(path, inputOf(order.runNode))
        if (isStep && skip_if && this.#fates.skips(path)) return { type: 'step.passed', path }
        if (isStep && for_each) return { type: 'step.listed', path, count: this.#fates.items(path), items: [] }
        return { type: 'step.started', path, settings: {} }
      }
      case 'execute':
        return this.#execute(order.runNode)
      case 'retry':
        return { type: 'try.started', path }
      case 'collect':
        return { type: 'step.done', path, output: collected(order.runNode) }
      case 'decide': {
        const taken = this.#fates.holds(path, order.link.index)
        if (taken === undefined) return { type: 'step.failed', path, error: 'boom' }
        return { type: 'link.decided', path, link: order.link.index, taken, why: '' }
      }
      default: {
        if (order.runNode.group) return this.#endGroup(order.runNode, order.runNode.group)
        const { outcome, failure, parent } = order.runNode
        const ending = outcome ?? {
          status: failure ? 'failed' : 'done',
          error: failure?.message ?? null,
          output: lastOutputs(order.runNode),
        }
        return parent ? { type: 'call.ended', path, ...ending } : { type: 'run.ended', ...ending }
      }
    }
  }

  #endGroup(frame: Frame, { path, index }: StepRun): EventBody {
    const { outcome, failure } = frame
    const done = { type: 'step.done', path, output: NO_VALUE } as const
    if (outcome?.status === 'rejected') return { ...done, [index === undefined ? 'ends' : 'leftOut']: 'rejected' }
    if (outcome?.error || failure) return { type: 'step.failed', path, error: 'boom', retryAt: 0 }
    if (!outcome && outputsAtEnds(frame).length === 0) return { ...done, leftOut: 'filtered' }
    return { ...done, output: outcome?.output ?? lastOutputs(frame) }
  }

  #execute(stepRun: StepRun): EventBody {
    const { path, attempts, records } = stepRun
    const { type, retry, settings } = stepRun.node.step
    const input = inputOf(stepRun)
    if (type !== 'set' && type !== 'stop' && type !== 'workflow') return { type: 'step.done', path, output: input }
    if (this.#fates.waits(path) && !records?.has('wait')) return { type: 'timer.set', path, name: 'wait', wakeAt: 0 }
    if (type === 'workflow') {
      const name = `call:${attempts}`
      const outcome = records?.get(name) as Outcome | undefined
      if (!outcome)
        return { type: 'call.started', path, name, workflow: String(settings.workflow), input: input.text, inputs: {} }
      if (outcome.status === 'done') return { type: 'step.done', path, output: outcome.output }
    } else if (!this.#fates.fails(path, attempts)) {
      const ending = stepRun.frame.group && this.#fates.rejects(path) ? 'rejected' : 'done'
      return { type: 'step.done', path, output: outputFor(path, input), ends: type === 'stop' ? ending : undefined }
    }
    if (attempts < (retry?.attempts ?? 1)) return { type: 'try.failed', path, error: 'boom', retryAt: 0 }
    return { type: 'step.failed', path, error: 'boom' }
  }
}
