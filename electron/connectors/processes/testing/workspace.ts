import fs from 'node:fs'
import { TestWorkspace } from '../../../testing/workspace.ts'

export const NEVER = new AbortController().signal

/** A workspace that lasts for one test. Its parent folder is the test's too, so `../x` makes a file outside it. */
export function workspaceWith(files: Record<string, string | Uint8Array> = {}): string {
  const space = new TestWorkspace()
  for (const [name, content] of Object.entries(files)) space.write(name, content)
  return space.folder
}

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0)
    // In a container, nothing may be there to collect an orphan that has ended.
    return process.platform !== 'linux' || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}
