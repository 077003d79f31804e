import type { ApiRequest } from '../connectors/http/api-call.ts'
import type { Executor } from './executor.ts'
import { admitSite, prepareCall } from './reaching.ts'

const ONLY_READS = ['GET', 'HEAD', 'OPTIONS']

export const apiCall: Executor<'api_call'> = async (context, settings) => {
  const { revealed, call } = await prepareCall(context, settings)
  const { callApi, callOneHost, hasIdempotencyKey } = await import('../connectors/http/api-call.ts')
  let request: ApiRequest = { ...revealed, input: context.input.text }
  let shownAddress = settings.url

  const { pages } = settings
  if (pages) {
    const { callEveryPage } = await import('../connectors/http/pages.ts')
    await admitSite(request, call)
    return context.record('pages', () => callEveryPage(request, pages, call))
  }

  for (;;) {
    const { method = 'GET', redirects, body, json, input } = request
    const name = redirects ? `request:${redirects}` : 'request'
    await admitSite(request, call)
    if (ONLY_READS.includes(method)) return context.record(name, () => callApi(request, call))
    const action = `${method} ${shownAddress}`
    const reply = await context.recordOnce(name, action, () => callOneHost(request, call), hasIdempotencyKey(request))
    if ('text' in reply) return reply
    request = reply.method === method ? { ...reply, body, json, input } : reply
    shownAddress = reply.url
  }
}
