import { readdirSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import type { JsonObject } from '../../value.ts'
import type { Form } from '../form.ts'
import { childIdsOf } from '../parts.ts'
import { withValue } from '../pointer.ts'

const library = dirname(createRequire(import.meta.url).resolve('@a2ui/web_core/v0_9'))
export const SCHEMAS = join(library, 'schemas')
const folder = join(SCHEMAS, 'catalogs/basic/examples')

/** The form that an example's messages end in, without the components that later ones replaced. */
function formOf(file: string): Form {
  const byId = new Map<string, JsonObject>()
  let data: JsonObject = {}
  for (const { updateComponents, updateDataModel } of JSON.parse(readFileSync(join(folder, file), 'utf8')).messages) {
    for (const component of updateComponents?.components ?? []) byId.set(component.id, component)
    if (updateDataModel) data = withValue(data, updateDataModel.path ?? '/', updateDataModel.value)
  }
  const shown = new Set(['root'])
  for (const id of shown) for (const child of childIdsOf(byId.get(id) ?? {})) shown.add(child.id)
  return { components: [...byId.values()].filter(({ id }) => shown.has(String(id))), data }
}

/** The examples that ship with the A2UI library. */
export const EXAMPLES = readdirSync(folder).map((name) => ({ name, form: formOf(name) }))
