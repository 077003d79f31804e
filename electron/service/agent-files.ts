import fs from 'node:fs'
import path from 'node:path'
import { withBody, withFrontValue } from '#shared/agents/editing.ts'
import { AGENT_FOLDERS, type AgentFileKind, agentFilePath } from '#shared/agents/files.ts'
import type { WorkflowFile } from '#shared/api.ts'
import { Refusal } from '#shared/errors.ts'
import { FILE_TOO_LARGE } from '#shared/flow/check.ts'
import { isWorkflowName, NAME_HELP } from '#shared/flow/name.ts'
import { LIMITS } from '#shared/limits.ts'
import type { AgentFileListing } from '#shared/studio.ts'
import { excerpt } from '#shared/wording.ts'
import type { Draft, Drafts } from '../store/keepsakes.ts'
import { listAgentFiles, readAgentText } from '../workspace/agent-files.ts'
import { fileFault, writeWhole } from '../workspace/files.ts'
import { fileInWorkspace } from '../workspace/paths.ts'

/** The window names the path, and may name only one of these files. */
function fileAt(workspace: string, place: string): string {
  const isInFolder = Object.values(AGENT_FOLDERS).some((folder) => place.startsWith(`${folder}/`))
  if (!isInFolder || !place.endsWith('.md') || place.split(/[/\\]/).includes('..'))
    throw new Refusal(`${excerpt(place)} is no agent, skill, rule or guardrail.`)
  return fileInWorkspace(workspace, place).file
}

async function write(workspace: string, place: string, text: string): Promise<void> {
  if (Buffer.byteLength(text) > LIMITS.fileBytes) throw new Refusal(FILE_TOO_LARGE)
  await writeWhole(fileAt(workspace, place), text).catch((error) => {
    throw new Refusal(`${place} cannot be written: ${fileFault(error)}.`)
  })
}

/** No file starts with a problem: a guardrail's would fail every model step. */
function newText(kind: AgentFileKind, name: string, body: string): string {
  if (kind === 'rules' && body === '') throw new Refusal('Say what must hold.')
  if (kind === 'guardrails' && body === '') return withFrontValue('', ['builtin'], 'secrets')
  const text = withBody('', body)
  // Other programs that read skills need the name in the file.
  return kind === 'skills' ? withFrontValue(text, ['name'], name) : text
}

/** A workspace's agents, skills, rules and guardrails, with the unsaved text of each. */
export class AgentFiles {
  readonly #drafts: Drafts

  constructor(drafts: Drafts) {
    this.#drafts = drafts
  }

  // By the path as it is listed, which is known even for a file that cannot be read.
  #draft(workspace: string, place: string): Draft | undefined {
    return this.#drafts.get(path.join(workspace, place))
  }

  keepDraft(workspace: string, place: string, draft: Draft | undefined): void {
    fileAt(workspace, place)
    this.#drafts.set(path.join(workspace, place), draft)
  }

  list(workspace: string, kind: AgentFileKind): AgentFileListing[] {
    return listAgentFiles(workspace, kind).map(({ name, path: place, values, body, problems }) => ({
      name,
      path: place,
      summary: excerpt(values.description ?? body, 160),
      problems: problems.length,
      isUnsaved: this.#draft(workspace, place) !== undefined,
    }))
  }

  read(workspace: string, place: string): WorkflowFile {
    fileAt(workspace, place)
    return { text: readAgentText(workspace, place), draft: this.#draft(workspace, place) ?? null }
  }

  async save(workspace: string, place: string, { text, base }: Draft): Promise<{ conflict: string } | null> {
    const onDisk = this.read(workspace, place).text
    if (onDisk !== null && onDisk !== base && onDisk !== text) return { conflict: onDisk }
    if (onDisk !== text) await write(workspace, place, text)
    // What was typed during the write is still unsaved.
    const draft = this.#draft(workspace, place)
    this.keepDraft(workspace, place, draft && { text: draft.text, base: text })
    return null
  }

  /** Gives the new file's path. A guardrail with no body is the built-in one. */
  async create(workspace: string, kind: AgentFileKind, name: string, body: string): Promise<string> {
    if (!isWorkflowName(name)) throw new Refusal(NAME_HELP)
    const place = agentFilePath(kind, name)
    const taken = listAgentFiles(workspace, kind).find(
      (file) => file.name.toLowerCase() === name || file.path.toLowerCase() === place.toLowerCase(),
    )
    if (taken) throw new Refusal(`That name is taken by ${taken.path}.`)
    const text = newText(kind, name, body.trim())
    this.keepDraft(workspace, place, undefined)
    await write(workspace, place, text)
    return place
  }

  /** A skill's scripts and other files stay. */
  delete(workspace: string, place: string): void {
    this.keepDraft(workspace, place, undefined)
    const file = path.join(workspace, place)
    fs.rmSync(file, { force: true })
    const folder = path.dirname(file)
    if (fs.lstatSync(folder).isDirectory() && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder)
  }
}
