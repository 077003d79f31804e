import type { Activity, Budget, Failures, OVERVIEW_CALLS, WorkflowActivity } from '#shared/api/overview.ts'
import type { QuietRuns, RunFilter, RunLines } from '#shared/api/run-search.ts'
import type { Handlers, RunSummary } from '#shared/api.ts'
import { addDollars } from '#shared/run/usage.ts'
import { type RowFilter, searchRuns, tallyRuns, workflowsWithRuns } from '../../store/run-search.ts'
import { spendOfMonth } from '../../store/spend.ts'
import type { Store } from '../../store/store.ts'
import { workspaceBudget } from '../../workspace/settings.ts'
import type { Service } from '../service.ts'
import { settingsOrDefaults } from '../workflows/workspace-info.ts'
import type { Runs } from './runs.ts'

const MARKS_SHOWN = 10
const RUNS_OF_A_GROUP = 3
const MOST_UNFOLDED = 100
const WEEK_MS = 7 * 86_400_000

/** What the home and the table of runs show. */
export class Overview {
  readonly #store: Store
  readonly #runs: Runs

  constructor(store: Store, runs: Runs) {
    this.#store = store
    this.#runs = runs
  }

  search(workspace: string, filter: RowFilter, limit: number): RunSummary[] {
    return searchRuns(this.#store.database, workspace, filter, limit).map((row) => this.#runs.summary(row))
  }

  /** `limit` does not count quiet runs. They are not folded where someone looks for certain runs. */
  lines(workspace: string, filter: RunFilter, limit: number, unfolded: number[] = []): RunLines {
    const folds = [filter.text, filter.mark, filter.cause].every((test) => test === undefined)
    const rows = searchRuns(this.#store.database, workspace, folds ? { ...filter, quiet: 0 } : filter, limit + 1)
    const hasMore = rows.length > limit
    const quietBefore = (index: number): RunLines['lines'] => {
      const [after = 0, until] = [rows[index]?.key, rows[index - 1]?.key]
      return folds ? this.#quiet(workspace, { ...filter, quiet: 1, after, until }, unfolded.includes(after)) : []
    }
    const asked = this.#store.tasks.titles(rows.flatMap(({ id, status }) => (status === 'waiting' ? id : [])))
    const lines = rows
      .slice(0, limit)
      .flatMap((row, index) => [...quietBefore(index), { ...this.#runs.summary(row), asks: asked.get(row.id) }])
    return { lines: hasMore ? lines : [...lines, ...quietBefore(rows.length)], hasMore }
  }

  #quiet(workspace: string, filter: RowFilter & { after: number }, isUnfolded: boolean): (RunSummary | QuietRuns)[] {
    const tally = tallyRuns(this.#store.database, workspace, filter)
    if (!tally) return []
    if (tally.count === 1) return this.search(workspace, filter, 1)
    const runs = isUnfolded ? this.search(workspace, filter, MOST_UNFOLDED) : []
    return [{ ...tally, fold: filter.after, workflows: JSON.parse(tally.workflows), runs }]
  }

  workflows(workspace: string): string[] {
    return workflowsWithRuns(this.#store.database, workspace)
  }

  budget(workspace: string, spend = spendOfMonth(this.#store.database, workspace, Date.now())): Budget {
    const held = this.#store.held.all(workspace)
    return {
      dollars: spend.reduce((sum, { dollars }) => addDollars(sum, dollars), 0),
      unpriced: spend.reduce((sum, { unpriced }) => sum + unpriced, 0),
      limit: workspaceBudget(settingsOrDefaults(), workspace) ?? null,
      held: held.length,
      task: held[0]?.task ?? null,
    }
  }

  activity(workspace: string): Activity {
    const { database, activity, tasks } = this.#store
    const [spend, waiting] = [spendOfMonth(database, workspace, Date.now()), tasks.countByWorkflow(workspace)]
    const spentBy = new Map(spend.map(({ workflow, ...spent }) => [workflow, spent]))
    const workflows = this.workflows(workspace).map((name): [string, WorkflowActivity] => {
      const latest = activity.marks(workspace, name, MARKS_SHOWN)
      const [marks, last] = [latest.map(({ mark }) => mark).reverse(), latest[0]?.started ?? null]
      return [
        name,
        { marks, last, tasks: waiting.get(name) ?? 0, spent: spentBy.get(name) ?? { dollars: 0, unpriced: 0 } },
      ]
    })
    const budget = this.budget(workspace, spend)
    return {
      workflows: Object.fromEntries(workflows),
      runsThisWeek: activity.countSince(workspace, Date.now() - WEEK_MS),
      tasks: waiting.values().reduce((sum, count) => sum + count, budget.task ? 1 : 0),
      wentWrong: activity.groups(workspace).reduce((sum, { count }) => sum + count, 0),
      budget,
    }
  }

  failures(workspace: string, limit: number, only: Pick<RunFilter, 'workflow' | 'cause' | 'mark'> = {}): Failures {
    const { activity } = this.#store
    const all = activity
      .groups(workspace, only.mark)
      .filter(({ workflow, cause }) => workflow === (only.workflow ?? workflow) && cause === (only.cause ?? cause))
    const groups = all.slice(0, limit).map((group) => ({
      ...group,
      latest: activity.inGroup({ workspace, ...group }, RUNS_OF_A_GROUP).map((row) => this.#runs.summary(row)),
    }))
    return { groups, groupCount: all.length }
  }
}

export function overviewCalls({ runs, overview, groupReruns }: Service): Handlers<keyof typeof OVERVIEW_CALLS> {
  return {
    'runs.lines': ({ workspace, filter, limit, unfolded }) => overview.lines(workspace, filter, limit, unfolded),
    'runs.workflows': ({ workspace }) => overview.workflows(workspace),
    'runs.activity': ({ workspace }) => overview.activity(workspace),
    'runs.budget': ({ workspace }) => overview.budget(workspace),
    'runs.summary': ({ run }) => runs.summary(runs.row(run)),
    'failures.list': ({ workspace, limit, ...only }) => overview.failures(workspace, limit, only),
    'failures.dismiss': ({ newest, ...group }) => groupReruns.dismiss(group, newest),
    'failures.forecast': (group) => groupReruns.forecast(group),
    'failures.goOn': ({ runs }) => groupReruns.goOn(runs),
  }
}
