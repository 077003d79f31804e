import fs from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import { isMap, isScalar } from 'yaml'
import { z } from 'zod'
import { present, Refusal } from '#shared/errors.ts'
import { setInYaml } from '#shared/flow/edit/splice.ts'
import { type ParsedYaml, parseYaml } from '#shared/flow/file/yaml.ts'
import type { Rules } from '#shared/permissions/decide.ts'
import type { Mode } from '#shared/permissions/modes.ts'
import { explainIssue } from '#shared/schema/schemas.ts'
import { ruleSets, type UserSettings, userSettings } from '#shared/settings.ts'
import { isObject, type Json, type KeyPath } from '#shared/value.ts'
import { decode, fileCache, fileFault } from './files.ts'
import { homeFolder } from './home.ts'
import { isFolder, realPath, workspaceAt } from './paths.ts'
import { writeWhole } from './writing.ts'

export function settingsFile(): string {
  return path.join(homeFolder(), 'settings.yaml')
}

function readText(file: string): string {
  let bytes: Buffer
  try {
    bytes = fs.readFileSync(file)
  } catch (error) {
    throw new Refusal(`${file} cannot be read: ${fileFault(error)}.`)
  }
  const text = decode(bytes, 'utf-8', { keepMark: true })
  if (text === undefined) throw new Refusal(`${file} is not UTF-8 text. Save it as UTF-8.`)
  return text
}

function isText(path: KeyPath): boolean {
  return path.at(-1) === 'agent' || path.at(-1) === 'topic' || (path[0] === 'email' && path.at(-1) !== 'port')
}

export function parseSettingsYaml(text: string): ParsedYaml {
  return parseYaml(text, isText)
}

/** A file that is wrong is refused at its line. It never counts as empty, which would drop its deny rules. */
function parseAs<T>(schemaFor: (data: Json) => z.ZodType<T>, file: string, text: string): T {
  const { data, faults, placeOf } = parseSettingsYaml(text)
  if (faults[0]) throw new Refusal(`${file}, line ${faults[0].line}: ${faults[0].message}`)
  const result = schemaFor(data ?? {}).safeParse(data ?? {})
  if (result.success) return result.data
  const { path: way, message } = explainIssue(present(result.error.issues[0]))
  throw new Refusal(`${file}, line ${placeOf(way).line}: ${message}`)
}

function parseSettings(text: string): UserSettings {
  return parseAs(() => userSettings, settingsFile(), text)
}

function settingsText(): string {
  // A link to a file that is away is not the same as no file.
  return fs.lstatSync(settingsFile(), { throwIfNoEntry: false }) ? readText(settingsFile()) : ''
}

const cached = fileCache<UserSettings>()

/** The settings as they are now. It is cheap to ask often. */
export function readSettings(): UserSettings {
  return cached(settingsFile(), () => parseSettings(settingsText()))
}

/** Changes one key and keeps every comment. */
export async function writeSetting(key: KeyPath, value: Json | undefined): Promise<void> {
  readSettings()
  writeSettings(setInYaml(settingsText(), key, value))
}

function writeSettings(text: string): void {
  parseSettings(text)
  try {
    writeWhole(settingsFile(), text, { mode: 0o600 })
  } catch (error) {
    throw new Refusal(`${settingsFile()} cannot be written: ${fileFault(error)}.`)
  }
}

/** The key under `workspaces` that stands for this workspace, however it is spelled there. */
export function workspaceKey({ workspaces }: UserSettings, workspace: string): string {
  const isThisOne = (key: string): boolean => {
    const folder = key.replace(/^~/, homedir)
    return isFolder(folder) && workspaceAt(folder) === workspace
  }
  return Object.keys(workspaces).find(isThisOne) ?? workspace
}

/** What is set for a workspace goes with it, unless something is set for the new place already. */
export function moveSettings(from: string, to: string): void {
  let settings: UserSettings
  try {
    settings = readSettings()
  } catch (error) {
    // Settings that are wrong hold a move up only if they may be about this workspace.
    if (settingsText().includes(path.basename(from))) throw error
    return
  }
  const leadsThere = (key: string): boolean => {
    try {
      return realPath(path.resolve(key.replace(/^~/, homedir))) === from
    } catch {
      return false
    }
  }
  const key = Object.keys(settings.workspaces).find((key) => key === from || leadsThere(key))
  if (key === undefined || Object.hasOwn(settings.workspaces, workspaceKey(settings, to))) return
  const text = settingsText()
  const entries = parseYaml(text).document.get('workspaces')
  const written = isMap(entries) && entries.items.find((entry) => isScalar(entry.key) && entry.key.value === key)?.key
  const [start, end] = present(isScalar(written) ? written.range : undefined, 'The workspace’s line in the settings')
  writeSettings(text.slice(0, start) + JSON.stringify(to) + text.slice(end))
}

/** Undefined for the built-in one. */
export function activeAgent(settings: UserSettings, workspace: string): string | undefined {
  return settings.workspaces[workspaceKey(settings, workspace)]?.agent ?? settings.agent
}

export function clusterOf(settings: UserSettings, workspace: string): UserSettings['cluster'] {
  return settings.workspaces[workspaceKey(settings, workspace)]?.cluster ?? settings.cluster
}

/** The loosest mode that workflows may have in a workspace. */
export function workspaceMode(settings: UserSettings, workspace: string): Mode {
  return settings.workspaces[workspaceKey(settings, workspace)]?.mode ?? settings.mode
}

/** In dollars a month. */
export function workspaceBudget(settings: UserSettings, workspace: string): number | undefined {
  return settings.workspaces[workspaceKey(settings, workspace)]?.monthly_budget
}

/** A file of `allow`, `ask` and `deny` rules, alone or under `permissions` as in the settings. */
export function readPolicy(file: string): Rules {
  const nested = z.object({ permissions: ruleSets }).transform(({ permissions }) => permissions)
  // With rules in both places, "permissions" is refused as a stray key, so that neither set is dropped.
  const isNested = (data: Json): boolean =>
    isObject(data) && 'permissions' in data && !['allow', 'ask', 'deny'].some((key) => key in data)
  return parseAs((data) => (isNested(data) ? nested : ruleSets), file, readText(file))
}
