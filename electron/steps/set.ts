import { toValue } from '#shared/value.ts'
import type { Executor } from './executor.ts'

export const set: Executor<'set'> = (_, { value }) => toValue(value)
