import fs from 'node:fs'
import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { WorkflowFile, WorkflowListing } from '#shared/api.ts'
import { Refusal } from '#shared/errors.ts'
import { FILE_TOO_LARGE } from '#shared/flow/check/check.ts'
import type { WorkspaceInfo } from '#shared/flow/check/workspace-info.ts'
import { setInYaml } from '#shared/flow/edit/splice.ts'
import {
  isWorkflowName,
  NAME_HELP,
  toName,
  unusedName,
  WORKFLOW_FOLDER,
  WORKFLOW_SUFFIX,
} from '#shared/flow/file/name.ts'
import { LIMITS } from '#shared/limits.ts'
import type { Mode } from '#shared/permissions/modes.ts'
import type { Template } from '#shared/studio.ts'
import type { Draft } from '../../store/drafts.ts'
import type { Store } from '../../store/store.ts'
import { fileFault } from '../../workspace/files.ts'
import { refuseIfMissing } from '../../workspace/paths.ts'
import { testFolder } from '../../workspace/test-files.ts'
import { readWorkflowText, workflowFile, workflowNames } from '../../workspace/workflow-files.ts'
import { writeWhole } from '../../workspace/writing.ts'
import { renameEverywhere, undoUnfinishedRename } from '../renaming/renaming.ts'
import { approveWrite } from '../triggers/approval.ts'
import { afterWorkflowRestore, beforeWorkflowSave, deleteWithTriggers } from '../triggers/workflow-edits.ts'
import { WorkspaceCheck } from './checking.ts'
import { addTemplateFiles, templateText } from './templates.ts'
import type { Versions } from './versions.ts'

/** The home asks each time that it opens, and hundreds of workflows take long to check. */
const lastListed = new Map<string, { grounds: unknown[]; listed: WorkflowListing[] }>()

export async function listWorkflows(workspace: string): Promise<WorkflowListing[]> {
  const check = new WorkspaceCheck(workspace)
  const [grounds, last] = [await check.grounds(), lastListed.get(workspace)]
  if (last && isDeepStrictEqual(last.grounds, grounds)) return last.listed
  const listed = (await check.all()).map(({ name, workflow, problems, effects }) => ({
    workflow: name,
    title: workflow?.title ?? null,
    description: workflow?.description ?? null,
    category: workflow?.category ?? null,
    steps: workflow?.nodes.length ?? 0,
    problems,
    effects,
  }))
  lastListed.set(workspace, { grounds, listed })
  return listed
}

/** The window checks the `open` workflow itself, so that is read only if another calls it. The lists have what it names. */
export async function workspaceInfo(
  workspace: string,
  { open, modules = [], operations = [] }: { open?: string; modules?: string[]; operations?: string[] },
): Promise<WorkspaceInfo> {
  const check = new WorkspaceCheck(workspace)
  for (const name of Object.keys(check.info.workflows)) if (name !== open) await check.one({ name })
  // A step of the open one may be given any agent.
  const ofAgents = Object.values(check.info.agentActions ?? {}).flat()
  await check.readNamed({ modules, operations: [...operations, ...ofAgents] })
  return check.info
}

function write(workspace: string, file: string, content: string | Buffer): void {
  refuseIfMissing(workspace)
  if (Buffer.byteLength(content) > LIMITS.fileBytes) throw new Refusal(FILE_TOO_LARGE)
  try {
    writeWhole(file, content)
  } catch (error) {
    throw new Refusal(`${file} cannot be written: ${fileFault(error)}.`)
  }
}

/** On most disks two names that differ only in letter case are one file. `leaving` is a name that is being given up. */
function freeFile(workspace: string, name: string, leaving?: string): string {
  if (!isWorkflowName(name)) throw new Refusal(NAME_HELP)
  const taken = workflowNames(workspace).find((other) => other !== leaving && other.toLowerCase() === name)
  if (taken) throw new Refusal(`There is already a workflow called ${taken}.`)
  return workflowFile(workspace, name)
}

function existingFile(workspace: string, name: string): string {
  if (!workflowNames(workspace).includes(name)) throw new Refusal(`There is no workflow "${name}".`)
  return workflowFile(workspace, name)
}

/** What is typed in a workflow's fields is a draft of its own, under a path that no file can have. */
function fieldsOf(file: string): string {
  return path.join(file, 'fields')
}

/** A workspace's workflow files, with the unsaved text of each. */
export class Workflows {
  readonly #store: Store
  readonly #versions: Versions
  readonly #deleted = new Map<
    string,
    { bytes: Buffer | undefined; draft: Draft | undefined; fields: Draft | undefined; switchedOff: number[] }
  >()

  constructor(store: Store, versions: Versions) {
    this.#versions = versions
    this.#store = store
    undoUnfinishedRename(store)
  }

  #draftNames(workspace: string): string[] {
    const folder = path.join(workspace, WORKFLOW_FOLDER)
    const files = this.#store.drafts.files().filter((file) => path.dirname(file) === folder)
    return files.map((file) => path.basename(file, WORKFLOW_SUFFIX))
  }

  takenNames(workspace: string): Set<string> {
    return new Set([...workflowNames(workspace), ...this.#draftNames(workspace)])
  }

  /** Unsaved text whose file has gone, as after a checkout, is a workflow still. */
  #isOnlyDraft(workspace: string, name: string): boolean {
    return this.#draftNames(workspace).includes(name) && !workflowNames(workspace).includes(name)
  }

  #freeFile(workspace: string, name: string, leaving?: string): string {
    const file = freeFile(workspace, name, leaving)
    if (this.#store.drafts.get(file))
      throw new Refusal(`There are unsaved edits to a workflow called ${name}. Save or delete it in the list first.`)
    return file
  }

  /** Undefined where only its unsaved text is left. */
  #bytes(workspace: string, name: string): Buffer | undefined {
    return this.#isOnlyDraft(workspace, name) ? undefined : fs.readFileSync(existingFile(workspace, name))
  }

  async list(workspace: string): Promise<WorkflowListing[]> {
    const listed = await listWorkflows(workspace)
    const drafted = new Set(this.#draftNames(workspace))
    const gone = drafted.difference(new Set(listed.map(({ workflow }) => workflow)))
    const blank = { title: null, description: null, category: null, steps: 0, problems: [], effects: [] }
    return [
      ...Array.from(gone, (workflow): WorkflowListing => ({ ...blank, workflow, unsaved: 'only' })),
      ...listed.map(
        (listing): WorkflowListing => (drafted.has(listing.workflow) ? { ...listing, unsaved: 'edits' } : listing),
      ),
    ]
  }

  read(workspace: string, name: string): WorkflowFile {
    const file = workflowFile(workspace, name)
    const text = readWorkflowText(file)
    this.#versions.note(workspace, name, text)
    return { text, draft: this.#store.drafts.get(file) ?? null }
  }

  keepDraft(workspace: string, name: string, draft: Draft): void {
    this.#store.drafts.set(workflowFile(workspace, name), draft)
  }

  typed(workspace: string, name: string): Record<string, string> {
    return JSON.parse(this.#store.drafts.get(fieldsOf(workflowFile(workspace, name)))?.text ?? '{}')
  }

  keepTyped(workspace: string, name: string, typed: Record<string, string>): void {
    this.#store.drafts.set(fieldsOf(workflowFile(workspace, name)), { text: JSON.stringify(typed), base: '{}' })
  }

  /** Text that nobody has seen is not approved for workers, so they are switched off as by an edit from outside. */
  async save(
    workspace: string,
    name: string,
    { text, base }: Draft,
    { isSeen = true } = {},
  ): Promise<{ conflict: string } | null> {
    const file = workflowFile(workspace, name)
    const onDisk = readWorkflowText(file)
    this.#versions.note(workspace, name, onDisk)
    if (onDisk !== null && onDisk !== base && onDisk !== text) return { conflict: onDisk }
    if (isSeen) beforeWorkflowSave(this.#store, workspace, name, text)
    if (onDisk !== text) write(workspace, file, text)
    this.#versions.note(workspace, name, text, { isSaved: true })
    // What was typed meanwhile is still unsaved.
    const draft = this.#store.drafts.get(file)
    this.#store.drafts.set(file, draft && { text: draft.text, base: text })
    return null
  }

  async create(workspace: string, name: string, description: string, mode: Mode, template?: Template): Promise<void> {
    const file = this.#freeFile(workspace, name)
    let text = template ? templateText(template) : ''
    if (description.trim()) text = setInYaml(text, ['description'], description.trim())
    if (mode !== 'auto') text = setInYaml(text, ['mode'], mode)
    if (template) approveWrite(this.#store, workspace, () => addTemplateFiles(workspace, template, name))
    write(workspace, file, template ? text : `${text}nodes: []\nedges: []\n`)
  }

  /** Its runs, state, pins, versions, tests and unsaved text go with it, and all that names it is rewritten. */
  rename(workspace: string, name: string, to: string): void {
    if (to === name) return
    const from = this.#isOnlyDraft(workspace, name) ? workflowFile(workspace, name) : existingFile(workspace, name)
    const moves: [string, string][] = [[from, this.#freeFile(workspace, to, name)]]
    const testsOf = (workflow: string): string => path.join(workspace, testFolder(workflow))
    // Tests that the new name has already are left as they are, and so are these.
    if (!fs.existsSync(testsOf(to))) moves.push([testsOf(name), testsOf(to)])
    const { runs, pins, states, versions } = this.#store
    function moveRows(): void {
      for (const table of [runs, pins, states, versions]) table.rename(workspace, name, to)
    }
    renameEverywhere(this.#store, workspace, {
      kind: 'workflows',
      from: name,
      to,
      own: { file: from },
      moves,
      moveRows,
    })
  }

  async duplicate(workspace: string, name: string): Promise<string> {
    const bytes = this.#bytes(workspace, name)
    const copy = unusedName(toName(`${name.slice(0, 54)}-copy`), this.takenNames(workspace))
    const file = freeFile(workspace, copy)
    if (bytes) write(workspace, file, bytes)
    this.#store.drafts.set(file, this.#store.drafts.get(workflowFile(workspace, name)))
    return copy
  }

  delete(workspace: string, name: string): void {
    const [file, bytes] = [workflowFile(workspace, name), this.#bytes(workspace, name)]
    const switchedOff = deleteWithTriggers(this.#store, workspace, () => bytes && fs.rmSync(file))
    this.#deleted.set(file, {
      bytes,
      draft: this.#store.drafts.get(file),
      fields: this.#store.drafts.get(fieldsOf(file)),
      switchedOff,
    })
    this.#store.drafts.set(fieldsOf(file), undefined)
    this.#store.drafts.set(file, undefined)
  }

  async restore(workspace: string, name: string): Promise<void> {
    const file = workflowFile(workspace, name)
    const deleted = this.#deleted.get(file)
    if (!deleted) throw new Refusal(`${name} cannot be brought back, since it was not deleted while the app was open.`)
    if (fs.existsSync(file)) throw new Refusal(`${name} cannot be brought back, since its name is in use.`)
    refuseIfMissing(workspace)
    if (deleted.bytes) writeWhole(file, deleted.bytes)
    this.#store.drafts.set(file, deleted.draft)
    this.#store.drafts.set(fieldsOf(file), deleted.fields)
    this.#deleted.delete(file)
    afterWorkflowRestore(this.#store, workspace, deleted.switchedOff)
  }
}
