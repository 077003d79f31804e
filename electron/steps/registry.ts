import type { StepContext, StepResult } from '#shared/run/context.ts'
import type { StepType } from '#shared/steps/registry.ts'
import type { JsonObject } from '#shared/value.ts'
import { accumulate } from './accumulate.ts'
import { agent } from './agent.ts'
import { callWorkflow } from './call-workflow.ts'
import type { Executor } from './executor.ts'
import { gateway } from './gateway.ts'
import { humanTask } from './human-task.ts'
import { readFile } from './read-file.ts'
import { saveFile } from './save-file.ts'
import { set } from './set.ts'
import { stop } from './stop.ts'
import { timer } from './timer.ts'

const executors: { [T in StepType]: Executor<T> } = {
  agent,
  exclusive: gateway,
  inclusive: gateway,
  parallel: gateway,
  accumulate,
  workflow: callWorkflow,
  stop,
  human_task: humanTask,
  timer,
  read_file: readFile,
  save_file: saveFile,
  set,
}

export function execute(type: StepType, context: StepContext, settings: JsonObject): StepResult | Promise<StepResult> {
  // The check has shown that the settings are this type's own.
  return executors[type](context, settings as never)
}
