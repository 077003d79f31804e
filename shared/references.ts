import { AGENT_FILE_KINDS, AGENT_FOLDERS } from './agents/files.ts'
import { connectionPath } from './connections/connection.ts'
import { WORKFLOW_FOLDER, WORKFLOW_SUFFIX } from './flow/file/name.ts'
import type { EffectKind } from './permissions/effects.ts'
import type { Control, Names, Setting, Settings } from './schema/setting.ts'
import { isObject, isSame, type Json, type JsonObject, mapValues, own, toText } from './value.ts'

// Where one thing of a workspace names another. A setting says what it names, and all else follows from that: a rename
// rewrites those settings, and whatever a rename would change is what uses the thing.

export const NAMED_KINDS = ['workflows', 'connections', ...AGENT_FILE_KINDS] as const
export type NamedKind = (typeof NAMED_KINDS)[number]

export interface Rename {
  kind: NamedKind
  from: string
  to: string
}

const NAMED_BY_CONTROL: Partial<Record<Control, Names>> = {
  workflow: 'workflows',
  connection: 'connections',
  rules: 'permissions',
  file: 'paths',
  module: 'paths',
}

/** What the target of each kind of effect, or of a connection's approval, begins with. */
const NAMED_BY_EFFECT: Partial<Record<EffectKind | 'connection', Names>> = {
  connection: 'connections',
  script: 'skills',
  read: 'paths',
  write: 'paths',
}

/** The file, or for a skill the folder, that a thing of that name usually has. */
export function placeOf(kind: NamedKind, name: string): string {
  if (kind === 'workflows') return `${WORKFLOW_FOLDER}/${name}${WORKFLOW_SUFFIX}`
  if (kind === 'connections') return connectionPath(name)
  return `${AGENT_FOLDERS[kind]}/${name}${kind === 'skills' ? '' : '.md'}`
}

function renamedPath(path: string, { kind, from, to }: Rename): string {
  const [lead = ''] = /^(\.\/)*/.exec(path) ?? []
  const [rest, old] = [path.slice(lead.length), placeOf(kind, from)]
  return `${rest}/`.startsWith(`${old}/`) ? lead + placeOf(kind, to) + rest.slice(old.length) : path
}

/** Also for an effect or an approval, which are spelled as rules are. */
export function renamedRule(rule: string, rename: Rename): string {
  const [, head = '', kind = '', target = ''] = /^(\s*(\w+) *[(:][\s"']*)([^"')]*)/.exec(rule) ?? []
  const names = own(NAMED_BY_EFFECT, kind.toLowerCase())
  const tail = rule.slice(head.length + target.length)
  if (names === 'paths') return head + renamedPath(target, rename) + tail
  const isNamed = names === rename.kind && target.split('/')[0]?.trim() === rename.from
  return isNamed ? head + target.replace(rename.from, () => rename.to) + tail : rule
}

export function renamedRules(rules: readonly string[], renames: readonly Rename[]): string[] {
  return rules.map((rule) => renames.reduce(renamedRule, rule))
}

function renamedText(names: Names, text: string, rename: Rename): string {
  if (names === 'permissions') return renamedRule(text, rename)
  if (names === 'paths') return renamedPath(text, rename)
  if (names === 'tools' && rename.kind === 'connections')
    return text.replace(/(?<=(?:^|,)\s*action:)[^:]+(?=:)/g, (name) => (name === rename.from ? rename.to : name))
  if (names !== rename.kind) return text
  // A list may be one line with commas, and a workflow may have its slash.
  const isIt = (part: string): boolean => part.trim().replace(/^\//, '') === rename.from
  return isIt(text)
    ? text.replace(rename.from, () => rename.to)
    : text.replace(/[^,]+/g, (part) => (isIt(part) ? part.replace(rename.from, () => rename.to) : part))
}

export function renamedNames(names: Names, value: Json, rename: Rename): Json {
  if (Array.isArray(value)) return value.map((item) => renamedNames(names, item, rename))
  if (typeof value !== 'string' && typeof value !== 'number') return value
  const text = renamedText(names, String(value), rename)
  return text === String(value) ? value : text
}

function namedBy({ names, control }: Setting): Names | undefined {
  return names ?? NAMED_BY_CONTROL[control]
}

/** False for settings that no rename can change. */
export function mayName(settings: Settings): boolean {
  return Object.values(settings).some(
    (setting) =>
      namedBy(setting) ||
      [setting, ...Object.values(setting.variants ?? {})].some(({ parts }) => parts && mayName(parts)),
  )
}

function renamedValue(setting: Setting | undefined, value: Json, rename: Rename): Json {
  const names = setting && namedBy(setting)
  if (names) return renamedNames(names, value, rename)
  if (!isObject(value)) return value
  const parts = setting?.parts ?? own(setting?.variants ?? {}, toText(value.type ?? '').toLowerCase())?.parts
  return parts ? renamedValues(parts, value, rename) : value
}

/** The values may be as they are written, as they are read, or filled in. They stay the same object if none changes. */
export function renamedValues(settings: Settings, values: JsonObject, rename: Rename): JsonObject {
  const renamed = mapValues(values, (value, key) => renamedValue(own(settings, key), value, rename))
  return isSame(renamed, values) ? values : renamed
}

export function nameNow(kind: NamedKind, name: string, renames: readonly Rename[]): string {
  return renames.reduce((known, rename) => (rename.kind === kind && rename.from === known ? rename.to : known), name)
}

/** The renames that lead back. */
export function undone(renames: readonly Rename[]): Rename[] {
  return renames.map(({ kind, from, to }) => ({ kind, from: to, to: from })).reverse()
}
