import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { Refusal } from '#shared/errors.ts'
import { toName, unusedName, WORKFLOW_FOLDER, WORKFLOW_SUFFIX } from '#shared/flow/file/name.ts'
import { isFolder, workspaceAt } from '../../workspace/paths.ts'
import { readWorkflowText, workflowFile } from '../../workspace/workflow-files.ts'
import type { Workflows } from './workflows.ts'

// What the app is asked to open, by a file manager or on its command line.

/** The whole path of a folder or a YAML file that a word names. Some file managers give an address. */
export function openable(word: string): string | undefined {
  const place = path.resolve(word.startsWith('file:///') ? fileURLToPath(word) : word)
  return isFolder(place) || (/\.ya?ml$/i.test(place) && fs.existsSync(place)) ? place : undefined
}

/** Undefined for a file that is no workspace's workflow. */
export function homeOf(file: string): { workspace: string; workflow: string } | undefined {
  const [workspace, workflow] = [path.resolve(file, '../../..'), path.basename(file, WORKFLOW_SUFFIX)]
  const isInPlace = path.relative(path.join(workspace, WORKFLOW_FOLDER, workflow + WORKFLOW_SUFFIX), file) === ''
  return isInPlace ? { workspace: workspaceAt(workspace), workflow } : undefined
}

/** Gives the name of a workspace's copy of a file from elsewhere. One is made, if `agrees`, unless it is there already. */
export async function copyInto(
  workflows: Workflows,
  workspace: string,
  file: string,
  agrees: (name: string) => Promise<boolean>,
): Promise<string | undefined> {
  const text = readWorkflowText(file)
  if (text === null) throw new Refusal('There is no such file.')
  const listed = (await workflows.list(workspace)).map(({ workflow }) => workflow)
  const base =
    toName(
      path
        .basename(file)
        .replace(/(\.flow)?\.ya?ml$/i, '')
        .slice(0, 58),
    ) || 'workflow'
  const isCopy = (name: string): boolean => {
    const other = workflowFile(workspace, name)
    return (
      name.startsWith(base) &&
      fs.existsSync(other) &&
      fs.statSync(other).size === Buffer.byteLength(text) &&
      fs.readFileSync(other, 'utf8') === text
    )
  }
  const known = listed.find(isCopy)
  if (known) return known

  const name = unusedName(base, new Set(listed.map((other) => other.toLowerCase())))
  if (!(await agrees(name))) return undefined
  if (await workflows.save(workspace, name, { text, base: '' }))
    throw new Refusal(`There is already a workflow called ${name}.`)
  return name
}
