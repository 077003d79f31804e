import fs from 'node:fs'
import { stringify } from 'yaml'
import type { RunWorkflow, VERSION_CALLS, VersionListing } from '#shared/api/versions.ts'
import type { Handlers } from '#shared/api.ts'
import { Refusal } from '#shared/errors.ts'
import { renamedWorkflow } from '#shared/flow/file/renamed.ts'
import { fileDataOf } from '#shared/flow/file/written.ts'
import { workflowOf } from '#shared/run/state.ts'
import type { RunRow } from '../../store/runs.ts'
import type { Store } from '../../store/store.ts'
import { loadWorkflow, stillDoes, workflowFile, workflowOfText } from '../../workspace/workflow-files.ts'
import { logError } from '../app/log.ts'
import type { Service } from '../service.ts'

/** The earlier texts of workflows. */
export class Versions {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  /** Keeps what a file holds, unless it held that when it was last seen. It never fails, since the file matters more. */
  note(workspace: string, workflow: string, text: string | null, { isSaved = false } = {}): void {
    const { versions } = this.#store
    try {
      const last = versions.onDisk({ workspace, workflow })
      if (text === null || text === last) return
      const origin = isSaved ? 'saved' : last === undefined ? 'found' : 'outside'
      const at = isSaved ? Date.now() : Math.floor(fs.statSync(workflowFile(workspace, workflow)).mtimeMs)
      versions.add({ workspace, workflow }, { at, origin, text })
    } catch (error) {
      logError('Keeping a version', error)
    }
  }

  keepUnsaved(workspace: string, workflow: string, text: string): void {
    const { versions } = this.#store
    const isKept = this.list(workspace, workflow).some(({ key }) => versions.text(key) === text)
    if (!isKept) versions.add({ workspace, workflow }, { at: Date.now(), origin: 'unsaved', text })
  }

  list(workspace: string, workflow: string): VersionListing[] {
    return this.#store.versions.list({ workspace, workflow })
  }

  text(key: number): string {
    const text = this.#store.versions.text(key)
    if (text === undefined) throw new Refusal('That version is no longer kept.')
    return text
  }

  /** The file's own text where that is still known, and otherwise one that is written from the run's copy. */
  ofRun({ key, workspace, workflow }: RunRow): RunWorkflow {
    const { journals, renames, versions } = this.#store
    const [start] = journals.read(key, { limit: 1 })
    if (start?.type !== 'run.started') throw new Refusal('The run’s journal cannot be read.')
    const then = renamedWorkflow(workflowOf(start, start.workflow), renames.since(start))
    const written = (): string => stringify(fileDataOf(then), { aliasDuplicateObjects: false })
    // A turn in a chat never had a file.
    if (start.history) return { text: written(), since: 'same' }
    const now = loadWorkflow(start.file ?? workflowFile(workspace, workflow))
    if ('text' in now && stillDoes(then, now, start.until)) return { text: now.text, since: 'same' }
    const kept = versions.onDisk({ workspace, workflow }, start.at)
    const text = kept !== undefined && stillDoes(then, workflowOfText(kept), start.until) ? kept : written()
    return { text, since: 'fault' in now ? 'gone' : 'changed' }
  }
}

export function versionCalls({ versions, runs, agentFiles, uses }: Service): Handlers<keyof typeof VERSION_CALLS> {
  return {
    'versions.list': ({ workspace, name }) => versions.list(workspace, name),
    'versions.read': ({ key }) => versions.text(key),
    'versions.keepUnsaved': ({ workspace, name, text }) => versions.keepUnsaved(workspace, name, text),
    'runs.workflow': ({ run }) => versions.ofRun(runs.row(run)),
    'workspaces.uses': ({ workspace, kind, name }) => uses(workspace, kind, name),
    'agentFiles.rename': ({ workspace, kind, path, to }) => agentFiles.rename(workspace, kind, path, to),
  }
}
