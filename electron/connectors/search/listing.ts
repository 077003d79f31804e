import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { fileFormats, formatOf } from '#shared/file-formats.ts'
import { tidyPath } from '#shared/permissions/effects.ts'
import manifest from '../../../package.json' with { type: 'json' }
import { stampOf } from '../../workspace/files.ts'
import { fileInWorkspace, type WorkspaceFile } from '../../workspace/paths.ts'
import { listFiles } from '../documents/list-files.ts'
import { addedLanguages } from '../documents/pictures/languages.ts'
import { ruleAgainst } from '../read-rules.ts'
import { type Index, withIndex } from './database.ts'
import type { Remark } from './finding.ts'

/** `stamp` changes with the file, and with all that would make it read differently. */
export type Listed = WorkspaceFile & { stamp: string; isStale: boolean }

/** What Office keeps beside a document that is open. */
const OWNER_FILE = /(^|\/)~\$[^/]*$/

/** Resolving a path is slow, so it is done once for each folder, with a name that no file has, and for each link. */
function placer(workspace: string): (name: string) => WorkspaceFile {
  const [unused, folders] = [randomUUID(), new Map<string, WorkspaceFile>()]
  return (name) => {
    if (fs.lstatSync(`${workspace}/${name}`, { throwIfNoEntry: false })?.isSymbolicLink())
      return fileInWorkspace(workspace, name)
    const base = name.slice(name.lastIndexOf('/') + 1)
    const folder = name.slice(0, -base.length)
    const place = folders.get(folder) ?? fileInWorkspace(workspace, `./${folder}${unused}`)
    folders.set(folder, place)
    const beside = (other: string): string => other.slice(0, -unused.length) + base
    return { file: beside(place.file), target: beside(place.target), ...(place.via && { via: beside(place.via) }) }
  }
}

export function isCurrent(index: Index): (target: string, stamp: string) => boolean {
  const found = index.prepare('SELECT 1 FROM documents WHERE target = ? AND stamp = ? AND ifnull(retry_at > ?, 1)')
  return (target, stamp) => found.get(target, stamp, Date.now()) !== undefined
}

function forgetDeleted(index: Index, workspace: string, present: ReadonlySet<string>): number {
  const targets = index.prepare<[], string>('SELECT target FROM documents').pluck().all()
  const gone = targets.filter((target) => !present.has(target) && !fs.existsSync(path.join(workspace, target)))
  const forget = index.prepare('DELETE FROM documents WHERE target IN (SELECT value FROM json_each(?))')
  if (gone.length > 0) forget.run(JSON.stringify(gone))
  return gone.length
}

export type Listing = { workspace: string; pattern: string; deny: readonly string[] }

/** The files that a glob covers, each once, and how many more a rule denies. */
export async function listDocuments({
  workspace,
  pattern,
  deny,
}: Listing): Promise<{ files: Listed[]; unlisted: Remark[]; denied: number; hasDeleted: boolean }> {
  const unlisted: Remark[] = []
  function onUnlisted(file: string, reason: string): void {
    const target = tidyPath(path.relative(workspace, file))
    const isDenied = [target, `${target}/*`].some((name) => ruleAgainst(deny, { file, target: name }))
    if (!isDenied && !path.basename(file).startsWith('.'))
      unlisted.push({ target, fault: `${target} cannot be read: ${reason}.`, notes: [] })
  }
  const names = await listFiles(workspace, pattern, new AbortController().signal, [], { onUnlisted })
  const places = names.filter((name) => !OWNER_FILE.test(name)).map(placer(workspace))
  const allowed = places.filter((place) => ruleAgainst(deny, place) === undefined)
  const byTarget = Map.groupBy(allowed, ({ target }) => target)
  const languages = addedLanguages().join()
  return withIndex(workspace, (index) => {
    const isKnown = isCurrent(index)
    const files = [...byTarget.values()].flatMap((namesakes) => {
      const place = namesakes.find(({ via }) => !via) ?? namesakes[0]
      if (!place) return []
      const { isText, holdsFiles } = fileFormats[formatOf(place.target)]
      const stamp = `${stampOf(place.file)} ${manifest.version} ${isText && !holdsFiles ? '' : languages}`
      return { ...place, stamp, isStale: !isKnown(place.target, stamp) }
    })
    const hasDeleted = forgetDeleted(index, workspace, new Set(byTarget.keys())) > 0
    return { files, unlisted, denied: places.length - allowed.length, hasDeleted }
  })
}
