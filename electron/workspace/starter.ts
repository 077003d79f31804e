import fs from 'node:fs'
import path from 'node:path'
import { WORKFLOW_FOLDER } from '#shared/flow/file/name.ts'
import { APP_ROOT, starterFolder } from './home.ts'
import { moveSync } from './moving.ts'
import { isFolder, workspaceAt } from './paths.ts'

// fs.cp cannot read from inside the packaged app's archive.
function copyFolder(from: string, to: string): void {
  fs.mkdirSync(to, { recursive: true })
  for (const name of fs.readdirSync(from)) {
    if (isFolder(path.join(from, name))) copyFolder(path.join(from, name), path.join(to, name))
    else fs.writeFileSync(path.join(to, name), fs.readFileSync(path.join(from, name)))
  }
}

/** Makes the starter workspace if it is not there. Once made, it is the user's and is never written again. */
export function ensureStarter(): string {
  const folder = starterFolder()
  if (!isFolder(folder)) {
    const unfinished = `${folder}.new`
    try {
      copyFolder(path.join(APP_ROOT, 'workflows/starter-files'), unfinished)
      copyFolder(path.join(APP_ROOT, 'workflows/starter'), path.join(unfinished, WORKFLOW_FOLDER))
      moveSync(unfinished, folder)
    } finally {
      fs.rmSync(unfinished, { recursive: true, force: true })
    }
  }
  return workspaceAt(folder)
}
