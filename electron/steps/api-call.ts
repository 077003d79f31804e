import type { StepContext } from '#shared/run/context.ts'
import type { SettingsOf } from '#shared/steps/registry.ts'
import { toText } from '#shared/value.ts'
import { siteThrough } from '../connectors/connections/sites.ts'
import type { ApiRequest, ApiResult } from '../connectors/http/api-call.ts'
import type { Pair } from '../connectors/http/headers.ts'
import { asksForPlace } from '../connectors/http/more.ts'
import { withMaskedErrors } from '../connectors/masking.ts'
import { reachConnection, throughConnection } from './connecting.ts'
import type { Executor } from './executor.ts'
import { prepareCall, type Reach } from './reaching.ts'
import { sendRequest } from './requesting.ts'

/** Whether the file itself chooses a page, as a loop over pages does. */
function choosesPage({ rawSettings: { url = '', query = [] } }: StepContext): boolean {
  const pairs = (query as Pair[]).map(({ name, value }): [string, string | null] => [name, value])
  return asksForPlace([...new URLSearchParams(toText(url).replace(/^[^?]*/, '')), ...pairs])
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

async function send(context: StepContext, settings: SettingsOf<'api_call'>): Promise<ApiResult> {
  const { revealed, call } = await prepare(context, settings)
  const cure = 'Under “Pages” (pages), say how to fetch them all, or that the first is enough.'
  const request = { ...revealed, input: context.input.text }
  return sendRequest(context, settings, request, call, choosesPage(context) ? undefined : cure)
}

export const apiCall: Executor<'api_call'> = (context, settings) =>
  settings.connection === undefined
    ? send(context, settings)
    : throughConnection(context, settings.connection, () => send(context, settings))
