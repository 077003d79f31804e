import fs from 'node:fs'
import path from 'node:path'
import { messageOf, Refusal } from '#shared/errors.ts'
import { readWorkerFile, WORKER_FOLDER, type WorkerFile, workerPath } from '#shared/triggers/file.ts'
import { readAgentText, writeInWorkspace } from './agent-files.ts'
import { fileCache, fileFault } from './files.ts'
import { isFolder } from './paths.ts'

export interface LoadedWorker extends WorkerFile {
  /** Null if it cannot be read. */
  text: string | null
}

/** A file whose name is in another letter case counts, so that it is told of and not passed over. */
export function workerNames(workspace: string): string[] {
  const folder = path.join(workspace, WORKER_FOLDER)
  const hasFile = (name: string): boolean =>
    ['WORKER.md', 'worker.md', 'Worker.md', 'WORKER.MD'].some((file) => fs.existsSync(path.join(folder, name, file)))
  return (isFolder(folder) ? fs.readdirSync(folder) : []).filter((name) => !/^\.|\\/.test(name) && hasFile(name)).sort()
}

function unreadable(message: string): LoadedWorker {
  return { ...readWorkerFile(''), text: null, problems: [{ line: 1, message }] }
}

const cached = fileCache<LoadedWorker>()

export function loadWorker(workspace: string, name: string): LoadedWorker {
  try {
    return cached(path.join(workspace, workerPath(name)), () => {
      const text = readAgentText(workspace, workerPath(name))
      return text === null ? unreadable('Name its file WORKER.md.') : { ...readWorkerFile(text), text }
    })
  } catch (error) {
    return unreadable(messageOf(error))
  }
}

export function writeWorker(workspace: string, name: string, content: string | Buffer): void {
  writeInWorkspace(workspace, workerPath(name), content)
}

/** Gives the bytes that it held. Other files in its folder stay. */
export function removeWorker(workspace: string, name: string): Buffer {
  const file = path.join(workspace, workerPath(name))
  const folder = path.dirname(file)
  try {
    if (!fs.statSync(file).isFile()) throw new Error('it is no ordinary file')
    const bytes = fs.readFileSync(file)
    fs.rmSync(file)
    if (fs.lstatSync(folder).isDirectory() && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder)
    return bytes
  } catch (error) {
    throw new Refusal(`${workerPath(name)} cannot be removed: ${fileFault(error)}.`)
  }
}
