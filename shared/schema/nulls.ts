import { Refusal } from '../errors.ts'
import type { SecretMention } from '../secrets.ts'
import { isObject, type Json, type JsonObject, type KeyPath, own } from '../value.ts'
import type { Setting, Settings } from './setting.ts'

export function gaveNull(path: KeyPath): Refusal {
  return new Refusal(`"${path.join('.')}" needs a value, but its template gave null.`)
}

/** One setting's value without the parts and lines of it that gave null. */
function pruned(setting: Setting | undefined, value: Json, secrets: SecretMention[], path: KeyPath): Json {
  if (setting?.variants && isObject(value))
    return withoutNulls(own(setting.variants, String(value.type))?.parts ?? {}, value, secrets, path)
  if (!Array.isArray(value) || (setting?.control !== 'lines' && setting?.control !== 'pairs')) return value
  // A header or a query value that is null is left out as the request is made.
  const isGiven = (line: Json): boolean => (isObject(line) ? line.name : line) !== null
  for (const { path: place } of secrets) {
    if (path.some((key, depth) => place[depth] !== key)) continue
    const index = Number(place[path.length])
    place[path.length] = isGiven(value[index] ?? null) ? value.slice(0, index).filter(isGiven).length : -1
  }
  return value.length === 0 || value.some(isGiven) ? value.filter(isGiven) : null
}

/**
 * Settings whose templates are filled in, without what gave null: an optional setting, an optional part of one, or a
 * line of a list. Inside data, such as a JSON body, null is a value. The `secrets` in a list move up with its lines.
 */
export function withoutNulls(
  settings: Settings,
  filled: JsonObject,
  secrets: SecretMention[],
  base: KeyPath = [],
): JsonObject {
  const kept = { ...filled }
  for (const key in filled) {
    const given = filled[key] ?? null
    if (typeof given !== 'object') continue
    const [setting, path] = [own(settings, key), [...base, key]]
    const lines = setting?.control === 'lines' && Array.isArray(given) ? given : [given]
    if (setting?.refusesNull && lines.includes(null)) throw gaveNull(path)
    const value = pruned(setting, given, secrets, path)
    if (value !== null || (setting?.required && setting.control === 'value')) kept[key] = value
    else if (setting?.required) throw gaveNull(path)
    else delete kept[key]
  }
  return kept
}
