import { toValue } from '#shared/value.ts'
import type { Executor } from './executor.ts'

export const stop: Executor<'stop'> = ({ input }, { status = 'done', message }) => ({
  ...(message === undefined ? input : toValue(message)),
  ends: status,
})
