import fs from 'node:fs'
import { Refusal } from '#shared/errors.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { decode, fileCause, fileFault, stampOf } from '../../workspace/files.ts'
import type { WorkspaceFile } from '../../workspace/paths.ts'
import { ruleAgainst } from '../read-rules.ts'

export const MOST_KEPT = 200

/** A module's workspace path, unless one of these rules covers it. */
export function unbarred(module: WorkspaceFile, barred: readonly string[]): string {
  const rule = ruleAgainst(barred, module)
  if (rule) throw new Refusal(`The rule ${rule} keeps a function from reading ${module.target}.`)
  return module.target
}

/** Gives what `make` makes of a module's source, and keeps it while the file is the same. */
export function fromSource<T>(make: (source: string, name: string) => T): (module: WorkspaceFile) => T {
  const kept = new Map<string, { stamp: string | undefined; made: T }>()
  return ({ file, target }) => {
    const key = `${file}\0${target}`
    const stamp = stampOf(file)
    const known = kept.get(key)
    if (known && known.stamp === stamp) return known.made
    const made = make(readSource(file, target), target)
    if (kept.size === MOST_KEPT) kept.clear()
    kept.set(key, { stamp, made })
    return made
  }
}

function readSource(file: string, name: string): string {
  try {
    const stats = fs.statSync(file)
    if (!stats.isFile()) throw new Error('it is no ordinary file')
    if (stats.size > LIMITS.fileBytes) throw new Error(`it is larger than ${megabytes(LIMITS.fileBytes)}`)
    const source = decode(fs.readFileSync(file))
    if (source === undefined) throw new Error('it is not UTF-8 text')
    return source
  } catch (error) {
    throw new Refusal(`${name} cannot be read: ${fileFault(error)}.`, fileCause(error))
  }
}
