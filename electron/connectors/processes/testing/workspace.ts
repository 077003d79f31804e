import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { onTestFinished } from 'vitest'

export const NEVER = new AbortController().signal

/** A workspace that lasts for one test. Its parent folder is the test's too, so `../x` makes a file outside it. */
export function workspaceWith(files: Record<string, string | Uint8Array> = {}): string {
  const parent = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'stepwell-')))
  onTestFinished(() => fs.rmSync(parent, { recursive: true, force: true }))
  const workspace = path.join(parent, 'workspace')
  fs.mkdirSync(workspace)
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(workspace, name)), { recursive: true })
    fs.writeFileSync(path.join(workspace, name), content)
  }
  return workspace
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
