import { Refusal } from '#shared/errors.ts'
import { readInputs } from '#shared/schema/fields.ts'
import { problemLine, type WorkerFile } from '#shared/triggers/file.ts'
import { suggestion } from '#shared/wording.ts'
import type { Engine } from '../../engine/local/engine.ts'
import type { Store } from '../../store/store.ts'
import type { WorkerRow } from '../../store/workers.ts'
import { loadWorker } from '../../workspace/worker-files.ts'
import { loadWorkflow, workflowFile, workflowNames } from '../../workspace/workflow-files.ts'
import { prepareRun } from '../runs/starting.ts'
import { review } from './approval.ts'

/** What is wrong with a worker's file, or with how it fits its workflow. */
export function workerProblems(workspace: string, { problems, workflow, inputs }: WorkerFile): string[] {
  if (problems.length > 0 || workflow === undefined) return problems.map(problemLine)
  const names = workflowNames(workspace)
  if (!names.includes(workflow)) return [`There is no workflow "${workflow}".${suggestion(workflow, names)}`]
  const loaded = loadWorkflow(workflowFile(workspace, workflow))
  return 'fault' in loaded ? [loaded.fault] : [...readInputs(loaded.workflow.inputs ?? [], inputs).faults.values()]
}

export interface TriggerEvent {
  /** In place of the file's body. */
  input?: string
  /** Of the file that landed, whose path is the input. */
  digest?: string
  isLate?: boolean
  id?: string
  /** Marks the event as dealt with, in the transaction that stores the run. False if it already was. */
  claim?(): boolean
}

/** Starts workers' runs. An event gets exactly one, however many processes see it and whenever they are killed. */
export class Launcher {
  readonly #store: Store
  readonly #engine: Engine

  constructor(store: Store, engine: Engine) {
    this.#store = store
    this.#engine = engine
  }

  /** Gives the run's id, or undefined if the worker is off by now or the event is taken. Refuses what cannot run. */
  async launch(
    row: WorkerRow,
    { input, digest, isLate = false, id, claim }: TriggerEvent,
  ): Promise<string | undefined> {
    const { database, runs, workers } = this.#store
    const { workspace, name } = row
    const file = loadWorker(workspace, name)
    const { workflow, trigger, inputs, permissions, limits, problems } = file
    if (!workflow || !trigger || problems.length > 0) throw new Refusal(problems.map(problemLine).join(' '))
    const rules = { allow: permissions, ask: [], deny: [] }
    const start = await prepareRun(
      { workspace, name: workflow, origin: 'worker', input: input ?? file.input, inputs, rules, id, forWorker: name },
      runs,
    )
    // After the files were read for the run, so that what runs is what was approved.
    if (!review(this.#store, row)) return undefined

    const worker = { name, trigger: trigger.kind, late: isLate, limits, digest }
    const isStarted = this.#engine.start({ ...start, worker }, (create) =>
      // Nobody sends a webhook again once it is accepted. A time or a file that a power cut loses is simply due again.
      database[trigger.kind === 'webhook' ? 'writeDurably' : 'write'](() => {
        if (claim && !claim()) return undefined
        workers.addRun(row.key, start.run, isLate)
        return create()
      }),
    )
    return isStarted ? start.run : undefined
  }
}
