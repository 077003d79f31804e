import { Refusal } from '#shared/errors.ts'
import type { StepContext } from '#shared/run/context.ts'
import type { Detail } from '#shared/run/events.ts'
import { isNamedAsSecret } from '#shared/run/subject.ts'
import { mentionsIn } from '#shared/secrets.ts'
import { onlyReads, shownAddress } from '#shared/steps/api-call.ts'
import type { SettingsOf } from '#shared/steps/registry.ts'
import type { ApiRequest, ApiResult } from '../connectors/http/api-call.ts'
import type { WebCall } from '../connectors/http/guard.ts'
import type { Pair } from '../connectors/http/headers.ts'
import { signOfPage } from '../connectors/http/more.ts'
import { HIDDEN } from '../connectors/masking.ts'
import { admitSite } from './reaching.ts'

/** A request as it may be recorded, with no secret filled in. */
type Shown = Omit<SettingsOf<'api_call'>, 'method'> & { method?: string }

function shownHeader({ name, value }: Pair): string {
  const isHidden = isNamedAsSecret(name) && mentionsIn(value ?? '', []).length === 0
  return `${name}: ${isHidden ? HIDDEN : (value ?? '')}`
}

/** From the settings, since the request has its secrets filled in. A redirect may have dropped the body. */
function sentBy(settings: Shown, { method = '', input: sent }: ApiRequest, input: string): Detail[] {
  const { query = [], headers = [], form, json, body = /^(POST|PUT|PATCH)$/.test(method) ? input : '' } = settings
  const data = form ?? json
  const text = data === undefined ? body : JSON.stringify(data, null, 2)
  return [
    { label: 'Its query', text: query.map(({ name, value }) => `${name}=${value ?? ''}`).join('\n') },
    { label: 'Its headers', text: sent === undefined ? '' : headers.map(shownHeader).join('\n') },
    { label: 'Its body', text: sent === undefined ? '' : text },
  ]
}

/** A reply that is only the first page must not pass for the whole list. */
function asWhole(context: StepContext, result: ApiResult, cure: string, method = 'GET'): ApiResult {
  const sign = signOfPage(result.data)
  if (!sign) return result
  const fault = `The reply is only one page of a list: ${sign}.`
  if (method === 'GET') throw new Refusal(`${fault} ${cure}`)
  // It has had its effect, and "pages" cannot repeat it.
  context.note('more', 'warning', fault)
  return result
}

/** Sends a request once, or for every page. With a `cure`, a reply that is only a list's first page fails, and says it. */
export async function sendRequest(
  context: StepContext,
  settings: Shown,
  first: ApiRequest,
  call: WebCall,
  cure: string | undefined,
): Promise<ApiResult> {
  const withFiles = { ...call, files: context.files }
  const { callApi, callOneHost, hasIdempotencyKey } = await import('../connectors/http/api-call.ts')
  let request: ApiRequest = first
  let shown = shownAddress(settings)

  const { pages } = settings
  if (pages && pages.type !== 'first') {
    const { callEveryPage } = await import('../connectors/http/pages.ts')
    await admitSite(request, call)
    return context.record('pages', () => callEveryPage(request, pages, call))
  }

  const checked = (result: ApiResult): ApiResult =>
    pages || !cure ? result : asWhole(context, result, cure, settings.method)
  for (;;) {
    const { method = 'GET', redirects, body, json, form, isMultipart, input } = request
    const name = redirects ? `request:${redirects}` : 'request'
    await admitSite(request, call)
    if (onlyReads(method)) return checked(await context.record(name, () => callApi(request, withFiles)))
    const action = `${method} ${shown}`
    const reply = await context.recordOnce(
      name,
      { action, details: sentBy(settings, request, first.input ?? '') },
      () => callOneHost(request, withFiles),
      hasIdempotencyKey(request),
    )
    if ('text' in reply) return checked(reply)
    const headers = request.headers?.filter((header) => /^content-type$/i.test(header.name.trim()))
    request = {
      ...reply,
      encoding: settings.encoding,
      ...(reply.method === method && { headers, body, json, form, isMultipart, input }),
    }
    shown = reply.url
  }
}
