import type { Executor } from './executor.ts'

export const remember: Executor<'remember'> = async (context, { name, value }) => {
  await context.state.update('value', name, () => value)
  return context.input
}
