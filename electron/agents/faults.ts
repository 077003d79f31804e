import { APICallError } from 'ai'
import { type Cause, messageOf } from '#shared/errors.ts'
import type { Fault } from '#shared/run/model-calls.ts'
import { isObject } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import { retryAfterMs } from '../connectors/http/headers.ts'
import type { Model } from './models.ts'

// Providers give most of these the same status, so only their words tell them apart.
const WRONG_KEY = /api key not valid|invalid api.key|api key expired/i
const NO_SUCH_MODEL = /model.{0,80}(not found|does not exist)|(unknown|invalid|no such) model/i
const TOO_LONG = /context.(size|length|window)|(prompt|input) is too long|too many tokens|token count.{0,40}exceeds/i
const NO_TOOLS = /support.{0,20}tool|tool.{0,40}(not supported|requires)/i

function explain(status: number | undefined, said: string, { reference, provider, settings }: Model): Fault {
  const refused = (sentence: string, cause?: Cause): Fault => ({
    kind: 'refused',
    message: `${sentence} It said: ${said}`,
    cause,
  })
  if (status === undefined) {
    const message = `${settings.base_url ?? provider} could not be reached. Check that it is running, and its address in Settings. (${said})`
    return { kind: 'failed', message, cause: { code: 'provider_unreachable', details: { provider } } }
  }
  const message = `${reference} answered with status ${status}: ${said}`
  if (status === 429) return { kind: 'busy', message, cause: { code: 'rate_limited', details: { provider } } }
  if (status === 408) return { kind: 'busy', message }
  if (status === 413 || TOO_LONG.test(said))
    return refused(`The prompt is too long for ${reference}. Give the step less, or choose a model that takes more.`)
  if (status < 400) return { kind: 'failed', message: `The reply from ${reference} broke off: ${said}` }
  if (status === 401 || status === 403 || WRONG_KEY.test(said))
    return refused(`The provider "${provider}" refused the key. Check it in Settings.`, {
      code: 'key_refused',
      details: { provider },
    })
  if (NO_TOOLS.test(said)) return refused(`${reference} cannot use tools. Give the step "tools: []", or another model.`)
  if (status >= 500) return { kind: 'busy', message }
  if (status === 404 || NO_SUCH_MODEL.test(said))
    return refused(`The provider "${provider}" has no model ${reference}, or its address in Settings is wrong.`, {
      code: 'model_not_found',
      details: { provider, model: reference },
    })
  return { kind: status === 400 || status === 422 ? 'unfit' : 'refused', message }
}

/**
 * What a provider's failure means for the user. Providers echo a wrong key, so it is taken out. A request that
 * `wasAccepted` may be charged for.
 */
export function faultOf(error: unknown, model: Model, key: string | undefined): { fault: Fault; wasAccepted: boolean } {
  const raw = isObject(error) && typeof error.message === 'string' ? error.message : messageOf(error)
  const said = excerpt(key ? raw.replaceAll(key, '[key]') : raw, 400)
  const { statusCode: status, responseHeaders } = APICallError.isInstance(error)
    ? error
    : { statusCode: 200, responseHeaders: undefined }
  const fault = explain(status, said, model)
  if (fault.kind === 'busy') fault.retryAt = Date.now() + retryAfterMs(responseHeaders?.['retry-after'])
  return { fault, wasAccepted: status !== undefined && status < 400 }
}
