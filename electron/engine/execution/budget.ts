import type { CostEstimate } from '#shared/run/context.ts'
import { limitsOf, withAncestors } from '#shared/run/queries.ts'
import type { Run, RunNode, StepRun } from '#shared/run/state.ts'
import { addDollars, knownCost, type Usage } from '#shared/run/usage.ts'
import type { Job, JobHost } from './job.ts'

// A call's cost is known only when it is over, so the most that it is likely to cost is set aside until then. A call
// starts while what is spent and set aside is within every limit around it. So only the last to start can pass one.

/** The length of a reply that no `max_tokens` bounds: before the step has had one, and at least after that. */
const FIRST_REPLY_TOKENS = 16_384
const LATER_REPLY_TOKENS = 4096

/** The calls in a part and under it. */
type Tally = { waiting: number; calling: number; setAside: number }

interface Turn {
  line: RunNode[]
  /** Calls of one kind are alike: a step's answers, say, or its rules' verdicts. */
  kind: string
  estimate: CostEstimate
  setAside: number
}

/** Gives a run's model calls their turns under its cost limits. */
class Budget {
  readonly #host: JobHost
  readonly #tallies = new WeakMap<RunNode, Tally>()
  readonly #waiting = new Map<Turn, () => void>()
  /** By kind, the longest reply and the dearest call so far. */
  readonly #most = new Map<string, { tokens: number; dollars: number }>()

  constructor(host: JobHost) {
    this.#host = host
  }

  async take(turn: Turn, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted()
    if (this.#hasRoom(turn)) return this.#admit(turn)
    const { promise, resolve } = Promise.withResolvers<void>()
    let isAdmitted = false
    const giveUp = (): void => {
      this.#waiting.delete(turn)
      resolve()
    }
    signal.addEventListener('abort', giveUp)
    this.#waiting.set(turn, () => {
      isAdmitted = true
      this.#admit(turn)
      giveUp()
    })
    this.#count(turn, { waiting: 1 })
    await promise
    signal.removeEventListener('abort', giveUp)
    this.#count(turn, { waiting: -1 })
    if (!isAdmitted) signal.throwIfAborted()
  }

  /** Once the call is on the receipt. */
  giveBack(turn: Turn, usage: Usage | undefined): void {
    if (usage?.output) {
      const { tokens = 0, dollars = 0 } = this.#most.get(turn.kind) ?? {}
      this.#most.set(turn.kind, {
        tokens: Math.max(tokens, usage.output),
        dollars: Math.max(dollars, knownCost(usage)),
      })
    }
    this.#count(turn, { calling: -1, setAside: -turn.setAside })
    for (const [next, admit] of this.#waiting) if (this.#hasRoom(next)) admit()
  }

  #hasRoom({ line }: Turn): boolean {
    return line.every((runNode) => {
      const [limit, tally] = [limitsOf(runNode)?.cost, this.#tallies.get(runNode)]
      return limit === undefined || !tally?.calling || addDollars(knownCost(runNode.usage), tally.setAside) <= limit
    })
  }

  #admit(turn: Turn): void {
    const { prompt, perToken, maxTokens } = turn.estimate
    const most = this.#most.get(turn.kind)
    const tokens = maxTokens ?? (most ? Math.max(LATER_REPLY_TOKENS, 2 * most.tokens) : FIRST_REPLY_TOKENS)
    turn.setAside = Math.max(prompt + perToken * tokens, most?.dollars ?? 0)
    this.#count(turn, { calling: 1, setAside: turn.setAside })
  }

  /** A part's clock stops only while none of its calls is under way, so its time-out still ends one that hangs. */
  #count({ line }: Turn, { waiting = 0, calling = 0, setAside = 0 }: Partial<Tally>): void {
    for (const runNode of line) {
      const tally = this.#tallies.get(runNode) ?? { waiting: 0, calling: 0, setAside: 0 }
      this.#tallies.set(runNode, tally)
      tally.waiting += waiting
      tally.calling += calling
      tally.setAside = addDollars(tally.setAside, setAside)
      const isQueued = tally.waiting > 0 && tally.calling === 0
      if (isQueued !== runNode.isQueued && this.#host.run.timed.has(runNode))
        this.#host.emit({ type: 'model.queued', path: runNode.path, isQueued })
    }
  }
}

const budgets = new WeakMap<Run, Budget>()

/** Waits until a call may start. Gives what to call when it is over. `name` is that of the call's record. */
export async function takeTurn(
  job: Job,
  stepRun: StepRun,
  name: string,
  estimate: CostEstimate,
): Promise<(usage?: Usage) => void> {
  const budget = budgets.get(job.host.run) ?? new Budget(job.host)
  budgets.set(job.host.run, budget)
  const kind = `${stepRun.frame.name}/${stepRun.node.step.id}:${name.split(':')[0]}`
  const turn = { line: [...withAncestors(stepRun)], kind, estimate, setAside: 0 }
  await budget.take(turn, job.signal)
  return (usage) => budget.giveBack(turn, usage)
}
