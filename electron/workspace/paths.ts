import fs from 'node:fs'
import path from 'node:path'
import { codeOf, Refusal } from '#shared/errors.ts'
import { filesInText, safeName } from '#shared/files/record.ts'
import { tidyPath } from '#shared/permissions/effects.ts'
import { excerpt } from '#shared/wording.ts'
import { fileCause, fileFault } from './files.ts'
import { homeFolder, starterFolder } from './home.ts'
import { windowsFault } from './portability.ts'

/** Where a path leads through any symbolic links, whether or not its last parts exist yet. */
export function realPath(file: string): string {
  try {
    return fs.realpathSync.native(file)
  } catch (error) {
    if (codeOf(error) !== 'ENOENT' || path.dirname(file) === file) throw error
    const inRealFolder = path.join(realPath(path.dirname(file)), path.basename(file))
    const isDanglingLink = fs.lstatSync(inRealFolder, { throwIfNoEntry: false })?.isSymbolicLink()
    return isDanglingLink
      ? realPath(path.resolve(path.dirname(inRealFolder), fs.readlinkSync(inRealFolder)))
      : inRealFolder
  }
}

export function isFolder(folder: string): boolean {
  return fs.existsSync(folder) && fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() === true
}

/** A workspace is known by its real path, so that every way of naming it finds the same runs. */
export function workspaceAt(folder: string): string {
  if (!isFolder(folder)) throw new Refusal(`There is no folder ${path.resolve(folder)}.`)
  return realPath(path.resolve(folder))
}

/** False too for the empty folder that an unplugged drive leaves. */
export function hasAgentsFolder(workspace: string): boolean {
  return isFolder(path.join(workspace, '.agents'))
}

/** So that nothing makes the folder again, where it was before it was moved. */
export function refuseIfMissing(workspace: string): void {
  if (!isFolder(workspace)) throw new Refusal(missingText(workspace))
}

export function missingText(workspace: string): string {
  return `The workspace ${workspace} is missing. Put it back or, if it was moved, open it where it is now.`
}

function isWithin(folder: string, file: string): boolean {
  const way = path.relative(folder, file)
  return way !== '..' && !way.startsWith(`..${path.sep}`) && !path.isAbsolute(way)
}

export interface WorkspaceFile {
  file: string
  /** As permission rules name it. */
  target: string
  via?: string
}

/** Refuses a path that leaves the workspace, or that enters Stepwell's own folder. */
export function fileInWorkspace(workspace: string, typed: string): WorkspaceFile {
  refuseIfMissing(workspace)
  const [held] = filesInText(typed)
  if (held)
    throw new Refusal(
      `The path has the file ${safeName(held.name)} in it, in place of a name. To read that file, give it to a Parse step. For its name, add .name to the template.`,
    )
  const shown = `"${excerpt(typed, 200)}"`
  if (/^$|[/\\]$/.test(typed.trim())) throw new Refusal(`The path ${shown} has no file name.`)
  const given = path.resolve(workspace, typed.trim().replaceAll('\\', '/'))
  let file: string
  try {
    file = realPath(given)
  } catch (error) {
    throw new Refusal(`The path ${shown} cannot be used: ${fileFault(error)}.`, fileCause(error))
  }
  // On other systems a drive letter would pass for the name of a folder.
  const isForeign = path.sep === '/' && /^[a-z]:[/\\]/i.test(typed.trim())
  if (isForeign || !isWithin(workspace, file)) throw new Refusal(`The path ${shown} leads outside the workspace.`)
  if (isWithin(realPath(homeFolder()), file) && !isWithin(realPath(starterFolder()), file)) {
    throw new Refusal(`The path ${shown} leads into Stepwell’s own folder.`)
  }
  const [target, via] = [tidyPath(path.relative(workspace, file)), tidyPath(path.relative(workspace, given))]
  const fault = process.platform === 'win32' && windowsFault(target)
  if (fault) throw new Refusal(`The path ${shown} cannot be used: ${fault}.`, fileCause(fault))
  return { file, target, ...(via !== target && { via }) }
}

/** Whether a text is nothing but the path of one of the workspace's files. */
export function namesFile(workspace: string, text: string): boolean {
  if (!/^[^\n<]{1,300}\.\w+$/.test(text)) return false
  const file = path.resolve(workspace, text)
  return isWithin(workspace, file) && fs.existsSync(file)
}

const MOST_SUGGESTED = 2000

/** Files to suggest for a path, those nearest the top first. */
export async function suggestFiles(workspace: string): Promise<string[]> {
  const files: string[] = []
  const folders = ['']
  for (const folder of folders) {
    const entries = await fs.promises.readdir(path.join(workspace, folder), { withFileTypes: true }).catch(() => [])
    for (const entry of entries) {
      if (entry.name.startsWith('.') || entry.name === 'node_modules') continue
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`)
      else files.push(`${folder}${entry.name}`)
    }
    if (files.length + folders.length > MOST_SUGGESTED) break
  }
  return files.slice(0, MOST_SUGGESTED).sort()
}
