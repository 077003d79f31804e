import type { ValuesOf } from '../schema/setting.ts'
import { a2aCall } from './a2a-call.ts'
import { accumulate } from './accumulate.ts'
import { action } from './action.ts'
import { agent } from './agent.ts'
import { apiCall } from './api-call.ts'
import { browser } from './browser.ts'
import { callWorkflow } from './call-workflow.ts'
import { code } from './code.ts'
import { data } from './data.ts'
import type { StepDefinition } from './definition.ts'
import { email } from './email.ts'
import { extract } from './extract.ts'
import { callFunction } from './function.ts'
import { exclusive, inclusive, parallel } from './gateways.ts'
import { group } from './group.ts'
import { humanTask } from './human-task.ts'
import { list } from './list.ts'
import { listFiles } from './list-files.ts'
import { mcpCall } from './mcp-call.ts'
import { merge } from './merge.ts'
import { onlyNew } from './only-new.ts'
import { parse } from './parse.ts'
import { readFile } from './read-file.ts'
import { readMail } from './read-mail.ts'
import { refine } from './refine.ts'
import { remember } from './remember.ts'
import { reply } from './reply.ts'
import { saveFile } from './save-file.ts'
import { script } from './script.ts'
import { search } from './search.ts'
import { set } from './set.ts'
import { stop } from './stop.ts'
import { summarize } from './summarize.ts'
import { timer } from './timer.ts'
import { updateMail } from './update-mail.ts'

// In the palette's order: by group, and in each the common ones first.
const definitions = {
  agent,
  extract,
  summarize,
  refine,
  browser,
  read_file: readFile,
  save_file: saveFile,
  list_files: listFiles,
  parse,
  search,
  human_task: humanTask,
  timer,
  list,
  only_new: onlyNew,
  set,
  merge,
  data,
  remember,
  code,
  function: callFunction,
  group,
  exclusive,
  inclusive,
  parallel,
  accumulate,
  workflow: callWorkflow,
  stop,
  action,
  api_call: apiCall,
  email,
  read_mail: readMail,
  update_mail: updateMail,
  reply,
  mcp_call: mcpCall,
  a2a_call: a2aCall,
  script,
}

export type StepType = keyof typeof definitions
export type SettingsOf<T extends StepType> = ValuesOf<(typeof definitions)[T]['settings']>
/** The types that have `hasPreflight`. */
export type PreflightType = {
  [T in StepType]: ReturnType<NonNullable<(typeof definitions)[T]['hasPreflight']>> extends never ? never : T
}[StepType]

export const stepDefinitions: Record<StepType, StepDefinition> = definitions
export const STEP_TYPES = Object.keys(definitions) as StepType[]

export function isStepType(type: string): type is StepType {
  return Object.hasOwn(definitions, type)
}
