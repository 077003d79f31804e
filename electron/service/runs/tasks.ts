import { setImmediate } from 'node:timers/promises'
import type { AnswerResult, ShownTask, TaskBrief, TaskSummary, UnansweredTask } from '#shared/api.ts'
import { type SignInName, withSignInsOnce } from '#shared/connections/sign-in.ts'
import { messageOf, Refusal } from '#shared/errors.ts'
import type { Answer } from '#shared/forms/form.ts'
import type { OpenTask } from '#shared/run/receipt.ts'
import type { JsonObject } from '#shared/value.ts'
import { changedWorkflow } from '../../engine/local/changes.ts'
import type { Engine } from '../../engine/local/engine.ts'
import type { Store } from '../../store/store.ts'
import { refuseIfMissing } from '../../workspace/paths.ts'
import type { Clusters } from '../cluster/clusters.ts'
import type { WorkspaceLocator } from '../workspaces/locator.ts'
import { answerHeld, changedSinceHeld } from './held-runs.ts'
import type { Runs } from './runs.ts'
import { previewTask } from './value-previews.ts'

function isLate({ deadline }: TaskSummary): boolean {
  return deadline !== undefined && deadline <= Date.now()
}

export class Tasks {
  readonly #store: Store
  readonly #engine: Engine
  readonly #locator: WorkspaceLocator
  readonly #runs: Runs
  readonly #clusters: Clusters

  constructor(store: Store, engine: Engine, runs: Runs, locator: WorkspaceLocator, clusters: Clusters) {
    this.#clusters = clusters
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
    const open = this.#store.tasks.inWorkspace(workspace).filter((task) => !isLate(task))
    return withSignInsOnce(open, ({ signIn }) => signIn)
  }

  get(id: string): OpenTask | undefined {
    return this.#store.tasks.get(id)
  }

  /** For the window. */
  shown(id: string): ShownTask | null {
    const task = previewTask(this.get(id))
    return task && { ...task, draft: this.#store.tasks.draft(id) }
  }

  keepDraft(id: string, draft: JsonObject): void {
    this.#store.tasks.keepDraft(id, draft)
  }

  /** Those that are no longer open are left out. */
  async briefs(ids: string[]): Promise<TaskBrief[]> {
    const { briefOf } = await import('./task-briefs.ts')
    return ids.flatMap((id) => this.get(id) ?? []).map((task) => briefOf(task, this.#store.tasks.draft(task.id)))
  }

  /** Each is judged by itself, with its own draft. Gives those that are still open, with the reason. */
  async answerEach(ids: string[], action: string, asStarted: boolean): Promise<UnansweredTask[]> {
    const left: UnansweredTask[] = []
    for (const id of ids) {
      try {
        const result = await this.answer(id, { action, data: this.#store.tasks.draft(id) }, asStarted)
        if (result.outcome === 'changed') left.push({ id, reason: result.message, hasChanged: true })
        if (result.outcome === 'refused')
          left.push({ id, reason: result.faults.map(({ message }) => message).join(' '), hasChanged: false })
      } catch (error) {
        left.push({ id, reason: messageOf(error), hasChanged: false })
      }
      // A long list must not hold up the window and the other runs.
      await setImmediate()
    }
    return left.filter(({ id }) => this.get(id))
  }

  /**
   * Once an approval is remembered, the tasks that ask for it would not have been asked. One whose workflow has changed
   * stays, since it needs a choice about that too. Gives their runs.
   */
  #settleAlike(workspace: string, { approval }: NonNullable<OpenTask['remembers']>): string[] {
    const { tasks, journals } = this.#store
    const byRun = Map.groupBy(tasks.askingFor(workspace, approval), ({ run }) => run)
    return Array.from(byRun).flatMap(([run, alike]) => {
      const row = this.#runs.row(run)
      if (this.#clusters.standing(run) || changedWorkflow(this.#store, this.#runs.read(run).run, row.workflow))
        return []
      for (const { id, remembers } of alike) {
        if (remembers && tasks.close(id))
          journals.signal(row.key, { type: 'answer', task: id, values: { action: remembers.action }, asStarted: false })
      }
      return run
    })
  }

  /** A run whose workflow has changed meanwhile is then held, and asks about that. Gives the runs. */
  #answerSignIn(signIn: SignInName & { workspace?: string }, action: string): string[] {
    const { tasks, journals } = this.#store
    const waiting = tasks.waitingFor(signIn).filter(({ id }) => tasks.close(id))
    for (const { id, key } of waiting)
      journals.signal(key, { type: 'answer', task: id, values: { action }, asStarted: false })
    return [...new Set(waiting.map(({ run }) => run))]
  }

  /** Lets the runs that wait for a sign-in go on, and gives them. */
  signedIn(signIn: SignInName & { workspace?: string }): string[] {
    const runs = this.#store.database.writeDurably(() => this.#answerSignIn(signIn, 'retry'))
    for (const run of runs) this.#engine.claim(this.#runs.row(run))
    return runs
  }

  /** One answer is for all the runs that the budget holds, unless it is for just this one. */
  #answerForHeld({ id, run }: OpenTask, workspace: string, action: string, asStarted: boolean): AnswerResult {
    const held = this.#store.held.all(workspace).filter(({ task }) => action !== 'one' || task === id)
    // A workflow's oldest run has seen the most edits.
    const oldest = Array.from(Map.groupBy(held, ({ workflow }) => workflow).values()).flatMap((runs) =>
      runs.slice(0, 1),
    )
    const changed = action !== 'reject' && oldest.map((one) => changedSinceHeld(this.#store, one)).find(Boolean)
    if (changed && !asStarted) return { outcome: 'changed', message: `/${changed} has changed since its runs started.` }
    this.#store.database.writeDurably(() => answerHeld(this.#store, held, action, Boolean(changed)))
    this.#engine.claim(this.#runs.row(run))
    const settled = held.flatMap((other) => (other.id === run ? [] : other.id))
    return { outcome: 'accepted', run, ...(settled.length > 0 && { settled }) }
  }

  /** The first valid answer wins. Any other changes nothing. `from` is for the receipt, where it was not given here. */
  async answer(id: string, answer: Answer, asStarted: boolean, from?: string): Promise<AnswerResult> {
    const { database, tasks, journals, approvals } = this.#store
    const { checkAnswer } = await import('#shared/forms/answer.ts')
    const gone = new Refusal(`There is no open task "${id}". It may have been answered already, or its run has ended.`)
    const task = tasks.get(id)
    if (!task) throw gone

    const checked = checkAnswer(task.form, answer)
    if ('faults' in checked) return { outcome: 'refused', faults: checked.faults }
    if (this.#clusters.standing(task.run)) {
      // Whether the workflow has changed is for the runner to see.
      const signal = { type: 'answer', task: id, values: checked.values, asStarted, from } as const
      if (!(await this.#clusters.answer(this.#runs.row(task.run), signal))) throw gone
      return { outcome: 'accepted', run: task.run }
    }
    const workspace = this.#locator.locate(task.workspace)
    if (task.kind === 'budget') return this.#answerForHeld(task, workspace, answer.action, asStarted)
    const isHold = task.kind === 'changed' || task.kind === 'missing'
    if (!isHold) refuseIfMissing(workspace)
    const row = this.#runs.row(task.run)
    const changed = !isHold && changedWorkflow(this.#store, this.#runs.read(task.run).run, row.workflow)
    if (changed && !asStarted) return { outcome: 'changed', message: `/${changed} has changed since this run started.` }

    const others = database.writeDurably(() => {
      if (isLate(task)) throw new Refusal('The deadline for this answer has passed.')
      const isStopping = journals.signals(row.key).some(({ signal }) => signal.type === 'stop')
      if (isStopping || !tasks.close(id)) throw gone
      journals.signal(row.key, { type: 'answer', task: id, values: checked.values, asStarted: Boolean(changed), from })
      if (task.signIn) return this.#answerSignIn({ ...task.signIn, workspace }, answer.action)
      if (answer.action !== task.remembers?.action) return []
      approvals.add(workspace, task.remembers.approval)
      return this.#settleAlike(workspace, task.remembers)
    })
    this.#engine.claim(this.#runs.row(task.run))
    // The app takes up every run that has an answer. A command goes on with these itself.
    const settled = others.filter((run) => run !== task.run)
    return { outcome: 'accepted', run: task.run, ...(settled.length > 0 && { settled }) }
  }
}
