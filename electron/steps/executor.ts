import type { StepContext, StepResult } from '#shared/run/context.ts'
import type { SettingsOf, StepType } from '#shared/steps/registry.ts'

/** Runs one step, or one item of it. Its settings have their templates filled in. */
export type Executor<T extends StepType> = (
  context: StepContext,
  settings: SettingsOf<T>,
) => StepResult | Promise<StepResult>
