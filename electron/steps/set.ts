import { valueOfTemplate } from '#shared/expr/template.ts'
import type { Executor } from './executor.ts'

export const set: Executor<'set'> = ({ written }, { value }) => valueOfTemplate(written.value, value)
