import type { AnswerResult, TaskSummary } from '#shared/api.ts'
import { Refusal } from '#shared/errors.ts'
import type { Answer } from '#shared/forms/form.ts'
import type { OpenTask } from '#shared/run/receipt.ts'
import { changedWorkflow } from '../../engine/local/changes.ts'
import type { Engine } from '../../engine/local/engine.ts'
import type { Store } from '../../store/store.ts'
import { refuseIfMissing } from '../../workspace/paths.ts'
import type { WorkspaceLocator } from '../workspaces/locator.ts'
import type { Runs } from './runs.ts'

function isLate({ deadline }: TaskSummary): boolean {
  return deadline !== undefined && deadline <= Date.now()
}

export class Tasks {
  readonly #store: Store
  readonly #engine: Engine
  readonly #locator: WorkspaceLocator
  readonly #runs: Runs

  constructor(store: Store, engine: Engine, runs: Runs, locator: WorkspaceLocator) {
    this.#store = store
    this.#engine = engine
    this.#locator = locator
    this.#runs = runs
  }

  count(): number {
    return this.#store.tasks.tally().count
  }

  /** From every workspace, oldest first. */
  summaries(limit?: number): TaskSummary[] {
    return this.#store.tasks.summaries({ limit })
  }

  /** A task whose deadline has passed is left out, though no process may have been there to withdraw it. */
  inWorkspace(workspace: string): OpenTask[] {
    return this.#store.tasks.inWorkspace(workspace).filter((task) => !isLate(task))
  }

  get(id: string): OpenTask | undefined {
    return this.#store.tasks.get(id)
  }

  /** The first valid answer wins. Any other changes nothing. */
  async answer(id: string, answer: Answer, asStarted: boolean): Promise<AnswerResult> {
    const { database, tasks, journals, approvals } = this.#store
    const { checkAnswer } = await import('#shared/forms/answer.ts')
    const gone = new Refusal(`There is no open task "${id}". It may have been answered already, or its run has ended.`)
    const task = tasks.get(id)
    if (!task) throw gone

    const checked = checkAnswer(task.form, answer)
    if ('faults' in checked) return { outcome: 'refused', faults: checked.faults }
    const workspace = this.#locator.locate(task.workspace)
    const isHold = task.kind === 'changed' || task.kind === 'missing'
    if (!isHold) refuseIfMissing(workspace)
    const row = this.#runs.row(task.run)
    const changed = !isHold && changedWorkflow(this.#runs.read(task.run).run, row.workflow)
    if (changed && !asStarted) return { outcome: 'changed', message: `/${changed} has changed since this run started.` }

    database.writeDurably(() => {
      if (isLate(task)) throw new Refusal('The deadline for this answer has passed.')
      const isStopping = journals.signals(row.key).some(({ signal }) => signal.type === 'stop')
      if (isStopping || !tasks.close(id)) throw gone
      if (answer.action === task.remembers?.action) approvals.add(workspace, task.remembers.approval)
      journals.signal(row.key, { type: 'answer', task: id, values: checked.values, asStarted: Boolean(changed) })
    })
    this.#engine.claim(this.#runs.row(task.run))
    return { outcome: 'accepted', run: task.run }
  }
}
