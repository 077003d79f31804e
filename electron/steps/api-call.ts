import { Refusal } from '#shared/errors.ts'
import type { StepContext } from '#shared/run/context.ts'
import type { Detail } from '#shared/run/events.ts'
import { isNamedAsSecret } from '#shared/run/subject.ts'
import { mentionsIn } from '#shared/secrets.ts'
import { onlyReads, shownAddress } from '#shared/steps/api-call.ts'
import type { SettingsOf } from '#shared/steps/registry.ts'
import { toText } from '#shared/value.ts'
import { siteThrough } from '../connectors/connections/sites.ts'
import type { ApiRequest, ApiResult } from '../connectors/http/api-call.ts'
import type { Pair } from '../connectors/http/headers.ts'
import { asksForPlace, signOfPage } from '../connectors/http/more.ts'
import { HIDDEN, withMaskedErrors } from '../connectors/masking.ts'
import { namingConnection, reachConnection } from './connecting.ts'
import type { Executor } from './executor.ts'
import { admitSite, prepareCall, type Reach } from './reaching.ts'
import { withSignIn } from './signing-in.ts'

/** Whether the file itself chooses a page, as a loop over pages does. */
function choosesPage({ rawSettings: { url = '', query = [] } }: StepContext): boolean {
  const pairs = (query as Pair[]).map(({ name, value }): [string, string | null] => [name, value])
  return asksForPlace([...new URLSearchParams(toText(url).replace(/^[^?]*/, '')), ...pairs])
}

function shownHeader({ name, value }: Pair): string {
  const isHidden = isNamedAsSecret(name) && mentionsIn(value ?? '', []).length === 0
  return `${name}: ${isHidden ? HIDDEN : (value ?? '')}`
}

/** From the settings, since the request has its secrets filled in. A redirect may have dropped the body. */
function sentBy(settings: SettingsOf<'api_call'>, { method = '', input: sent }: ApiRequest, input: string): Detail[] {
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
function asWhole(context: StepContext, result: ApiResult, method = 'GET'): ApiResult {
  const sign = signOfPage(result.data)
  if (!sign || choosesPage(context)) return result
  const fault = `The reply is only one page of a list: ${sign}.`
  if (method === 'GET')
    throw new Refusal(`${fault} Say in "pages" how to fetch them all, or set it to {type: first} if one is enough.`)
  // It has had its effect, and "pages" cannot repeat it.
  context.note('more', 'warning', fault)
  return result
}

async function prepare(
  context: StepContext,
  settings: SettingsOf<'api_call'>,
): Promise<Reach<Omit<ApiRequest, 'input'>>> {
  const { connection: name } = settings
  if (name === undefined) return prepareCall(context, settings)
  const reach = await reachConnection(context, name, 'api', settings)
  const { connection, settings: own } = reach.revealed
  const site = await withMaskedErrors(reach.call, async () => siteThrough(context.workspace, name, connection, own))
  return { ...reach, revealed: { ...own, ...site } }
}

export const apiCall: Executor<'api_call'> = (context, settings) => {
  const { connection } = settings
  if (connection === undefined) return send(context, settings)
  return withSignIn(context, () => send(context, settings)).catch((error: unknown) =>
    Promise.reject(namingConnection(connection, error)),
  )
}

async function send(context: StepContext, settings: SettingsOf<'api_call'>): Promise<ApiResult> {
  const { revealed, call } = await prepare(context, settings)
  const withFiles = { ...call, files: context.files }
  const { callApi, callOneHost, hasIdempotencyKey } = await import('../connectors/http/api-call.ts')
  let request: ApiRequest = { ...revealed, input: context.input.text }
  let shown = shownAddress(settings)

  const { pages } = settings
  if (pages && pages.type !== 'first') {
    const { callEveryPage } = await import('../connectors/http/pages.ts')
    await admitSite(request, call)
    return context.record('pages', () => callEveryPage(request, pages, call))
  }

  const checked = (result: ApiResult): ApiResult => (pages ? result : asWhole(context, result, settings.method))
  for (;;) {
    const { method = 'GET', redirects, body, json, form, input } = request
    const name = redirects ? `request:${redirects}` : 'request'
    await admitSite(request, call)
    if (onlyReads(method)) return checked(await context.record(name, () => callApi(request, withFiles)))
    const action = `${method} ${shown}`
    const reply = await context.recordOnce(
      name,
      { action, details: sentBy(settings, request, context.input.text) },
      () => callOneHost(request, withFiles),
      hasIdempotencyKey(request),
    )
    if ('text' in reply) return checked(reply)
    const headers = request.headers?.filter((header) => /^content-type$/i.test(header.name.trim()))
    request = {
      ...reply,
      encoding: settings.encoding,
      ...(reply.method === method && { headers, body, json, form, input }),
    }
    shown = reply.url
  }
}
