import fs from 'node:fs'
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import { type Cause, codeOf, messageOf } from '#shared/errors.ts'
import { own } from '#shared/value.ts'

/**
 * Undefined if the bytes are not text in that encoding, or in the one that their byte-order mark names. `keepMark` is
 * for a file that is edited and written back in the same encoding.
 */
export function decode(bytes: Uint8Array, encoding = 'utf-8', { keepMark = false } = {}): string | undefined {
  try {
    return new TextDecoder((!keepMark && getBOMEncoding(bytes)) || encoding, {
      fatal: true,
      ignoreBOM: keepMark,
    }).decode(bytes)
  } catch {
    return undefined
  }
}

/** Changes whenever the file does. Undefined if there is none. */
export function stampOf(file: string): string | undefined {
  const stats = fs.statSync(file, { throwIfNoEntry: false })
  return stats && `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`
}

/** Keeps what was made of each file, until that file changes. */
export function fileCache<T>(): (file: string, make: () => T) => T {
  const made = new Map<string, { stamp: string | undefined; content: T }>()
  return (file, make) => {
    const stamp = stampOf(file)
    const known = made.get(file)
    if (known && known.stamp === stamp) return known.content
    const content = make()
    made.set(file, { stamp, content })
    return content
  }
}

const FAULTS = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a part of its path is a file, not a folder',
  EEXIST: 'a part of its path is a file, not a folder',
  EACCES: 'the system does not permit it',
  EPERM: 'the system does not permit it',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk is full',
  EBUSY: 'another program has it open',
  ENAMETOOLONG: 'its name is too long',
  ELOOP: 'its symbolic links go round in a circle',
  ERR_INVALID_ARG_VALUE: 'its name has a character that no file can have',
}

/** Why the system refused, to follow a colon. */
export function fileFault(error: unknown): string {
  return own(FAULTS, codeOf(error) ?? '') ?? messageOf(error)
}

/** Goes with a message that ends in `fileFault`. */
export function fileCause(error: unknown): Cause {
  return { code: 'file_unusable', details: { reason: fileFault(error), systemCode: codeOf(error) ?? '' } }
}
