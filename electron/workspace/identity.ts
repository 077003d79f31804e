import fs from 'node:fs'
import path from 'node:path'
import { stampOf } from './files.ts'
import { isFolder, realPath } from './paths.ts'

/**
 * What a file or a folder keeps when it is renamed or moved on its disk, and no copy has. Null on a disk that does not
 * say when things were made, since the number alone is soon given to another.
 */
export function identityIn({ ino, birthtimeMs }: fs.Stats): string | null {
  return ino > 0 && birthtimeMs > 0 ? `${ino}:${birthtimeMs}` : null
}

/** Null too if it cannot be reached. */
export function identityOf(place: string): string | null {
  try {
    return identityIn(fs.statSync(place))
  } catch {
    return null
  }
}

/** The folders that were looked through in vain, and how each was then. */
const searched = new Map<string, string | undefined>()

/** Where a folder is now, if it or one above it was only renamed. */
export function findRenamed(folder: string, identity: string): string | undefined {
  let parent = path.dirname(folder)
  while (!isFolder(parent) && parent !== path.dirname(parent)) parent = path.dirname(parent)
  const [, ...below] = path.relative(parent, folder).split(path.sep)
  try {
    const [search, stamp] = [`${identity} ${parent}`, stampOf(parent)]
    if (searched.get(search) === stamp) return undefined
    const found = fs
      .readdirSync(parent, { withFileTypes: true })
      .flatMap((entry) => (entry.isDirectory() ? path.join(parent, entry.name, ...below) : []))
      .find((place) => identityOf(place) === identity)
    if (!found) searched.set(search, stamp)
    return found && realPath(found)
  } catch {
    return undefined
  }
}
