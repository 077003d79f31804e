import fs from 'node:fs'
import path from 'node:path'
import { messageOf, Refusal } from '#shared/errors.ts'
import { readTriggerFile, TRIGGER_FOLDER, type TriggerFile, triggerPath } from '#shared/triggers/file.ts'
import { readAgentText, writeInWorkspace } from './agent-files.ts'
import { fileCache, fileFault } from './files.ts'
import { isFolder } from './paths.ts'

export interface LoadedTrigger extends TriggerFile {
  /** Null if it cannot be read. */
  text: string | null
}

/** A file whose name is in another letter case counts, so that it is told of and not passed over. */
export function triggerNames(workspace: string): string[] {
  const folder = path.join(workspace, TRIGGER_FOLDER)
  const hasFile = (name: string): boolean =>
    ['WORKER.md', 'worker.md', 'Worker.md', 'WORKER.MD'].some((file) => fs.existsSync(path.join(folder, name, file)))
  return (isFolder(folder) ? fs.readdirSync(folder) : []).filter((name) => !/^\.|\\/.test(name) && hasFile(name)).sort()
}

function unreadable(message: string): LoadedTrigger {
  return { ...readTriggerFile(''), text: null, problems: [{ line: 1, message }] }
}

const cached = fileCache<LoadedTrigger>()

export function loadTrigger(workspace: string, name: string): LoadedTrigger {
  try {
    return cached(path.join(workspace, triggerPath(name)), () => {
      const text = readAgentText(workspace, triggerPath(name))
      return text === null ? unreadable('Name its file WORKER.md.') : { ...readTriggerFile(text), text }
    })
  } catch (error) {
    return unreadable(messageOf(error))
  }
}

export function writeTrigger(workspace: string, name: string, content: string | Buffer): void {
  writeInWorkspace(workspace, triggerPath(name), content)
}

/** Gives the bytes that it held. Other files in its folder stay. */
export function removeTrigger(workspace: string, name: string): Buffer {
  const file = path.join(workspace, triggerPath(name))
  const folder = path.dirname(file)
  try {
    if (!fs.statSync(file).isFile()) throw new Error('it is no ordinary file')
    const bytes = fs.readFileSync(file)
    fs.rmSync(file)
    if (fs.lstatSync(folder).isDirectory() && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder)
    return bytes
  } catch (error) {
    throw new Refusal(`${triggerPath(name)} cannot be removed: ${fileFault(error)}.`)
  }
}
