import { DURATION_HELP, parseDuration } from '#shared/duration.ts'
import { Refusal } from '#shared/errors.ts'
import { MOMENT_HELP, parseMoment } from '#shared/moment.ts'
import { excerpt } from '#shared/wording.ts'
import type { Executor } from './executor.ts'

export const timer: Executor<'timer'> = (context, { wait, until = '' }) => {
  const moment = wait === undefined ? parseMoment(until) : Date.now() + (parseDuration(wait) ?? Number.NaN)
  if (moment === undefined) throw new Refusal(`"until" is "${excerpt(until)}", but it ${MOMENT_HELP}`)
  if (Number.isNaN(moment)) throw new Refusal(`"wait" is "${excerpt(wait ?? '')}", but it ${DURATION_HELP}`)
  context.waitUntil('timer', moment)
  return context.input
}
