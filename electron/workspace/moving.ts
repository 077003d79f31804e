import fs from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { codeOf } from '#shared/errors.ts'

// Windows refuses a rename while either file is open, and a virus scanner or the search index opens every new file.

/** About 2.5 seconds in all. A file that is held for longer is open in a program such as Excel. */
const PAUSES_MS = [10, 20, 40, 80, 160, 320, 640, 1280]

function isHeld(error: unknown): boolean {
  return process.platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(codeOf(error) ?? '')
}

function versionOf(file: string): string {
  const stats = fs.statSync(file, { throwIfNoEntry: false })
  return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`
}

/** It gives up if `to` changes while it waits, since the program that held it was then saving it. */
export function moveSync(from: string, to: string): void {
  const replaced = process.platform === 'win32' && versionOf(to)
  for (let tries = 0; ; tries++) {
    try {
      fs.renameSync(from, to)
      return
    } catch (error) {
      const pause = PAUSES_MS[tries]
      if (!pause || !isHeld(error)) throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause)
      if (versionOf(to) !== replaced) throw error
    }
  }
}

/** For files that only Stepwell writes. */
export async function move(from: string, to: string): Promise<void> {
  for (const pause of PAUSES_MS) {
    try {
      return await fs.promises.rename(from, to)
    } catch (error) {
      if (!isHeld(error)) throw error
      await setTimeout(pause)
    }
  }
  await fs.promises.rename(from, to)
}
