import type { Executor } from './executor.ts'

export const callWorkflow: Executor<'workflow'> = (context, { workflow, inputs = {} }) =>
  context.call('call', workflow, inputs)
