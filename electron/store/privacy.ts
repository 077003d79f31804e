import fs from 'node:fs'
import path from 'node:path'

/** A folder closes all that is in it. The home folder itself may be one that others use too, so it is left as it is. */
const PRIVATE = [
  'stepwell.db',
  'stepwell.db-wal',
  'stepwell.db-shm',
  'settings.yaml',
  'logs',
  'files',
  'damaged',
  'secret-names',
  'window',
]

/** Takes away whatever access others have to what is in Stepwell's own folder. */
export function keepPrivate(home: string): void {
  if (process.platform === 'win32') return
  for (const file of PRIVATE.map((name) => path.join(home, name))) {
    try {
      const mode = fs.statSync(file, { throwIfNoEntry: false })?.mode ?? 0
      if (mode & 0o077) fs.chmodSync(file, mode & 0o700)
    } catch {
      // Another user's file, as settings from an administrator are, or a disk that has no permissions.
    }
  }
}

/** Makes an empty file that only its owner can open, unless it is there. SQLite gives its own files the same mode. */
export function createPrivate(file: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 })
  // Closing a file that this process has open already would drop SQLite's locks on it.
  if (!fs.existsSync(file)) fs.appendFileSync(file, '', { mode: 0o600 })
}
