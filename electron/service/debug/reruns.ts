import { type Forecast, forecastOf } from '#shared/debug/forecast.ts'
import { pairVersions } from '#shared/debug/pairing.ts'
import { repeatsOf } from '#shared/debug/repeats.ts'
import { type TracedRun, traceRun } from '#shared/debug/traces.ts'
import { outermostList } from '#shared/debug/treatments.ts'
import { present, Refusal } from '#shared/errors.ts'
import type { Workflow } from '#shared/flow/file/workflow.ts'
import type { Rules } from '#shared/permissions/decide.ts'
import { hasEnded, type Origin, type RunStart, triggerOf } from '#shared/run/events.ts'
import { runsOf } from '#shared/run/groups.ts'
import { counted, suggestion } from '#shared/wording.ts'
import { idFrom } from '../../engine/execution/ids.ts'
import { refuseRedactedInput } from '../../engine/execution/redacting.ts'
import { planFor } from '../../engine/execution/stand-ins.ts'
import { expectedDigest } from '../../engine/execution/watched-file.ts'
import { otherReruns } from '../../store/rerun-family.ts'
import type { Store } from '../../store/store.ts'
import { loadTrigger } from '../../workspace/trigger-files.ts'
import { loadWorkflow, workflowFile } from '../../workspace/workflow-files.ts'
import { prepareRun } from '../runs/starting.ts'
import type { EndedRuns } from './ended-runs.ts'
import { withPins } from './pins.ts'
import { filesKnown, toRedo } from './taken-back.ts'

export interface RerunRequest {
  run: string
  origin: Origin
  /** The step to go on from, by its id then or today. Left out, it is the one that failed. */
  from?: string
  /** With `from`, the first item to run again, counting from 0. In a repeated group it is the group's item. */
  item?: number
  /** Goes no further than `from`. With `step` nothing before it runs either, even if it has changed. */
  reach?: 'step' | 'up-to'
  /** With `reach`, `from` and the groups around it run only their first item. */
  oneItem?: boolean
  withoutPins?: boolean
  /** Beside the rules of the earlier run. */
  rules?: Rules
}

/** The id that a step has today. */
export function findStep(named: string, now: Workflow, then: Workflow = now): string {
  const ids = now.nodes.map(({ id }) => id)
  if (ids.includes(named)) return named
  const [renamed] =
    pairVersions(then.nodes, now.nodes)
      .entries()
      .find(([, old]) => old === named) ?? []
  if (renamed === undefined) throw new Refusal(`The workflow has no step "${named}".${suggestion(named, ids)}`)
  return renamed
}

function refuseMissingItem({ run }: TracedRun, now: Workflow, from: string | undefined, item: number): void {
  const then = pairVersions(run.root.graph.workflow.nodes, now.nodes).get(from ?? '')
  const node = run.root.graph.byId.get(then ?? '')
  const repeated = node && outermostList(node)
  const count = repeated && runsOf(run.root, repeated)[0]?.list?.count
  if (count === undefined)
    throw new Refusal('An item can be named only with a step that ran for each of a list, or is in a group that did.')
  if (item >= count) throw new Refusal(`"${from}" had ${counted(count, 'item')}, so there is no item ${item + 1}.`)
}

function asWorker(store: Store, { run }: TracedRun): RunStart['asWorker'] {
  const worker = triggerOf(run.start)
  if (!worker) return undefined
  const [{ workspace }, { name, trigger }] = [run.start, worker]
  // Today's limits, since one may have been raised for this very rerun.
  const today = loadTrigger(workspace, name)
  // New content gets a run of its own only while the worker is on.
  const digest = store.triggers.find({ workspace, name })?.enabled ? expectedDigest(run) : undefined
  return { name, trigger, limits: today.problems.length === 0 ? today.limits : worker.limits, digest }
}

/**
 * A new run of today's file that takes what it can from an earlier one. Nothing has started yet. It `isOvertaken` once
 * another rerun has started, which the forecast knows nothing of.
 */
export async function prepareRerun(
  store: Store,
  ended: EndedRuns,
  { run, origin, from: named, item, reach, oneItem, withoutPins, rules: added }: RerunRequest,
): Promise<{ start: RunStart; forecast: Forecast; isOvertaken(): boolean }> {
  const { traced, workflow: name } = ended.read(run)
  const {
    workspace,
    file,
    input,
    inputs: given,
    rules: kept,
    facts,
    reuses,
    trial,
    worker,
    forWorker = worker?.name,
  } = traced.run.start
  if (traced.run.start.history)
    throw new Refusal('A turn of a chat has no steps to go on from. Send the message again.')
  const loaded = loadWorkflow(file ?? workflowFile(workspace, name))
  if ('fault' in loaded) throw new Refusal(`/${name} cannot run. ${loaded.fault}`)
  const fields = new Set(loaded.workflow.inputs?.map((field) => field.name))
  const inputs = Object.fromEntries(Object.entries(given).filter(([key, value]) => fields.has(key) && value !== null))
  const both = (kind: keyof Rules): string[] => [...kept[kind], ...(added?.[kind] ?? [])]
  const rules = { allow: both('allow'), ask: both('ask'), deny: both('deny') }
  const from = named && findStep(named, loaded.workflow, traced.run.root.graph.workflow)
  if (item !== undefined) refuseMissingItem(traced, loaded.workflow, from, item)

  const redoes = toRedo(store, traced.run)
  const until = reach && present(from, 'The step to run')
  const cluster = Boolean(traced.run.start.cluster)
  // Colleagues who ask for the same at the same moment get one run.
  const known = cluster && !trial && !until ? otherReruns(store.database, run).map((other) => other.id) : undefined
  const id = known && idFrom(run, JSON.stringify([from, item, loaded.workflow, known.toSorted()]))
  const start: RunStart = {
    ...withPins(
      store,
      await prepareRun(
        {
          workspace,
          name,
          file,
          origin,
          input,
          inputs,
          rules,
          forWorker,
          until,
          trial,
          cluster,
          id,
        },
        store.runs,
      ),
      until,
      oneItem,
    ),
    ...(withoutPins && { pins: undefined }),
    asWorker: asWorker(store, traced),
    data: traced.run.start.data,
    trigger: traced.run.start.trigger,
    reuses: {
      run,
      first: reuses?.first ?? reuses?.run,
      from,
      item,
      ...(reach === 'step' && { alone: true }),
      ...(redoes.length > 0 && { redoes }),
    },
  }
  if (traced.run.start.redacted) {
    refuseRedactedInput(start)
    start.redacted = true
  }
  const plan = planFor(start, () => traced)
  // What was reused may have put `run.id` or `run.date` in a path, which the later steps have to find.
  if (plan.begins.size > 0) start.facts = facts
  // Nor may they read what it went on to remember.
  if (plan.begins.size > 0) start.state = traced.run.start.state ?? {}
  // And a save must not undo what was written to a file after a reused step read it.
  if (plan.begins.size > 0 && traced.run.root.files) start.files = filesKnown(store, traced.run)
  // Whatever goes on from a trial is one too, and does nothing that could be done twice.
  const others = trial ? [] : otherReruns(store.database, run)
  const journals = others.values().map(({ key }) => traceRun(store.journals.read(key)))
  const repeats = trial ? [] : repeatsOf(plan, traced, start, journals)
  if (repeats.length > 0) start.repeats = repeats.map(({ runs: _, ...repeat }) => repeat)
  const forecastWith = (underWay: string[]): Forecast => forecastOf(plan, traced, start, { repeats, underWay })
  return {
    start,
    forecast: forecastWith(others.flatMap(({ id, status }) => (hasEnded(status) ? [] : id))),
    isOvertaken() {
      if (trial) return false
      if (toRedo(store, traced.run).length !== redoes.length) return true
      const since = otherReruns(store.database, run).filter(({ id }) => !others.some((known) => known.id === id))
      return forecastWith(since.map(({ id }) => id)).underWay.length > 0
    },
  }
}

export function overtaken(): Refusal {
  return new Refusal(
    'Nothing was run, since another rerun or an undo has moved on meanwhile. Go on again, to see what it did.',
  )
}
