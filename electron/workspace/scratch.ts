import fs from 'node:fs'
import path from 'node:path'
import { homeFolder } from './home.ts'

const KEPT_MS = 86_400_000

const allScratch = (): string => path.join(homeFolder(), 'scratch')

/** A new, private folder for copies of a run's files. Unlike one in the system's, it goes in a day even after a crash. */
export function scratchFolder(): string {
  fs.mkdirSync(allScratch(), { recursive: true, mode: 0o700 })
  return fs.mkdtempSync(allScratch() + path.sep)
}

export function removeOldScratch(): void {
  for (const name of fs.existsSync(allScratch()) ? fs.readdirSync(allScratch()) : []) {
    const folder = path.join(allScratch(), name)
    try {
      if (fs.statSync(folder).mtimeMs < Date.now() - KEPT_MS) fs.rmSync(folder, { recursive: true })
    } catch {
      // Another program still has a file of it open.
    }
  }
}
