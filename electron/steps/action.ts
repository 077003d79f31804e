import { Refusal } from '#shared/errors.ts'
import { fitArguments, withWrittenNulls } from '#shared/openapi/arguments.ts'
import { type Operation, operationKey } from '#shared/openapi/operation.ts'
import { isJsonType } from '#shared/openapi/parameters.ts'
import { type OperationRequest, requestOf } from '#shared/openapi/request.ts'
import type { StepContext } from '#shared/run/context.ts'
import { isReading, pagesOf, pagingFault } from '#shared/steps/action.ts'
import type { SettingsOf } from '#shared/steps/registry.ts'
import { isObject, type JsonObject, parseJson, toText, toValue, type Value } from '#shared/value.ts'
import { isUnfetched, lookUpOperation } from '../connectors/connections/descriptions.ts'
import { siteThrough } from '../connectors/connections/sites.ts'
import type { ApiResult } from '../connectors/http/api-call.ts'
import { asksForPlace } from '../connectors/http/more.ts'
import { withMaskedErrors } from '../connectors/masking.ts'
import { findConnection } from '../workspace/connection-files.ts'
import { appAction } from './app-action.ts'
import { reachConnection, throughConnection } from './connecting.ts'
import type { Executor } from './executor.ts'
import { prepareCall } from './reaching.ts'
import { sendRequest } from './requesting.ts'

/** Fetches the connection's description first, if this machine has never had it. */
export async function findOperation(context: StepContext, name: string, id: string): Promise<Operation> {
  const { workspace } = context
  const named = { workspace, name, connection: findConnection(workspace, name, 'api') }
  if (isUnfetched(named)) {
    const { fetchDescription } = await import('../connectors/connections/fetch-description.ts')
    await fetchDescription(named, (await prepareCall(context, null, [])).call, async (url) => {
      const { revealed, call } = await reachConnection(context, name, 'api', {})
      return { site: siteThrough(workspace, name, revealed.connection, { url }), call }
    })
  }
  const { operation, fault } = await lookUpOperation(named, id)
  if (!operation) throw new Refusal(fault)
  return operation
}

/** Pages are counted from 1, unless the description starts them at 0. */
function fromFirstPage(operation: Operation, settings: SettingsOf<'action'>, given: JsonObject): JsonObject {
  const pages = pagesOf(settings, operation)
  const page = pages?.type === 'number' && operation.parameters.find(({ name }) => name === pages.parameter)
  return page && (page.schema.default ?? page.schema.minimum) === 0
    ? { ...given, [page.key]: given[page.key] ?? 0 }
    : given
}

function bodyOf({ text, data: { body, headers } }: ApiResult): Value {
  if (typeof body !== 'string') return { text, data: body }
  const isJson = isObject(headers) && isJsonType(toText(headers['content-type'] ?? ''))
  const isPlainValue = isJson && /^\s*(true|false|null|-?(0|[1-9]\d*)(\.\d+)?|"[^"\\\n]*")\s*$/.test(body)
  return isPlainValue ? toValue(parseJson(body)) : { text, data: null }
}

async function act(context: StepContext, settings: SettingsOf<'action'>): Promise<Value> {
  const { connection: name, arguments: given = {} } = settings
  const operation = await findOperation(context, name, settings.operation)
  // The check knew nothing of the operation if this run has fetched its description.
  const unpaged = pagingFault(settings, operation)
  if (unpaged) throw new Refusal(unpaged)
  if (isReading(operation)) context.noteReading(operationKey(name, settings.operation))
  // Before anyone is asked for permission, and with no secret in what is said or recorded.
  const { values, misfits } = fitArguments(operation, fromFirstPage(operation, settings, given), (text) =>
    context.secrets.some(({ key }) => text.includes(`{secrets:${key}}`)) ? {} : undefined,
  )
  const faults = misfits.filter(({ kind }) => kind !== 'unlisted' && kind !== 'misspelt')
  if (faults.length > 0) {
    const told = faults.slice(0, 5).map(({ message }) => message)
    throw new Refusal(`The arguments do not fit ${operation.id} of the connection "${name}". ${told.join(' ')}`)
  }
  const written = isObject(context.rawSettings.arguments) ? context.rawSettings.arguments : {}
  const requestFor = (fitted: JsonObject): OperationRequest =>
    requestOf(operation, withWrittenNulls(fitted, { body: written.body ?? {} }))
  const shown = { ...requestFor(values), connection: name, pages: pagesOf(settings, operation) }
  if (operation.recipe) return appAction(context, settings, operation, operation.recipe, values)

  const { revealed, call } = await reachConnection(context, name, 'api', { arguments: given })
  const request = await withMaskedErrors(call, async () => {
    const filled = fitArguments(operation, fromFirstPage(operation, settings, revealed.settings.arguments))
    const own = requestFor(filled.values)
    if (operation.accepts) own.headers.push({ name: 'Accept', value: operation.accepts })
    return { ...own, ...siteThrough(context.workspace, name, revealed.connection, own), input: '' }
  })
  const choosesPage = asksForPlace(
    Object.entries(written).map(([key, value]) => [key, value === null ? null : toText(value)]),
  )
  const cure = 'Set "all_pages" to true to fetch them all, or to false if one is enough.'
  return bodyOf(await sendRequest(context, shown, request, call, choosesPage ? undefined : cure))
}

export const action: Executor<'action'> = (context, settings) =>
  throughConnection(context, settings.connection, () => act(context, settings))
