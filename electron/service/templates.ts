import fs from 'node:fs'
import path from 'node:path'
import { AGENT_FILE_KINDS } from '#shared/agents/files.ts'
import { Refusal } from '#shared/errors.ts'
import type { Template } from '#shared/studio.ts'
import { listAgentFiles } from '../workspace/agent-files.ts'
import { fileFault, writeWhole } from '../workspace/files.ts'
import { APP_ROOT } from '../workspace/home.ts'
import { fileInWorkspace, isFolder } from '../workspace/paths.ts'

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

/** Adds the agents, rules, skills and sample files that a template needs. What the workspace has already is kept. */
export async function furnish(workspace: string, template: Template): Promise<void> {
  const root = folderOf(template)
  // An agent may have its name from its front matter, and a second of that name would break both.
  const agents = listAgentFiles(workspace, 'agents').map(({ name }) => `agents/${name}.md`)
  for (const source of [...AGENT_FILE_KINDS, 'files'].flatMap((folder) => filesBelow(root, folder))) {
    const place = source.startsWith('files/') ? source.slice('files/'.length) : `.agents/${source}`
    const { file } = fileInWorkspace(workspace, place)
    if (fs.existsSync(file) || agents.includes(source)) continue
    await writeWhole(file, fs.readFileSync(path.join(root, source))).catch((error) => {
      throw new Refusal(`${place} cannot be written: ${fileFault(error)}.`)
    })
  }
}
