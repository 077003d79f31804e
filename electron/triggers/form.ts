import { form } from '#shared/triggers/kinds/form.ts'
import { defineTrigger } from './define.ts'

/** The hooks port brings its events. */
export const formTrigger = defineTrigger(form, {})
