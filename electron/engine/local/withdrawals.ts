import { present } from '#shared/errors.ts'
import type { RunEvent, Task } from '#shared/run/events.ts'
import type { RunNode, StepRun } from '#shared/run/state.ts'
import { stepDefinitions } from '#shared/steps/registry.ts'
import { execute } from '../../steps/registry.ts'
import { JournalledContext } from '../execution/context.ts'
import { Job, type JobHost } from '../execution/job.ts'

/** The run does not wait for this, but a command that is about to end does. */
const TELLING_MS = 3000

/** A run's open questions that were asked for someone else, such as a remote agent, who waits for the answer too. */
export class RelayedQuestions {
  readonly #host: JobHost
  /** By task, each step as it would go on with no answer. It is a copy, since a step that ends drops its records. */
  readonly #unanswered = new Map<string, StepRun>()

  constructor(host: JobHost) {
    this.#host = host
    for (const runNode of host.run.waiting) this.note(runNode)
  }

  note(runNode: RunNode): void {
    if (
      runNode.kind !== 'step' ||
      runNode.wait?.task?.kind !== 'form' ||
      !stepDefinitions[runNode.node.step.type].forwardsQuestions
    )
      return
    this.#unanswered.set(runNode.wait.task.id, {
      ...runNode,
      records: new Map(runNode.records).set(runNode.wait.name, null),
    })
  }

  /** If the task closed because its step was broken off, enters the step once more, so that it can say so. */
  close(task: Task, cause: RunEvent): Promise<void> | undefined {
    const stepRun = this.#unanswered.get(task.id)
    this.#unanswered.delete(task.id)
    const goesOn = cause.type === 'task.answered' || cause.type === 'timer.fired'
    return stepRun && !goesOn ? this.#tell(stepRun) : undefined
  }

  async #tell(stepRun: StepRun): Promise<void> {
    const { run, storage } = this.#host
    const ignore = (): undefined => undefined
    // The step is over, so nothing of this is journalled, and it can ask nobody anything.
    const unheard = {
      emit: ignore,
      transact: ignore,
      committed: ignore,
      commitDurably: ignore,
      stream: ignore,
      clearStream: ignore,
    }
    const job = new Job(
      { type: 'execute', runNode: stepRun },
      { run, storage, isReleasing: false, renames: () => [], ...unheard },
    )
    const timer = setTimeout(() => job.cancel(), TELLING_MS)
    try {
      await this.#host.committed()
      await execute(stepRun.node.step.type, new JournalledContext(job, stepRun), present(stepRun.settings))
    } catch {
      // A step that gets no answer ends by failing.
    } finally {
      clearTimeout(timer)
    }
  }
}
