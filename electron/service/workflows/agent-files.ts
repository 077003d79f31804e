import fs from 'node:fs'
import path from 'node:path'
import { withBody, withFrontValue } from '#shared/agents/editing.ts'
import { AGENT_FOLDERS, type AgentFileKind, agentFilePath, FRONT_MATTER, readAgentFile } from '#shared/agents/files.ts'
import type { WorkflowFile } from '#shared/api.ts'
import { Refusal } from '#shared/errors.ts'
import { FILE_TOO_LARGE } from '#shared/flow/check/check.ts'
import { isWorkflowName, NAME_HELP } from '#shared/flow/file/name.ts'
import { isCode } from '#shared/functions/module-names.ts'
import { LIMITS } from '#shared/limits.ts'
import { placeOf } from '#shared/references.ts'
import { naming } from '#shared/schema/setting.ts'
import type { AgentFileListing } from '#shared/studio.ts'
import { excerpt } from '#shared/wording.ts'
import type { Draft } from '../../store/drafts.ts'
import type { Store } from '../../store/store.ts'
import { type ListedFile, listAgentFiles, readAgentText, writeInWorkspace } from '../../workspace/agent-files.ts'
import { fileInWorkspace } from '../../workspace/paths.ts'
import { inFrontMatter } from '../renaming/documents.ts'
import { renameEverywhere } from '../renaming/renaming.ts'
import { approveWrite } from '../triggers/approval.ts'

/** The window names the path, and may name only one of these files, by no link that leads out of the workspace. */
function refuseOthers(workspace: string, place: string): void {
  const isInFolder = Object.values(AGENT_FOLDERS).some((folder) => place.startsWith(`${folder}/`))
  if (!((isInFolder && /\.md$/i.test(place)) || isCode(place)) || place.split(/[/\\]/).includes('..'))
    throw new Refusal(`${excerpt(place)} is no agent, skill, rule, guardrail or module.`)
  fileInWorkspace(workspace, place)
}

function withOthers(
  workspace: string,
  kind: AgentFileKind,
  place: string,
): { found?: ListedFile; others: ListedFile[] } {
  const all = listAgentFiles(workspace, kind)
  return { found: all.find((file) => file.path === place), others: all.filter((file) => file.path !== place) }
}

function refuseTaken(others: ListedFile[], name: string, place: string): void {
  if (!isWorkflowName(name)) throw new Refusal(NAME_HELP)
  const taken = others.find(
    (file) => file.name.toLowerCase() === name || file.path.toLowerCase() === place.toLowerCase(),
  )
  if (taken) throw new Refusal(`That name is taken by ${taken.path}.`)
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

  /** An agent's name is in its file, so a save can rename it. False if this one does not. */
  #savesAsRename(workspace: string, place: string, onDisk: string | null, text: string): boolean {
    const { found, others } = withOthers(workspace, 'agents', place)
    const { values, problems } = readAgentFile('agents', text)
    const to = values.name ?? path.posix.basename(place).slice(0, -'.md'.length)
    if (!found || to === found.name || problems.some(({ key = 'name' }) => key === 'name')) return false
    if (Buffer.byteLength(text) > LIMITS.fileBytes) throw new Refusal(FILE_TOO_LARGE)
    const namesake = others.find(({ name }) => name === to)
    if (namesake) throw new Refusal(`That name is taken by ${namesake.path}.`)
    renameEverywhere(this.#store, workspace, {
      kind: 'agents',
      from: found.name,
      to,
      own: { file: path.join(workspace, place), rewrite: (before) => (before === onDisk ? text : before) },
      moves: [],
      hasTwin: others.some(({ name }) => name === found.name),
    })
    return true
  }

  save(workspace: string, place: string, { text, base }: Draft): { conflict: string } | null {
    const onDisk = this.read(workspace, place).text
    if (onDisk !== null && onDisk !== base && onDisk !== text) return { conflict: onDisk }
    if (onDisk !== text && !this.#savesAsRename(workspace, place, onDisk, text)) this.#write(workspace, place, text)
    // What has been typed since is still unsaved.
    const draft = this.#draft(workspace, place)
    this.keepDraft(workspace, place, draft && { text: draft.text, base: text })
    return null
  }

  /** Gives the new file's path. A guardrail with no body is the built-in one. */
  create(workspace: string, kind: AgentFileKind, name: string, body: string): string {
    const place = agentFilePath(kind, name)
    refuseTaken(listAgentFiles(workspace, kind), name, place)
    const text = newText(kind, name, body.trim())
    this.keepDraft(workspace, place, undefined)
    this.#write(workspace, place, text)
    return place
  }

  /** All that names it is rewritten, and a skill's whole folder moves. Gives its new path. */
  rename(workspace: string, kind: AgentFileKind, place: string, to: string): string {
    refuseOthers(workspace, place)
    const { found, others } = withOthers(workspace, kind, place)
    if (!found) throw new Refusal(`There is no file ${place}.`)
    const from = found.name
    if (to === from) return place
    // An agent may lie in a subfolder, and have another name than its file.
    const isNamesake = path.posix.basename(place).slice(0, -'.md'.length) === from
    const beside = isNamesake ? path.posix.join(path.posix.dirname(place), `${to}.md`) : place
    const newPlace = kind === 'skills' ? agentFilePath(kind, to) : beside
    refuseTaken(others, to, newPlace)
    const [old, moved] = kind === 'skills' ? [placeOf(kind, from), placeOf(kind, to)] : [place, newPlace]
    const within = (inner: string): string => path.join(workspace, inner)
    if (old.toLowerCase() !== moved.toLowerCase() && fs.existsSync(within(moved)))
      throw new Refusal(`That name is taken by ${moved}.`)
    const hasName = kind === 'agents' || kind === 'skills'
    const rewrite = hasName
      ? inFrontMatter({ ...FRONT_MATTER[kind], name: naming(kind, FRONT_MATTER[kind].name) })
      : undefined
    renameEverywhere(this.#store, workspace, {
      kind,
      from,
      to,
      own: { file: within(place), rewrite },
      moves: old === moved ? [] : [[within(old), within(moved)]],
      hasTwin: others.some(({ name }) => name === from),
    })
    return newPlace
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
