import fs from 'node:fs'
import type { ApiConnection } from '#shared/connections/connection.ts'
import { codeOf, messageOf, Refusal, toFailure } from '#shared/errors.ts'
import type { Description } from '#shared/openapi/description.ts'
import { isAddress, type Operation, type OperationEntry } from '#shared/openapi/operation.ts'
import { nearMiss, suggestion } from '#shared/wording.ts'
import { appFile } from '../../workspace/apps.ts'
import { findConnection } from '../../workspace/connection-files.ts'
import { fileFault } from '../../workspace/files.ts'
import { fileInWorkspace } from '../../workspace/paths.ts'
import { descriptionInFile, keptFile, readAhead } from './description-files.ts'

/** A connection as its file has it, with no secret filled in. */
export type NamedConnection = { workspace: string; name: string; connection: ApiConnection }

/** Where the description that was fetched from an address is kept. */
export function fetchedFile(workspace: string, address: string): string {
  return keptFile(`${workspace}\n${address}`, 'txt')
}

export function isUnfetched({ workspace, connection: { openapi = '' } }: NamedConnection): boolean {
  return isAddress(openapi) && !fs.existsSync(fetchedFile(workspace, openapi))
}

export function unusable({ name, connection }: NamedConnection, error: unknown): Refusal {
  const reason = codeOf(error) ? `It cannot be read: ${fileFault(error)}. Check "openapi".` : messageOf(error)
  const source = connection.openapi ?? connection.app
  return new Refusal(
    `The description of the connection "${name}", ${source}, cannot be used. ${reason}`,
    toFailure(error),
  )
}

/** Everything that uses a connection's description gets it from here. It never goes out to the web. */
export function descriptionOf(named: NamedConnection): Description {
  const { workspace, name, connection } = named
  const { app, openapi } = connection
  if (app !== undefined) return descriptionInFile(appFile(app))
  if (openapi === undefined)
    throw new Refusal(`The connection "${name}" has no actions. Give it an OpenAPI description, or use Call an API.`)
  if (isUnfetched(named))
    throw new Refusal(
      `The description of the connection "${name}" has not been fetched yet. The first run does that. To do it now, use Studio › Connections, or \`stepwell connect ${name} --refresh\`.`,
    )
  try {
    return descriptionInFile(
      isAddress(openapi) ? fetchedFile(workspace, openapi) : fileInWorkspace(workspace, openapi).file,
    )
  } catch (error) {
    throw unusable(named, error)
  }
}

/** Comes before `descriptionOf` where there is time to wait. That tells of whatever goes wrong here. */
export async function prepareDescription({ workspace, connection: { openapi } }: NamedConnection): Promise<void> {
  try {
    if (openapi !== undefined && !isAddress(openapi)) await readAhead(fileInWorkspace(workspace, openapi).file)
  } catch {}
}

/** Only a suggestion: a description never decides where credentials go. */
export function suggestedAddress({ openapi = '' }: ApiConnection, { server = '/' }: Description): string | undefined {
  return URL.parse(server, isAddress(openapi) ? openapi : undefined)?.href.replace(/\/$/, '')
}

/** What a connection sends by itself is not asked of its steps. */
function withoutOwn(operation: Operation, { headers = [], auth, base_url = '' }: ApiConnection): Operation {
  const sent = [
    ...headers.map(({ name }) => `header ${name}`),
    ...Array.from(URL.parse(base_url)?.searchParams.keys() ?? [], (name) => `query ${name}`),
    ...(auth?.type === 'api_key' ? [`${auth.in ?? 'header'} ${auth.name}`] : []),
  ].map((place) => place.toLowerCase())
  const isAccepting = sent.includes('header accept')
  return {
    ...operation,
    accepts: isAccepting ? undefined : operation.accepts,
    parameters: operation.parameters.filter((one) => !sent.includes(`${one.in} ${one.name.toLowerCase()}`)),
  }
}

/** `id` is an `operationId`, or a method with a path. */
export async function lookUpOperation(named: NamedConnection, id: string): Promise<OperationEntry> {
  await prepareDescription(named)
  const { name, connection } = named
  let description: Description
  try {
    description = descriptionOf(named)
  } catch (error) {
    return { at: 'connection', fault: messageOf(error), ...(isUnfetched(named) && { isUnfetched: true }) }
  }
  if (connection.base_url === undefined) {
    const suggested = suggestedAddress(connection, description)
    const hint = suggested ? ` Its description suggests ${suggested}.` : ''
    return { at: 'connection', fault: `The connection "${name}" needs a "base_url".${hint}` }
  }
  const { operations } = description
  const summary =
    operations.find((one) => one.id === id) ?? operations.find((one) => `${one.method} ${one.path}` === id)
  if (!summary) {
    const ids = operations.map((one) => one.id)
    const fault = `The connection "${name}" has no operation "${id}".${suggestion(id, ids)}`
    return { at: 'operation', fault, known: [nearMiss(id, ids) ?? []].flat() }
  }
  try {
    const operation = withoutOwn(description.read(summary), connection)
    // A recipe's templates run with no clock on them, and make requests that its route does not show.
    if (operation.recipe && connection.app === undefined)
      throw new Refusal(`${id} has "x-stepwell", which only a ready-made app may have. Take that out, or use "app".`)
    return { operation }
  } catch (error) {
    return { at: 'operation', fault: unusable(named, error).message }
  }
}

/** Its method and path, by which an edit of a description's file can be told. A fetched one changes only on request. */
export function routeOf(workspace: string, name: string, id: string): string {
  try {
    const connection = findConnection(workspace, name, 'api')
    if (isAddress(connection.openapi ?? '')) return ''
    const summary = descriptionOf({ workspace, name, connection }).operations.find((one) => one.id === id)
    return summary ? `${summary.method} ${summary.path}` : ''
  } catch {
    return ''
  }
}
