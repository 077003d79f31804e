import { Refusal } from '#shared/errors.ts'
import type { Executor } from './executor.ts'

export const group: Executor<'group'> = () => {
  throw new Refusal('A group cannot run yet.')
}
