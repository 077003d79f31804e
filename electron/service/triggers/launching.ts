import { setImmediate } from 'node:timers/promises'
import { messageOf, present, Refusal } from '#shared/errors.ts'
import type { RunStart } from '#shared/run/events.ts'
import { readInputs } from '#shared/schema/fields.ts'
import { problemLine, type TriggerFile } from '#shared/triggers/file.ts'
import { inputsToGive, landedField } from '#shared/triggers/inputs.ts'
import { startsWithFile } from '#shared/triggers/registry.ts'
import { suggestion } from '#shared/wording.ts'
import { newId } from '../../engine/execution/ids.ts'
import type { Engine } from '../../engine/local/engine.ts'
import type { Store } from '../../store/store.ts'
import type { TriggerRow } from '../../store/triggers.ts'
import type { TriggerEvent } from '../../triggers/context.ts'
import { findConnection } from '../../workspace/connection-files.ts'
import { clusterOf, workspaceBudget } from '../../workspace/settings.ts'
import { loadTrigger } from '../../workspace/trigger-files.ts'
import { loadWorkflow, workflowFile, workflowNames } from '../../workspace/workflow-files.ts'
import { checkForRuns } from '../runs/starting.ts'
import { settingsOrDefaults } from '../workflows/workspace-info.ts'
import { review } from './approval.ts'
import { keepLanded, recordOf, usesLanded } from './landed-file.ts'

function connectionFault(workspace: string, name: string): string | undefined {
  try {
    return void findConnection(workspace, name)
  } catch (error) {
    return messageOf(error)
  }
}

function clusterFaults(workspace: string, { isOnCluster, limits }: TriggerFile): string[] {
  const settings = isOnCluster ? settingsOrDefaults() : undefined
  if (!settings) return []
  if (!clusterOf(settings, workspace)) return ['It is for a cluster, and none is set. Add one in Settings › Cluster.']
  if (workspaceBudget(settings, workspace) === undefined || limits.cost !== undefined) return []
  return [
    'The monthly budget is this machine’s, and cannot hold a cluster’s worker back. Give the worker a cost limit of its own.',
  ]
}

/** What is wrong with a trigger's file, or with how it fits its workflow. */
export function triggerProblems(workspace: string, file: TriggerFile): string[] {
  const { problems, workflow, inputs, source } = file
  if (problems.length > 0 || workflow === undefined) return problems.map(problemLine)
  const names = workflowNames(workspace)
  const { workflows = [], connections = [] } = source?.needs ?? {}
  const lacking = [
    ...[workflow, ...workflows].flatMap((name) =>
      names.includes(name) ? [] : `There is no workflow "${name}".${suggestion(name, names)}`,
    ),
    ...clusterFaults(workspace, file),
    ...connections.flatMap((name) => connectionFault(workspace, name) ?? []),
  ]
  if (lacking.length > 0) return lacking
  const loaded = loadWorkflow(workflowFile(workspace, workflow))
  if ('fault' in loaded) return [loaded.fault]
  return [...readInputs(inputsToGive(loaded.workflow.inputs ?? [], source?.kind), inputs).faults.values()]
}

interface Launch {
  event: TriggerEvent
  id: string
}

/** The run's id, or undefined where none was due. */
type Launched = string | undefined | Refusal

function asResult(error: unknown): Refusal {
  if (error instanceof Refusal) return error
  throw error
}

/** Starts triggers' runs. An event gets exactly one, however many processes see it and whenever they are killed. */
export class Launcher {
  readonly #store: Store
  readonly #engine: Engine
  /** By trigger, the durable events of this turn of the event loop. */
  readonly #gathered = new Map<number, { launches: Launch[]; results: Promise<Launched[]> }>()

  constructor(store: Store, engine: Engine) {
    this.#store = store
    this.#engine = engine
  }

  /** Gives the run's id, or undefined if the trigger is off by now or the event is taken. Refuses what cannot run. */
  async launch(row: TriggerRow, event: TriggerEvent, id = newId()): Promise<string | undefined> {
    const launch = { event, id }
    const launched = event.isDurable ? await this.#gather(row, launch) : (await this.#launchAll(row, [launch]))[0]
    if (launched instanceof Refusal) throw launched
    return launched
  }

  /** Requests come in floods. Those that have come by the time that the files are read share one check and one commit. */
  async #gather(row: TriggerRow, launch: Launch): Promise<Launched> {
    let batch = this.#gathered.get(row.key)
    if (!batch) {
      const launches: Launch[] = []
      const results = setImmediate().then(() => {
        this.#gathered.delete(row.key)
        return review(this.#store, row) ? this.#launchAll(row, launches) : []
      })
      batch = { launches, results }
      this.#gathered.set(row.key, batch)
    }
    const place = batch.launches.push(launch) - 1
    return (await batch.results)[place]
  }

  async #launchAll(row: TriggerRow, launches: readonly Launch[]): Promise<Launched[]> {
    const prepare = await this.#check(row)
    const starts = await Promise.all(launches.map((launch) => prepare(launch).catch(asResult)))
    // After the files were read for the runs, so that what runs is what was approved.
    if (!review(this.#store, row)) return []
    const startAll = (): Launched[] =>
      starts.map((start, place) =>
        start instanceof Refusal ? start : start && this.#start(row, start, present(launches[place]).event),
      )
    return launches.some(({ event }) => event.isDurable) ? this.#engine.startTogether(startAll) : startAll()
  }

  async #check({ workspace, name }: TriggerRow): Promise<(launch: Launch) => Promise<RunStart | undefined>> {
    const { files, runs } = this.#store
    const file = loadTrigger(workspace, name)
    const { workflow, source, permissions, limits, problems } = file
    if (!workflow || !source || problems.length > 0) throw new Refusal(problems.map(problemLine).join(' '))
    const rules = { allow: permissions, ask: [], deny: [] }
    const { fields, startOf } = await checkForRuns(
      { workspace, name: workflow, origin: 'worker', rules, forWorker: name, cluster: file.isOnCluster },
      runs,
    )
    return async ({ event, id }) => {
      const { digest, isLate = false } = event
      const { input, data, trigger, inputs: given } = { ...event, ...(await event.load?.(files.of(`run ${id}`))) }
      const landed =
        startsWithFile(source.kind) && input !== undefined ? await recordOf(workspace, input, digest) : undefined
      const filled = landed && landedField(fields)
      const inputs = { ...file.inputs, ...given, ...(filled && { [filled.name]: landed }) }
      const start = startOf({ input: input ?? file.input, inputs, id })
      if (data !== undefined) start.data = data
      if (trigger) start.trigger = trigger
      if (landed && usesLanded(start)) {
        // If it has changed already, what it holds now is an event of its own.
        if (!(await keepLanded(files, start, landed))) return undefined
        start.trigger = { file: landed }
      }
      return { ...start, worker: { name, trigger: source.kind, late: isLate, limits, digest } }
    }
  }

  #start(row: TriggerRow, start: RunStart, event: TriggerEvent): Launched {
    const { database, triggers } = this.#store
    try {
      const isStarted = this.#engine.start(start, (create) =>
        database.write(() => {
          if (!event.claim()) return undefined
          triggers.addRun(row.key, start.run, event.isLate ?? false)
          return create()
        }),
      )
      return isStarted ? start.run : undefined
    } catch (error) {
      return asResult(error)
    }
  }
}
