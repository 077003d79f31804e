import type { Cause } from '#shared/errors.ts'
import type { Fault } from '#shared/run/model-calls.ts'
import { excerpt } from '#shared/wording.ts'
import { addressOf, type Model } from './models.ts'
import { type ProviderError, readError } from './provider-errors.ts'

// Providers give most of these the same status, so only their codes and words tell them apart.
const WRONG_KEY =
  /api.?key.(is.)?(not valid|invalid|expired)|(invalid|incorrect|expired).(x-)?api.?key|key.{0,40}leaked/i
const NOT_THE_KEY = /\bIP\b|region|country|organization must be verified/i
const NO_CREDIT =
  /insufficient.(quota|balance|credits?)|billing_(hard_limit|not_active)|credit balance|available credits|any credits|spend(ing)?.limit|specified API usage limits/i
const DAY_IS_USED = /PerDay|-per-day|limit: 0\b/
const OVER_THE_RATE = /request too large.{0,200}per min/i
const RATE_LIMITED = /rate.?limit|too.many.requests/i
const OVERLOADED = /overload|server.error|unavailable|at capacity/i
const NO_SUCH_MODEL =
  /model.{0,80}(not.found|not exist|decommissioned|no longer available)|(unknown|invalid|no such|not a valid).model/i
const TOO_LONG =
  /context.(size|length|window)|(prompt|input) is too long|too many tokens|token count.{0,40}exceeds|maximum prompt length/i
const NO_TOOLS = /support.{0,20}tool|tool.{0,40}(not supported|requires)/i

const OVERLONG: Cause = { code: 'prompt_too_long', details: {} }

function explain(error: ProviderError, model: Model): Fault {
  const { status, isInStream, isPassedOn, waitMs } = error
  const { reference, provider } = model
  const said = excerpt(error.said, 400)
  const says = (words: RegExp): boolean => words.test(error.said) || words.test(error.codes)
  const refused = (sentence: string, cause?: Cause): Fault => ({
    kind: 'refused',
    message: `${sentence} It said: ${said}`,
    cause,
  })
  if (status === undefined) {
    const message = `${model.settings.base_url ?? addressOf(model)} could not be reached. Check that it is running, and its address in Settings. (${said})`
    return { kind: 'failed', message, cause: { code: 'provider_unreachable', details: { provider } } }
  }
  const message = isInStream
    ? `The reply from ${reference} broke off: ${said}`
    : `${reference} answered with status ${status}: ${said}`
  const busy: Fault = { kind: 'busy', message, retryAt: Date.now() + waitMs }
  const isUnnamed = status < 300

  // With a wait, OpenRouter's 402 is about calls that are still under way.
  if (status === 402 ? waitMs === 0 : says(NO_CREDIT))
    return refused(
      `The account at "${provider}" has used up its credit or quota. Add to it, or choose another provider.`,
    )
  if (status === 429 && says(DAY_IS_USED))
    return refused(`The key has no quota left today for ${reference}. Choose another model, or raise the key’s plan.`)
  if (says(OVER_THE_RATE))
    return refused(
      `This one request is more than the key may send to ${reference} in a minute. Give the step less, or raise the key’s plan.`,
      OVERLONG,
    )
  if (status === 429 || status === 402 || (isUnnamed && says(RATE_LIMITED)))
    return { ...busy, cause: { code: 'rate_limited', details: { provider } } }
  if (status === 408) return busy
  if (status === 413 || says(TOO_LONG))
    return refused(
      `The prompt is too long for ${reference}. Give the step less, or choose a model that takes more.`,
      OVERLONG,
    )
  if (isUnnamed) return says(OVERLOADED) ? busy : { kind: 'failed', message }
  if (!isPassedOn && (says(WRONG_KEY) || (status === 401 && !says(NOT_THE_KEY)))) {
    return refused(`The provider "${provider}" refused the key. Check it in Settings.`, {
      code: 'key_refused',
      details: { provider },
    })
  }
  if (says(NO_TOOLS)) return refused(`${reference} cannot use tools. Give the step "tools: []", or another model.`)
  if (status >= 500) return busy
  if (status === 404 || says(NO_SUCH_MODEL))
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
export function faultOf(
  thrown: unknown,
  model: Model,
  key: string | undefined,
): { fault: Fault; wasAccepted: boolean } {
  const error = readError(thrown)
  const fault = explain({ ...error, said: key ? error.said.replaceAll(key, '[key]') : error.said }, model)
  return { fault, wasAccepted: error.isInStream }
}
