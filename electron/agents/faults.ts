import { APICallError } from 'ai'
import { messageOf, Refusal } from '#shared/errors.ts'
import { TryLater } from '#shared/run/context.ts'
import { isObject } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import type { Model } from './models.ts'

function retryAfterMs(header = ''): number {
  return (/^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()) || 0
}

/** What a provider's failure means for the user. Providers echo a wrong key, so it is taken out. */
export function explainFault(error: unknown, { reference, provider, settings }: Model, key: string | undefined): Error {
  const raw = isObject(error) && typeof error.message === 'string' ? error.message : messageOf(error)
  const said = excerpt(key ? raw.replaceAll(key, '[key]') : raw, 400)
  const status = APICallError.isInstance(error) ? error.statusCode : 200

  if (status === undefined) {
    return new Error(
      `${settings.base_url ?? provider} could not be reached. Check that it is running, and its address in Settings. (${said})`,
    )
  }
  if (status < 400) return new Error(`The reply from ${reference} broke off: ${said}`)
  if (status === 401 || status === 403)
    return new Refusal(`The provider "${provider}" refused the key. Check it in Settings. It said: ${said}`)
  if (status === 404)
    return new Refusal(
      `The provider "${provider}" has no model ${reference}, or its address in Settings is wrong. It said: ${said}`,
    )
  const message = `${reference} answered with status ${status}: ${said}`
  const headers = APICallError.isInstance(error) ? error.responseHeaders : undefined
  return status === 429 || status === 408 || status >= 500
    ? new TryLater(message, retryAfterMs(headers?.['retry-after']))
    : new Refusal(message)
}
