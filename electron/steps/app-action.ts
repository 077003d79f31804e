import { Refusal } from '#shared/errors.ts'
import { valueAt } from '#shared/forms/pointer.ts'
import { fitArguments } from '#shared/openapi/arguments.ts'
import type { Operation } from '#shared/openapi/operation.ts'
import type { Recipe } from '#shared/openapi/recipe.ts'
import type { StepContext } from '#shared/run/context.ts'
import { isReading, pagesOf } from '#shared/steps/action.ts'
import type { SettingsOf } from '#shared/steps/registry.ts'
import { isBlank, isSame, type Json, type JsonObject, type Value } from '#shared/value.ts'
import { siteThrough } from '../connectors/connections/sites.ts'
import type { Site } from '../connectors/http/auth.ts'
import { withFileLock } from '../connectors/saving/lock.ts'
import { reachConnection } from './connecting.ts'
import { admitSite } from './reaching.ts'

/** A model's null says that it leaves the argument out. A template's says that the value it stands for is missing. */
function refuseEmptyFilters({ filters = [] }: Recipe, given: JsonObject, written: Json | undefined): void {
  const empty = filters.find((name) => {
    const path = name.split('.')
    const value = valueAt(given, path)
    if (value === null)
      return [[], ...path.map((_, at) => path.slice(0, at + 1))].some(
        (keys) => typeof valueAt(written, keys) === 'string',
      )
    return value !== undefined && (Array.isArray(value) ? value.every(isBlank) : isBlank(value) || isSame(value, {}))
  })
  if (empty) throw new Refusal(`"${empty}" is empty, and the search would find them all.`)
}

/**
 * An action of a ready-made app. What it looks up is part of the one record, so a run that has waited never writes by
 * what it read before. `shown` are its arguments with no secret in them.
 */
export async function appAction(
  context: StepContext,
  settings: SettingsOf<'action'>,
  operation: Operation,
  recipe: Recipe,
  shown: JsonObject,
): Promise<Value> {
  const { connection: name, arguments: given = {} } = settings
  refuseEmptyFilters(recipe, given, context.rawSettings.arguments)
  const { revealed, call } = await reachConnection(context, name, 'api', { arguments: given })
  const siteOf = (request: Site): Site => siteThrough(context.workspace, name, revealed.connection, request)
  await admitSite(siteOf({ url: '' }), call)
  const { followRecipe } = await import('../connectors/connections/recipes.ts')
  const pages = pagesOf(settings, operation)
  const work = (): Promise<Value> =>
    followRecipe({
      operation,
      recipe,
      values: fitArguments(operation, revealed.settings.arguments).values,
      pages: pages?.type === 'first' ? undefined : pages,
      siteOf,
      call: { ...call, files: context.files },
    })
  if (isReading(operation)) return context.record('request', work)

  // Two items must not both find a sheet empty, and give it two headers.
  const inTurn = (): Promise<Value> =>
    withFileLock(`${context.workspace} ${name}`, () => context.signal.aborted, work, 'app-locks', 2)
  const details = [{ label: 'Its arguments', text: JSON.stringify(shown, null, 2) }]
  return context.recordOnce(
    'request',
    { action: `${name}: ${operation.title}`, details },
    recipe.look_up ? inTurn : work,
  )
}
