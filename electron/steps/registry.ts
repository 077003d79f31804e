import type { StepContext, StepResult } from '#shared/run/context.ts'
import type { PreflightType, StepType } from '#shared/steps/registry.ts'
import type { JsonObject } from '#shared/value.ts'
import { a2aCall, checkAgent } from './a2a-call.ts'
import { accumulate } from './accumulate.ts'
import { action } from './action.ts'
import { agent, browser, refine, summarize } from './agent.ts'
import { apiCall } from './api-call.ts'
import { callWorkflow } from './call-workflow.ts'
import { runCode } from './code.ts'
import { data } from './data.ts'
import { email } from './email.ts'
import type { Executor, Preflight } from './executor.ts'
import { extract } from './extract.ts'
import { callFunction } from './function.ts'
import { gateway } from './gateway.ts'
import { humanTask } from './human-task.ts'
import { listFiles } from './list-files.ts'
import { list } from './lists/list.ts'
import { merge } from './lists/merge.ts'
import { onlyNew } from './lists/only-new.ts'
import { readMail, updateMail } from './mailbox.ts'
import { mcpCall } from './mcp-call.ts'
import { parse } from './parse.ts'
import { readFile } from './read-file.ts'
import { remember } from './remember.ts'
import { reply } from './reply.ts'
import { saveFile } from './save-file.ts'
import { script } from './script.ts'
import { search } from './search.ts'
import { set } from './set.ts'
import { stop } from './stop.ts'
import { timer } from './timer.ts'

/** A group has no executor: the scheduler runs its members, as it does the items of a list. */
type Executed = Exclude<StepType, 'group'>

const executors: { [T in Executed]: Executor<T> } = {
  agent,
  refine,
  summarize,
  extract,
  browser,
  exclusive: gateway,
  inclusive: gateway,
  parallel: gateway,
  accumulate,
  workflow: callWorkflow,
  stop,
  human_task: humanTask,
  timer,
  read_file: readFile,
  parse,
  save_file: saveFile,
  list_files: listFiles,
  search,
  list,
  merge,
  only_new: onlyNew,
  remember,
  set,
  data,
  code: runCode,
  function: callFunction,
  action,
  api_call: apiCall,
  mcp_call: mcpCall,
  a2a_call: a2aCall,
  script,
  email,
  reply,
  read_mail: readMail,
  update_mail: updateMail,
}

export function execute(type: StepType, context: StepContext, settings: JsonObject): StepResult | Promise<StepResult> {
  // The check has shown that the settings are this type's own.
  return executors[type as Executed](context, settings as never)
}

const preflights: { [T in PreflightType]: Preflight<T> } = { a2a_call: checkAgent }

/** Only for a step whose definition says that it has one. */
export function preflight(type: StepType, context: StepContext, settings: JsonObject): Promise<void> {
  return preflights[type as PreflightType](context, settings as never)
}
