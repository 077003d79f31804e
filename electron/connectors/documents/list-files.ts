import fs from 'node:fs'
import path from 'node:path'
import { type FileSystemAdapter, glob } from 'tinyglobby'
import { codeOf, Refusal } from '#shared/errors.ts'
import { excerpt } from '#shared/wording.ts'
import { fileFault } from '../../workspace/files.ts'
import { fileInWorkspace } from '../../workspace/paths.ts'
import { ruleAgainst } from '../read-rules.ts'

type Listed = (error: Error | null, entries: fs.Dirent[]) => void

interface Options {
  caseSensitiveMatch?: boolean
  /** Hears of a folder or a link that the walk cannot enter, with a reason to follow a colon. */
  onUnlisted?(file: string, reason: string): void
}

/** The workspace's files that match a glob, sorted. Names that begin with a dot match only where the glob has one. */
export async function listFiles(
  workspace: string,
  pattern: string,
  signal: AbortSignal,
  deny: readonly string[] = [],
  { caseSensitiveMatch = true, onUnlisted }: Options = {},
): Promise<string[]> {
  const tidy = pattern
    .trim()
    .replace(/\\(?![()[\]{}])/g, '/')
    .replace(/\/$/, '/*')
  if (tidy === '') throw new Refusal('The path is empty. Give a glob such as orders/*.csv.')
  // Says so where the fixed part of the glob leaves the workspace. The walk below would only find nothing.
  const fixed = tidy.replace(/[^/]*[*?[{(].*/s, '*')
  if (/(^|[/{,])\.\.([/},]|$)/.test(tidy.slice(fixed.length - 1)) && fixed !== tidy) {
    throw new Refusal(`The glob "${excerpt(pattern, 200)}" cannot have ".." after a wildcard.`)
  }
  fileInWorkspace(workspace, fixed)

  const isInside = (file: string): boolean => {
    try {
      return Boolean(fileInWorkspace(workspace, path.resolve(file)))
    } catch {
      return false
    }
  }
  // The walk never sees what lies outside, so a link to a vast folder costs nothing.
  const readdir = (folder: string, _options: unknown, done: Listed): void => {
    if (!isInside(folder)) done(null, [])
    else {
      fs.readdir(folder, { withFileTypes: true }, (error, entries = []) => {
        if (error && !/^ENO(ENT|TDIR)$/.test(codeOf(error) ?? '')) onUnlisted?.(folder, fileFault(error))
        const { inside = [], outside = [] } = Object.groupBy(entries, (entry) =>
          !entry.isSymbolicLink() || isInside(path.join(folder, entry.name)) ? 'inside' : 'outside',
        )
        for (const { name } of outside) onUnlisted?.(path.join(folder, name), 'it is a link that leaves the workspace')
        done(error, inside)
      })
    }
  }
  const files = await glob(tidy, {
    cwd: workspace,
    expandDirectories: false,
    caseSensitiveMatch,
    signal,
    fs: { readdir } as FileSystemAdapter,
  })
  signal.throwIfAborted()
  const isDenied = (file: string): boolean => ruleAgainst(deny, fileInWorkspace(workspace, file)) !== undefined
  return (deny.length > 0 ? files.filter((file) => !isDenied(file)) : files).sort()
}
