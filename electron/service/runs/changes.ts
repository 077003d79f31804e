import path from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { CHANGE_CALLS, ShownChanges } from '#shared/api/changes.ts'
import type { Handlers } from '#shared/api.ts'
import { messageOf, Refusal } from '#shared/errors.ts'
import { tidyPath } from '#shared/permissions/effects.ts'
import {
  type Action,
  actionText,
  type FileChange,
  hasChanges,
  type Undone,
  type UndoReport,
} from '#shared/run/changes.ts'
import { hasEnded } from '#shared/run/events.ts'
import type { Receipt } from '#shared/run/receipt.ts'
import { NO_FILE } from '#shared/run/saves.ts'
import { counted } from '#shared/wording.ts'
import { redactText } from '../../agents/redaction.ts'
import type { Undoing } from '../../connectors/saving/undo.ts'
import { standingOf } from '../../store/cluster-runs.ts'
import { otherReruns } from '../../store/rerun-family.ts'
import type { RunRow } from '../../store/runs.ts'
import type { SavedFile } from '../../store/saves.ts'
import type { Store } from '../../store/store.ts'
import { fileInWorkspace, refuseIfMissing } from '../../workspace/paths.ts'
import type { Runs } from './runs.ts'

const MOST_ACTIONS_NAMED = 10

function didTo({ before, after, onlyAdds, isSure }: SavedFile): FileChange['did'] {
  if (!isSure) return 'unsure'
  if (before === NO_FILE) return 'created'
  if (onlyAdds) return 'added'
  return before !== null && before === after ? 'unchanged' : 'replaced'
}

/** A receipt gets passed on, and what was sent may have a key in it that an earlier step fetched. */
function withoutKeys({ action, details, ...rest }: Action): Action {
  const shown = details.map((detail) => ({ ...detail, text: redactText(detail.text) }))
  return { ...rest, action: redactText(action), details: shown }
}

/** What runs have changed in the world, and putting their files back. */
export class Changes {
  readonly #store: Store
  readonly #runs: Runs

  constructor(store: Store, runs: Runs) {
    this.#store = store
    this.#runs = runs
  }

  #files({ id, workspace }: RunRow): FileChange[] {
    return this.#store.saves.filesOf(id).map((saved) => ({
      path: tidyPath(path.relative(workspace, saved.file)),
      did: didTo(saved),
      undone: saved.isUndone === 1,
    }))
  }

  #saved({ id, workspace }: RunRow, name: string): Undoing {
    return { file: path.join(workspace, name), name, run: id, log: this.#store.saves }
  }

  list(id: string, limit: number): ShownChanges {
    const row = this.#runs.row(id)
    const files = this.#files(row)
    const { all } = this.#runs.read(id).actions
    return {
      files: files.slice(0, limit),
      actions: Array.from(all.values().take(limit), withoutKeys),
      count: files.length + all.size,
      canUndo: hasEnded(row.status) && files.some(({ undone }) => !undone),
    }
  }

  undone(id: string): Undone | null {
    return this.#store.runs.undone(id) ?? null
  }

  async diff(id: string, name: string): Promise<string | null> {
    const { diffOf } = await import('../../connectors/saving/diffs.ts')
    const diff = await diffOf(this.#saved(this.#runs.row(id), name))
    // A receipt gets passed on, and a file may hold keys that the run never read.
    return diff && redactText(diff)
  }

  /** Only for the user's own eyes: other programs get no diffs, which show what files held before. */
  async receipt(id: string): Promise<Receipt> {
    const receipt = this.#runs.receipt(id)
    const changes = {
      files: this.#files(this.#runs.row(id)),
      actions: Array.from(this.#runs.read(id).actions.all, withoutKeys),
    }
    for (const file of changes.files) {
      file.diff = await this.diff(id, file.path)
      await nextTurn()
    }
    return hasChanges(changes) ? { ...receipt, changes } : receipt
  }

  #stays(id: string): string[] {
    const { run, actions } = this.#runs.read(id)
    const others = actions.all.size - MOST_ACTIONS_NAMED
    const steps = [...run.nodes.values()].filter((runNode) => runNode.kind === 'step')
    return [
      ...actions.all
        .values()
        .take(MOST_ACTIONS_NAMED)
        .map((action) => `${action.step}: ${actionText(withoutKeys(action))}`),
      others > 0 && `And ${counted(others, 'other')}.`,
      steps.some(({ keys }) => keys?.length) &&
        'The items that it dealt with do not count as new again. To save them again, go on from this run.',
      (run.remembered.size > 0 || steps.some(({ settings }) => settings?.memory)) && 'What it remembered.',
      run.start.reuses && `What it reused from run ${run.start.reuses.run}, which has an undo of its own.`,
    ].flatMap((line) => line || [])
  }

  /** Gives the files that have yet to be put back. */
  #toUndo(row: RunRow): string[] {
    const { id, status, workspace } = row
    if (row.aside === 'trial')
      throw new Refusal(`Run ${id} was a trial, which changed nothing, so there is nothing to undo.`)
    if (standingOf(row))
      throw new Refusal(`Run ${id} ran on a cluster, whose runners keep no earlier contents of files.`)
    if (!hasEnded(status)) throw new Refusal(`Run ${id} is still ${status}. Let it end, or stop it, first.`)
    const rerun = otherReruns(this.#store.database, id).find((other) => !hasEnded(other.status))
    if (rerun) throw new Refusal(`Run ${rerun.id} goes on from this one. Let it end, or stop it, first.`)
    refuseIfMissing(workspace)
    const files = this.#files(row)
    if (files.length === 0) {
      const stays = this.#stays(id).map((line) => `\n  ${line}`)
      const rest = stays.length > 0 ? ` These cannot be taken back:${stays.join('')}` : ''
      throw new Refusal(`Run ${id} has no saved file on record, so there is nothing to undo.${rest}`)
    }
    return files.flatMap(({ path: name, undone }) => (undone ? [] : name))
  }

  async #each(
    id: string,
    work: (saved: Undoing) => Promise<UndoReport['files'][number]['does'] | undefined>,
  ): Promise<UndoReport> {
    const row = this.#runs.row(id)
    const report: UndoReport = { files: [], blocked: [], stays: this.#stays(id) }
    for (const name of this.#toUndo(row)) {
      try {
        const saved = this.#saved(row, name)
        if (fileInWorkspace(row.workspace, name).file !== saved.file)
          throw new Refusal(`${name} leads to another file now.`)
        const does = await work(saved)
        if (does) report.files.push({ path: name, does })
      } catch (error) {
        report.blocked.push(messageOf(error))
      }
    }
    // Looking at a file settles an undo that was cut off.
    const files = this.#files(row)
    const undone = files.filter((file) => file.undone).length
    this.#store.runs.noteUndone(id, undone === 0 ? undefined : undone === files.length ? 'wholly' : 'partly')
    if (report.files.length + report.blocked.length === 0) throw new Refusal(`Run ${id} has been undone already.`)
    return report
  }

  async foresee(id: string): Promise<UndoReport> {
    const { foreseeUndo } = await import('../../connectors/saving/undo.ts')
    return this.#each(id, foreseeUndo)
  }

  /** Each file is looked at again under its lock, so one may be blocked that was not foreseen to be. */
  async undo(id: string, partly: boolean): Promise<UndoReport> {
    const { files, blocked } = await this.foresee(id)
    if (files.length === 0 || (blocked.length > 0 && !partly))
      throw new Refusal(`Nothing was undone. ${blocked.join(' ')}`)
    const { undoFile } = await import('../../connectors/saving/undo.ts')
    const { start } = this.#runs.read(id).run
    return this.#each(id, (saved) =>
      undoFile(saved, (hash) => {
        this.#store.runs.noteUndone(id, 'partly')
        this.#store.watched.expect(start, saved.name, hash)
      }),
    )
  }
}

export function changeCalls(changes: Changes): Handlers<keyof typeof CHANGE_CALLS> {
  return {
    'changes.list': ({ run, limit }) => changes.list(run, limit),
    'changes.undone': ({ run }) => changes.undone(run),
    'changes.diff': ({ run, path }) => changes.diff(run, path),
    'changes.foresee': ({ run }) => changes.foresee(run),
    'changes.undo': ({ run, partly }) => changes.undo(run, partly),
  }
}
