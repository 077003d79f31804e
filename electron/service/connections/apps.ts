import type { AppListing } from '#shared/api/connections.ts'
import { isDatabase } from '#shared/connections/connection.ts'
import { present } from '#shared/errors.ts'
import type { OperationSummary } from '#shared/openapi/operation.ts'
import { descriptionInFile } from '../../connectors/connections/description-files.ts'
import { APPS, appFile } from '../../workspace/apps.ts'
import { loadConnections } from '../../workspace/connection-files.ts'

const operationsOf = (app: string): OperationSummary[] => descriptionInFile(appFile(app)).operations

export function listApps(workspace: string): AppListing[] {
  const all = Object.entries(loadConnections(workspace))
  return APPS.names().map((app) => ({
    ...present(APPS.get(app)),
    operations: operationsOf(app),
    connections: all.flatMap(([name, { connection }]) =>
      connection && !isDatabase(connection) && connection.app === app ? name : [],
    ),
  }))
}

/** The app that a missing connection was for, as far as its name or the actions that are asked of it tell. */
export function likelyApp(name: string, actions: readonly string[]): string | undefined {
  if (APPS.names().includes(name)) return name
  const hasAll = (app: string): boolean => actions.every((id) => operationsOf(app).some((one) => one.id === id))
  const [only, another] = actions.length > 0 ? APPS.names().filter(hasAll) : []
  return another ? undefined : only
}
