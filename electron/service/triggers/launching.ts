import { messageOf, Refusal } from '#shared/errors.ts'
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
import { loadTrigger } from '../../workspace/trigger-files.ts'
import { loadWorkflow, workflowFile, workflowNames } from '../../workspace/workflow-files.ts'
import { prepareRun } from '../runs/starting.ts'
import { review } from './approval.ts'
import { keepLanded, recordOf, usesLanded } from './landed-file.ts'

function connectionFault(workspace: string, name: string): string | undefined {
  try {
    return void findConnection(workspace, name)
  } catch (error) {
    return messageOf(error)
  }
}

/** What is wrong with a trigger's file, or with how it fits its workflow. */
export function triggerProblems(workspace: string, { problems, workflow, inputs, source }: TriggerFile): string[] {
  if (problems.length > 0 || workflow === undefined) return problems.map(problemLine)
  const names = workflowNames(workspace)
  const { workflows = [], connections = [] } = source?.needs ?? {}
  const lacking = [
    ...[workflow, ...workflows].flatMap((name) =>
      names.includes(name) ? [] : `There is no workflow "${name}".${suggestion(name, names)}`,
    ),
    ...connections.flatMap((name) => connectionFault(workspace, name) ?? []),
  ]
  if (lacking.length > 0) return lacking
  const loaded = loadWorkflow(workflowFile(workspace, workflow))
  if ('fault' in loaded) return [loaded.fault]
  return [...readInputs(inputsToGive(loaded.workflow.inputs ?? [], source?.kind), inputs).faults.values()]
}

/** Starts triggers' runs. An event gets exactly one, however many processes see it and whenever they are killed. */
export class Launcher {
  readonly #store: Store
  readonly #engine: Engine

  constructor(store: Store, engine: Engine) {
    this.#store = store
    this.#engine = engine
  }

  /** Gives the run's id, or undefined if the trigger is off by now or the event is taken. Refuses what cannot run. */
  async launch(row: TriggerRow, event: TriggerEvent, id = newId()): Promise<string | undefined> {
    const { digest, isLate = false, isDurable } = event
    const { database, runs, triggers } = this.#store
    const { workspace, name } = row
    const file = loadTrigger(workspace, name)
    const { workflow, source, permissions, limits, problems } = file
    if (!workflow || !source || problems.length > 0) throw new Refusal(problems.map(problemLine).join(' '))
    const rules = { allow: permissions, ask: [], deny: [] }
    const {
      input,
      data,
      trigger,
      inputs: given,
    } = { ...event, ...(await event.load?.(this.#store.files.of(`run ${id}`))) }
    const inputs = { ...file.inputs, ...given }
    const landed =
      startsWithFile(source.kind) && input !== undefined ? await recordOf(workspace, input, digest) : undefined
    const start = await prepareRun(
      { workspace, name: workflow, origin: 'worker', input: input ?? file.input, inputs, rules, id, forWorker: name },
      runs,
      async (fields) => {
        const filled = landed && landedField(fields)
        return filled ? { ...inputs, [filled.name]: landed } : inputs
      },
    )
    if (data !== undefined) start.data = data
    if (trigger) start.trigger = trigger
    if (landed && usesLanded(start)) {
      // If it has changed already, what it holds now is an event of its own.
      if (!(await keepLanded(this.#store.files, start, landed))) return undefined
      start.trigger = { file: landed }
    }
    // After the files were read for the run, so that what runs is what was approved.
    if (!review(this.#store, row)) return undefined

    const worker = { name, trigger: source.kind, late: isLate, limits, digest }
    const isStarted = this.#engine.start({ ...start, worker }, (create) =>
      database[isDurable ? 'writeDurably' : 'write'](() => {
        if (!event.claim()) return undefined
        triggers.addRun(row.key, start.run, isLate)
        return create()
      }),
    )
    return isStarted ? start.run : undefined
  }
}
