import fs from 'node:fs'
import path from 'node:path'
import type { z } from 'zod'
import { Refusal } from '#shared/errors.ts'
import { setInYaml } from '#shared/flow/edit/splice.ts'
import { parseYaml } from '#shared/flow/yaml.ts'
import type { Rules } from '#shared/permissions/decide.ts'
import type { Mode } from '#shared/permissions/modes.ts'
import { ruleSets, type UserSettings, userSettings } from '#shared/settings.ts'
import { isObject, type Json, type KeyPath } from '#shared/value.ts'
import { decode, fileFault, stampOf, writeWhole } from './files.ts'
import { homeFolder } from './home.ts'
import { isFolder, workspaceAt } from './paths.ts'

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

/** A file that is wrong is refused at its line. It never counts as empty, which would drop its deny rules. */
function parseAs<T>(schema: z.ZodType<T>, file: string, text: string, pick = (data: Json): Json => data): T {
  const { data, faults, placeOf } = parseYaml(text)
  if (faults[0]) throw new Refusal(`${file}, line ${faults[0].line}: ${faults[0].message}`)
  const result = schema.safeParse(pick(data ?? {}))
  if (result.success) return result.data
  const [issue] = result.error.issues
  const way = (issue?.path ?? []) as KeyPath
  const key = way.findLast((part) => typeof part === 'string')
  const { line } = placeOf(issue?.code === 'unrecognized_keys' ? [...way, ...issue.keys] : way)
  throw new Refusal(`${file}, line ${line}: ${key ? `"${key}"` : 'It'} ${issue?.message}`)
}

function settingsText(): string {
  return fs.existsSync(settingsFile()) ? readText(settingsFile()) : ''
}

let latest: { stamp: string; settings: UserSettings } | undefined

/** The settings as they are now. It is cheap to ask often. */
export function readSettings(): UserSettings {
  const stamp = `${settingsFile()}:${stampOf(settingsFile())}`
  if (latest?.stamp !== stamp) latest = { stamp, settings: parseAs(userSettings, settingsFile(), settingsText()) }
  return latest.settings
}

let lastWrite: Promise<unknown> = Promise.resolve()

/** Changes one key and keeps every comment. Changes take turns, so that none undoes another. */
export function writeSetting(key: KeyPath, value: Json | undefined): Promise<void> {
  const write = lastWrite.then(() => {
    readSettings()
    const text = setInYaml(settingsText(), key, value)
    parseAs(userSettings, settingsFile(), text)
    return writeWhole(settingsFile(), text)
  })
  lastWrite = write.catch(() => undefined)
  return write
}

/** The key under `workspaces` that stands for this workspace, however it is spelled there. */
export function workspaceKey({ workspaces }: UserSettings, workspace: string): string {
  return Object.keys(workspaces).find((folder) => isFolder(folder) && workspaceAt(folder) === workspace) ?? workspace
}

/** The loosest mode that workflows may have in a workspace. */
export function workspaceMode(settings: UserSettings, workspace: string): Mode {
  return settings.workspaces[workspaceKey(settings, workspace)]?.mode ?? settings.mode
}

/** A file of `allow`, `ask` and `deny` rules, alone or under `permissions` as in the settings. */
export function readPolicy(file: string): Rules {
  return parseAs(ruleSets, file, readText(file), (data) => (isObject(data) && data.permissions) || data)
}
