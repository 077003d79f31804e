import type { Executor } from './executor.ts'

export const gateway: Executor<'exclusive' | 'inclusive' | 'parallel'> = ({ input }) => input
