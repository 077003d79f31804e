import { valueOfTemplate } from '#shared/expr/template.ts'
import type { Executor } from './executor.ts'

export const set: Executor<'set'> = ({ rawSettings }, { value }) => valueOfTemplate(rawSettings.value, value)
