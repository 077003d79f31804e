import { joinSources } from '#shared/run/queries.ts'
import type { Executor } from './executor.ts'

export const accumulate: Executor<'accumulate'> = ({ sources, input }) =>
  sources.length > 0 ? joinSources(sources) : { text: input.text, data: null }
