import type { Executor } from './executor.ts'
import { admitSite, prepareCall } from './reaching.ts'

const ONLY_READS = ['GET', 'HEAD', 'OPTIONS']

export const apiCall: Executor<'api_call'> = async (context, settings) => {
  const { method = 'GET', url } = settings
  const { revealed, call } = await prepareCall(context, settings)
  await admitSite(revealed, call)
  const { callApi } = await import('../connectors/http/api-call.ts')
  const send = (): ReturnType<typeof callApi> => callApi({ ...revealed, input: context.input.text }, call)
  return ONLY_READS.includes(method)
    ? context.record('request', send)
    : context.recordOnce('request', `${method} ${url}`, send)
}
