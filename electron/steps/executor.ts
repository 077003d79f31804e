import type { StepContext, StepResult } from '#shared/run/context.ts'
import type { SettingsOf, StepType } from '#shared/steps/registry.ts'

/**
 * Runs one step, or one item of it. Its settings have their templates filled in. It is called again from its start
 * after a wait or a crash, so all that it does to the world goes through its context.
 *
 * @example
 * export const deleteFile: Executor<'delete_file'> = async (context, { path }) => {
 *   const { file, ...place } = fileInWorkspace(context.workspace, path)
 *   await context.permit({ kind: 'write', ...place })
 *   await context.recordOnce('delete', `Deleting ${path}`, () => fs.rm(file).then(() => null))
 *   return context.input
 * }
 */
export type Executor<T extends StepType> = (
  context: StepContext,
  settings: SettingsOf<T>,
) => StepResult | Promise<StepResult>

/** Fails the run before its first step if this one could never work. It gets only the settings with no template. */
export type Preflight<T extends StepType> = (context: StepContext, settings: SettingsOf<T>) => Promise<void>
