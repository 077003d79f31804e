import fs from 'node:fs'
import path from 'node:path'
import { withBody, withFrontValue } from '#shared/agents/editing.ts'
import { AGENT_FOLDERS, type AgentFileKind, agentFilePath } from '#shared/agents/files.ts'
import type { WorkflowFile } from '#shared/api.ts'
import { Refusal } from '#shared/errors.ts'
import { FILE_TOO_LARGE } from '#shared/flow/check/check.ts'
import { isWorkflowName, NAME_HELP } from '#shared/flow/file/name.ts'
import { isCode } from '#shared/functions/module-names.ts'
import { LIMITS } from '#shared/limits.ts'
import type { AgentFileListing } from '#shared/studio.ts'
import { excerpt } from '#shared/wording.ts'
import type { Draft } from '../../store/drafts.ts'
import type { Store } from '../../store/store.ts'
import { listAgentFiles, readAgentText, writeInWorkspace } from '../../workspace/agent-files.ts'
import { fileInWorkspace } from '../../workspace/paths.ts'
import { approveWrite } from '../triggers/approval.ts'

/** The window names the path, and may name only one of these files, by no link that leads out of the workspace. */
function refuseOthers(workspace: string, place: string): void {
  const isInFolder = Object.values(AGENT_FOLDERS).some((folder) => place.startsWith(`${folder}/`))
  if (!((isInFolder && /\.md$/i.test(place)) || isCode(place)) || place.split(/[/\\]/).includes('..'))
    throw new Refusal(`${excerpt(place)} is no agent, skill, rule, guardrail or module.`)
  fileInWorkspace(workspace, place)
}

/** No file starts with a problem: a guardrail's would fail every model step. */
function newText(kind: AgentFileKind, name: string, body: string): string {
  if (kind === 'rules' && body === '') throw new Refusal('Say what must hold.')
  if (kind === 'guardrails' && body === '') return withFrontValue('', ['builtin'], 'secrets')
  const text = withBody('', body)
  // Other programs that read skills need the name in the file.
  return kind === 'skills' ? withFrontValue(text, ['name'], name) : text
}

/** A workspace's agents, skills, rules, guardrails and modules, with the unsaved text of each. */
export class AgentFiles {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  #write(workspace: string, place: string, text: string): void {
    if (Buffer.byteLength(text) > LIMITS.fileBytes) throw new Refusal(FILE_TOO_LARGE)
    approveWrite(this.#store, workspace, () => writeInWorkspace(workspace, place, text))
  }

  // By the path as it is listed, which is known even for a file that cannot be read.
  #draft(workspace: string, place: string): Draft | undefined {
    return this.#store.drafts.get(path.join(workspace, place))
  }

  keepDraft(workspace: string, place: string, draft: Draft | undefined): void {
    refuseOthers(workspace, place)
    this.#store.drafts.set(path.join(workspace, place), draft)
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
    refuseOthers(workspace, place)
    return { text: readAgentText(workspace, place), draft: this.#draft(workspace, place) ?? null }
  }

  save(workspace: string, place: string, { text, base }: Draft): { conflict: string } | null {
    const onDisk = this.read(workspace, place).text
    if (onDisk !== null && onDisk !== base && onDisk !== text) return { conflict: onDisk }
    if (onDisk !== text) this.#write(workspace, place, text)
    // What has been typed since is still unsaved.
    const draft = this.#draft(workspace, place)
    this.keepDraft(workspace, place, draft && { text: draft.text, base: text })
    return null
  }

  /** Gives the new file's path. A guardrail with no body is the built-in one. */
  create(workspace: string, kind: AgentFileKind, name: string, body: string): string {
    if (!isWorkflowName(name)) throw new Refusal(NAME_HELP)
    const place = agentFilePath(kind, name)
    const taken = listAgentFiles(workspace, kind).find(
      (file) => file.name.toLowerCase() === name || file.path.toLowerCase() === place.toLowerCase(),
    )
    if (taken) throw new Refusal(`That name is taken by ${taken.path}.`)
    const text = newText(kind, name, body.trim())
    this.keepDraft(workspace, place, undefined)
    this.#write(workspace, place, text)
    return place
  }

  /** A skill's scripts and other files stay. */
  delete(workspace: string, place: string): void {
    this.keepDraft(workspace, place, undefined)
    const file = path.join(workspace, place)
    approveWrite(this.#store, workspace, () => fs.rmSync(file, { force: true }))
    const folder = path.dirname(file)
    if (fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() && fs.readdirSync(folder).length === 0)
      fs.rmdirSync(folder)
  }
}
