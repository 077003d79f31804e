import { messageOf, Refusal, withoutEffect } from '#shared/errors.ts'
import { valueAt } from '#shared/forms/pointer.ts'
import type { Operation } from '#shared/openapi/operation.ts'
import type { Recipe } from '#shared/openapi/recipe.ts'
import { requestOf } from '#shared/openapi/request.ts'
import type { EveryPage } from '#shared/steps/pages.ts'
import { isObject, type Json, type JsonObject, toText, toValue, type Value } from '#shared/value.ts'
import { type ApiCall, type ApiRequest, type ApiResult, callApi, callOneHost } from '../http/api-call.ts'
import type { Site } from '../http/auth.ts'
import type { Pair } from '../http/headers.ts'
import { callEveryPage } from '../http/pages.ts'
import { withMaskedErrors } from '../masking.ts'
import { RecipeScope } from './recipe-scope.ts'

export interface RecipeCall {
  operation: Operation
  recipe: Recipe
  /** Arguments that fit, with their secrets filled in. */
  values: JsonObject
  /** Left out where one request is wanted. */
  pages: EveryPage | undefined
  siteOf(request: Site): Site
  call: ApiCall
}

/** A null is left out, and a list gives its name once for each item. */
function pairsIn(query: Json): Pair[] {
  return Object.entries(isObject(query) ? query : {}).flatMap(([name, value]) =>
    [value ?? []].flat().map((item) => ({ name, value: toText(item) })),
  )
}

async function prepare(scope: RecipeScope, given: RecipeCall): Promise<ApiRequest | undefined> {
  const { operation, recipe, values, siteOf, call } = given
  const address = (written: string): string => toText(scope.fill(written, 'address'))
  for (const [name, url] of Object.entries(recipe.look_up ?? {}))
    scope.set(name, (await callApi(siteOf({ url: address(url) }), call)).data.body)
  if (scope.fill(recipe.skip_if ?? false) === true) return undefined
  const { url, query = null, ...content } = recipe.send ?? {}
  const usual = requestOf(operation, values)
  const own = Object.keys(content).length > 0 ? (scope.fill(content) as JsonObject) : usual
  const site = siteOf({ url: url ? address(url) : usual.url, headers: own === usual ? usual.headers : [] })
  return { ...own, ...site, method: usual.method, query: pairsIn(scope.fill(query)), input: '' }
}

async function resultOf(request: ApiRequest, { operation, pages, call }: RecipeCall): Promise<ApiResult> {
  if (pages) return callEveryPage(request, pages, call)
  // Another host needs a permission, which nobody can be asked for in the middle of a change.
  const result = await (operation.method === 'GET' ? callApi : callOneHost)(request, call)
  if (!('text' in result))
    throw new Refusal(`The request was sent on to ${result.url}. Check the connection’s address.`)
  if (!operation.pages) return result
  const body = valueAt(result.data.body, operation.pages.items?.split('.') ?? []) ?? []
  return { text: toValue(body).text, data: { ...result.data, body } }
}

/** Looks up what the request needs, sends it, and makes the result from the reply. */
export function followRecipe(given: RecipeCall): Promise<Value> {
  const { recipe, values, call } = given
  return withMaskedErrors(call, async () => {
    const scope = new RecipeScope({ args: values, body: values.body ?? {} }, recipe.let)
    const request = await prepare(scope, given).catch((error: unknown) => Promise.reject(withoutEffect(error)))
    const result = request && (await resultOf(request, given))
    const reply = result?.data.body ?? null
    scope.set('reply', reply)
    let made: Json
    try {
      made = recipe.give === undefined ? reply : scope.fill(recipe.give)
    } catch (error) {
      throw new Refusal(`The request was answered, but its reply cannot be used: ${messageOf(error)}`)
    }
    // A file that came as text keeps its own spelling.
    if (result && made === reply && typeof reply !== 'string') return { text: result.text, data: reply }
    return toValue(call.mask.json(made))
  })
}
