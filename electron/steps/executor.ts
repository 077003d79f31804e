import type { StepContext, StepResult } from '#shared/run/context.ts'
import type { SettingsOf, StepType } from '#shared/steps/registry.ts'

/** Runs one step, or one item of it. Its settings have their templates filled in. */
export type Executor<T extends StepType> = (
  context: StepContext,
  settings: SettingsOf<T>,
) => StepResult | Promise<StepResult>

/** Fails the run before its first step if this one could never work. It gets only the settings with no template. */
export type Preflight<T extends StepType> = (context: StepContext, settings: SettingsOf<T>) => Promise<void>
