import fs from 'node:fs'
import path from 'node:path'
import type { SeenFile } from '#shared/triggers/records.ts'
import { identityIn } from '../../workspace/identity.ts'
import { fileInWorkspace, isFolder } from '../../workspace/paths.ts'
import { versionOnDisk } from '../../workspace/versions.ts'

// What is on the disk where a trigger watches.

const STATS_AT_ONCE = 200

/** What browsers, editors and office programs write on the way to the real file. */
const UNFINISHED = /\.(part|partial|crdownload|download|tmp|swp)$|~$|(^|\/)~\$[^/]*$/i

export interface ScannedFile extends Omit<SeenFile, 'digest'> {
  touched: number
}

function sightingOf(stats: fs.Stats): ScannedFile {
  // The version leaves out what changes with the file's permissions or tags.
  return { version: `${stats.size}:${stats.mtimeMs}`, identity: identityIn(stats), touched: stats.ctimeMs }
}

export function looksTheSame(before: Omit<SeenFile, 'digest'> | undefined, now: ScannedFile): boolean {
  return before?.version === now.version && (before.identity ?? now.identity) === now.identity
}

export function isAsScanned(file: string, scanned: ScannedFile): boolean {
  const stats = fs.statSync(file, { throwIfNoEntry: false })
  return stats !== undefined && looksTheSame(scanned, sightingOf(stats))
}

/** Empty for a file that cannot be read, which is for its run to report. */
export async function digestOfFile(file: string): Promise<string> {
  return (await versionOnDisk(file).catch(() => null))?.digest ?? ''
}

/** The files that a glob matches, by their paths in the workspace. */
export async function scanFiles(workspace: string, glob: string): Promise<Map<string, ScannedFile>> {
  const { listFiles } = await import('../../connectors/documents/list-files.ts')
  const pattern = !/[*?{[]/.test(glob) && isFolder(path.join(workspace, glob)) ? glob.replace(/[/\\]?$/, '/') : glob
  // Scanners and cameras write SCAN.PDF.
  const files = await listFiles(workspace, pattern, new AbortController().signal, [], { caseSensitiveMatch: false })
  const found = new Map<string, ScannedFile>()
  for (let from = 0; from < files.length; from += STATS_AT_ONCE) {
    const some = files
      .slice(from, from + STATS_AT_ONCE)
      .filter((file) => UNFINISHED.test(glob) || !UNFINISHED.test(file))
    const stats = await Promise.all(some.map((file) => fs.promises.stat(path.join(workspace, file)).catch(() => null)))
    for (const [index, file] of some.entries()) if (stats[index]?.isFile()) found.set(file, sightingOf(stats[index]))
  }
  return found
}

/** The folder that a glob begins with, with its last slash. */
export function folderOf(glob: string): string {
  const fixed = glob.replaceAll('\\', '/').replace(/[*?[{(].*/s, '')
  return fixed.slice(0, fixed.lastIndexOf('/') + 1)
}

/** So that there is somewhere to drop a file. */
export function makeWatchedFolder(workspace: string, glob: string): void {
  try {
    fs.mkdirSync(path.dirname(fileInWorkspace(workspace, `${folderOf(glob)}any`).file), { recursive: true })
  } catch {
    // The watch is as good without it, and sees the folder when someone else makes it.
  }
}
