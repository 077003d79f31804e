import { blockingErrors } from '#shared/debug/blocking-errors.ts'
import { present, Refusal } from '#shared/errors.ts'
import { isError, type Problem } from '#shared/flow/check/check.ts'
import type { Workflow } from '#shared/flow/file/workflow.ts'
import { outlineOf, withCalled } from '#shared/flow/graph/outline.ts'
import { timestamp } from '#shared/moment.ts'
import type { Rules } from '#shared/permissions/decide.ts'
import { limitMode } from '#shared/permissions/modes.ts'
import type { Origin, RunStart } from '#shared/run/events.ts'
import { type Field, readInputs } from '#shared/schema/fields.ts'
import { isReading } from '#shared/steps/action.ts'
import { offsetAt } from '#shared/triggers/zones.ts'
import { type JsonObject, jsonOf } from '#shared/value.ts'
import { counted } from '#shared/wording.ts'
import { newId } from '../../engine/execution/ids.ts'
import type { Runs } from '../../store/runs.ts'
import { refuseIfMissing } from '../../workspace/paths.ts'
import { readSettings, workspaceMode } from '../../workspace/settings.ts'
import { loadTrigger } from '../../workspace/trigger-files.ts'
import { neededCluster } from '../cluster/settings.ts'
import { type Target, WorkspaceCheck } from '../workflows/checking.ts'
import { hashSources } from '../workflows/source-files.ts'
import { mayCallWorkflows, runnableWorkflows } from './callable-workflows.ts'

export interface RunRequest extends Target {
  workspace: string
  origin: Origin
  input: string
  inputs: JsonObject
  rules?: Rules
  /** It saves, sends and remembers nothing. */
  trial?: boolean
  /** It runs on the workspace's cluster. */
  cluster?: boolean
  /** The run's id, where it is not to be a random one. */
  id?: string
  /** The worker whose job it is, which has a time zone and a last success of its own. */
  forWorker?: string
  /** The step that it will go no further than. */
  until?: string
}

const MOST_PROBLEMS_TOLD = 10

export function problemText({ line, column, step, message }: Problem): string {
  return `${line}:${column} ${step === null ? '' : `(${step}) `}${message}`
}

type OwnPart = Pick<RunRequest, 'input' | 'inputs' | 'id'>

/** A workflow that can run, as its files are now. */
export interface CheckedForRuns {
  fields: readonly Field[]
  /** It refuses inputs that do not fit. */
  startOf(own: OwnPart): RunStart
}

/** All that a run needs to begin, or a Refusal that says why it cannot. `inputsFor` may add files to the inputs. */
export async function prepareRun(
  request: RunRequest,
  runs: Runs,
  inputsFor = async (_fields: readonly Field[]): Promise<JsonObject> => request.inputs,
): Promise<RunStart> {
  const { fields, startOf } = await checkForRuns(request, runs)
  return startOf({ ...request, inputs: await inputsFor(fields) })
}

/** The costly part of starting a run, which runs that start together can share. */
export async function checkForRuns(request: Omit<RunRequest, keyof OwnPart>, runs: Runs): Promise<CheckedForRuns> {
  const { workspace, name, file, origin, forWorker, rules = { allow: [], ask: [], deny: [] } } = request
  refuseIfMissing(workspace)
  const cluster = request.cluster ? neededCluster(workspace).queue : undefined
  if (cluster && file)
    throw new Refusal(`Runners have only the workspace’s own workflows. Move ${file} into .agents/workflows.`)
  const check = new WorkspaceCheck(workspace)
  const { workflow, problems } = await check.one({ name, file })
  const errors = workflow ? blockingErrors(problems, workflow, request.until) : problems.filter(isError)
  if (!workflow || errors.length > 0) {
    const told = errors.slice(0, MOST_PROBLEMS_TOLD).map((problem) => `\n  ${problemText(problem)}`)
    throw new Refusal(`/${name} cannot run, since it has ${counted(errors.length, 'problem')}:${told.join('')}`)
  }
  const fields = workflow.inputs ?? []

  const workflows: Record<string, Workflow> = { [name]: workflow }
  for (const called of withCalled(outlineOf(workflow).calls, check.info)) {
    workflows[called] = present((await check.one({ name: called })).workflow)
  }

  const offered = mayCallWorkflows(workspace, Object.values(workflows)) ? await runnableWorkflows(check) : undefined

  const reading = Object.entries(check.info.operations).flatMap(([key, { operation }]) =>
    operation && isReading(operation) ? key : [],
  )

  const { mode, reason: modeReason } = limitMode(workflow.mode ?? 'auto', workspaceMode(readSettings(), workspace))
  const lastSuccess =
    forWorker === undefined
      ? runs.lastSuccess(workspace, name, file)
      : runs.lastSuccessOfTrigger(workspace, name, forWorker)
  const zone = forWorker === undefined ? undefined : loadTrigger(workspace, forWorker).zone
  const sources = hashSources(workspace, workflows)

  function startOf({ input, inputs: given, id: run = newId() }: OwnPart): RunStart {
    const { values: inputs, faults } = readInputs(fields, given)
    if (faults.size > 0) throw new Refusal([...faults.values()].join(' '))
    const at = Date.now()
    const facts = {
      id: run,
      started: timestamp(at),
      date: timestamp(at + offsetAt(at, zone)).slice(0, 10),
      last_success: lastSuccess === undefined ? null : timestamp(lastSuccess),
    }
    return {
      run,
      at,
      workspace,
      workflow: name,
      file,
      workflows,
      offered,
      sources,
      ...(reading.length > 0 && { reading }),
      origin,
      forWorker,
      ...(request.trial && { trial: true }),
      ...(cluster && { cluster }),
      input,
      ...(jsonOf(input) !== null && { inputIsJson: true }),
      inputs,
      mode,
      modeReason,
      rules,
      facts,
    }
  }
  return { fields, startOf }
}
