import fs from 'node:fs'
import path from 'node:path'
import { withFrontValue } from '#shared/agents/editing.ts'
import { AGENT_FILE_KINDS } from '#shared/agents/files.ts'
import type { TemplateFiles } from '#shared/api/gallery.ts'
import { CONNECTION_FOLDER } from '#shared/connections/connection.ts'
import { unusedName } from '#shared/flow/file/name.ts'
import type { Template } from '#shared/studio.ts'
import { readTriggerFile } from '#shared/triggers/file.ts'
import { listAgentFiles, writeInWorkspace } from '../../workspace/agent-files.ts'
import { APP_ROOT } from '../../workspace/home.ts'
import { fileInWorkspace, isFolder } from '../../workspace/paths.ts'
import { testFolder } from '../../workspace/test-files.ts'
import { loadTrigger, triggerNames, writeTrigger } from '../../workspace/trigger-files.ts'

const folderOf = (template: Template): string => path.join(APP_ROOT, 'workflows/templates', template)

function filesBelow(root: string, folder: string): string[] {
  if (!isFolder(path.join(root, folder))) return []
  return fs.readdirSync(path.join(root, folder)).flatMap((name) => {
    const inner = `${folder}/${name}`
    return isFolder(path.join(root, inner)) ? filesBelow(root, inner) : inner
  })
}

export function templateText(template: Template): string {
  return fs.readFileSync(path.join(folderOf(template), 'template.flow.yaml'), 'utf8')
}

export function templateFiles(template: Template): TemplateFiles {
  const worker = path.join(folderOf(template), 'WORKER.md')
  const source = fs.existsSync(worker) ? readTriggerFile(fs.readFileSync(worker, 'utf8')).source : undefined
  return { text: templateText(template), trigger: source?.kind ?? null }
}

/** A worker that the workspace has for this workflow already, from an earlier one of its name, is not doubled. */
function addTrigger(workspace: string, file: string, workflow: string): void {
  const names = triggerNames(workspace)
  if (!fs.existsSync(file) || names.some((name) => loadTrigger(workspace, name).workflow === workflow)) return
  const name = unusedName(workflow, new Set(names.map((taken) => taken.toLowerCase())))
  writeTrigger(workspace, name, withFrontValue(fs.readFileSync(file, 'utf8'), ['workflow'], workflow))
}

/**
 * Adds the agents, rules, skills, connections, sample files, tests and worker that a template has, for the workflow made from it.
 * What the workspace has already is kept.
 */
export function addTemplateFiles(workspace: string, template: Template, workflow: string): void {
  const root = folderOf(template)
  const places = {
    ...Object.fromEntries(AGENT_FILE_KINDS.map((kind) => [kind, `.agents/${kind}`])),
    connections: CONNECTION_FOLDER,
    tests: testFolder(workflow),
    files: '.',
  }
  // An agent may have its name from its front matter, and a second of that name would break both.
  const agents = listAgentFiles(workspace, 'agents').map(({ name }) => `agents/${name}.md`)
  for (const [folder, target] of Object.entries(places)) {
    for (const source of filesBelow(root, folder)) {
      const place = path.posix.join(target, source.slice(folder.length))
      const { file } = fileInWorkspace(workspace, place)
      if (fs.existsSync(file) || agents.includes(source)) continue
      writeInWorkspace(workspace, place, fs.readFileSync(path.join(root, source)))
    }
  }
  addTrigger(workspace, path.join(root, 'WORKER.md'), workflow)
}
