import type { ReplyErrors } from '#shared/connections/app.ts'
import { StepwellError, withoutEffect } from '#shared/errors.ts'
import { valueAt } from '#shared/forms/pointer.ts'
import { type Json, own, toText } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'

/** For an API that tells of a failure in a reply whose status is a success. */
export function refuseIfError(host: string, body: Json, errors: ReplyErrors | undefined): void {
  const found = errors && valueAt(body, errors.at.split('.'))
  if (!found) return
  const code = toText(found)
  const message = `${host} answered with the error ${excerpt(code, 200)}. ${own(errors.cures, code) ?? ''}`.trim()
  const cause = errors.credentials.includes(code) ? ({ code: 'credentials_refused', details: {} } as const) : undefined
  throw withoutEffect(new StepwellError(message, cause), !errors.unsure.includes(code))
}
