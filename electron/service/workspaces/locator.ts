import { EventEmitter } from 'node:events'
import path from 'node:path'
import { Refusal } from '#shared/errors.ts'
import type { Store } from '../../store/store.ts'
import type { WorkspaceRow } from '../../store/workspaces.ts'
import { findRenamed, identityOf } from '../../workspace/identity.ts'
import { hasAgentsFolder, isFolder, realPath } from '../../workspace/paths.ts'
import { moveHeldSecrets, moveSecrets } from '../../workspace/secrets.ts'
import { moveSettings } from '../../workspace/settings.ts'
import { triggerNames } from '../../workspace/trigger-files.ts'
import { workflowNames } from '../../workspace/workflow-files.ts'

/**
 * Follows workspaces that are moved. A folder is known by its identity on the disk, which needs no file in it and
 * which no copy has. One that cannot be found elsewhere is whatever is at its path, as after a restore from a backup.
 */
export class WorkspaceLocator extends EventEmitter<{ moved: [from: string, to: string] }> {
  readonly #store: Store
  /** Where this process last knew each to be. */
  #folders = new Map<number, string>()

  constructor(store: Store) {
    super()
    this.#store = store
    this.on('moved', moveHeldSecrets)
    const places = store.workspaces.all()
    this.#folders = new Map(places.map(({ key, folder }) => [key, folder]))
    // An earlier version noted no identities.
    for (const { folder } of places.filter(({ identity }) => identity === null)) {
      const identity = identityOf(folder)
      if (identity) store.workspaces.note(folder, identity)
    }
  }

  /** Call this with a folder that is about to be used. If it is a workspace that was moved, all of that comes here. */
  recognise(folder: string): void {
    const { database, workspaces } = this.#store
    const identity = identityOf(folder)
    if (workspaces.find(folder)?.identity === identity) return
    database.writeDurably(() => {
      const here = workspaces.find(folder)
      // One that is still where it was has only been mounted here too.
      const isThis = (place: WorkspaceRow): boolean =>
        place.identity === identity && identityOf(place.folder) !== identity
      const origin = identity && workspaces.all().find(isThis)
      const renamed = !origin && here?.identity && here.identity !== identity && findRenamed(folder, here.identity)
      if (origin) this.#arrive(origin.folder, folder)
      else if (renamed) this.#arrive(folder, renamed)
      // An empty folder in its place, as where a drive is mounted, is no reason to forget it.
      if (!here || renamed || hasAgentsFolder(folder)) workspaces.note(folder, identity)
    })
    this.tellOfMoves()
  }

  /** Where a workspace is now, as far as that can be found without anyone opening it. */
  locate(workspace: string): string {
    const { workspaces } = this.#store
    const identity = workspaces.find(workspace)?.identity
    const renamed = identity && identityOf(workspace) !== identity && findRenamed(workspace, identity)
    if (renamed) this.recognise(renamed)
    return workspaces.now(workspace)
  }

  /** For a move that left no sign, as one to another disk. Only its user can tell that from a copy. */
  takeOver(former: string, folder: string): void {
    const { database, workspaces } = this.#store
    const from = realPath(path.resolve(former))
    if (from === folder) throw new Refusal('That is this very folder. Name the place where it was before.')
    database.writeDurably(() => {
      if (!workspaces.find(from)) throw new Refusal(`Stepwell knows of no workspace at ${from}.`)
      this.#move(from, folder)
      workspaces.note(folder, identityOf(folder))
    })
    this.tellOfMoves()
  }

  /** A missing workspace that a folder with no runs of its own may well be. */
  likelyOrigin(folder: string): string | undefined {
    const { workspaces, runs, triggers } = this.#store
    if (runs.list(folder, undefined, 1).length > 0 || triggers.all(folder).length > 0) return undefined
    const [workflows, triggersHere] = [workflowNames(folder), triggerNames(folder)]
    const isAlike = (other: string): boolean =>
      runs.list(other, undefined, 1).some(({ workflow }) => workflows.includes(workflow)) ||
      triggers.all(other).some(({ name }) => triggersHere.includes(name)) ||
      path.basename(other) === path.basename(folder)
    if (workflows.length === 0) return undefined
    return workspaces.all().find((place) => isAlike(place.folder) && !isFolder(place.folder))?.folder
  }

  /** Frees a path for another folder. What was there keeps its identity, and so can still be found. */
  vacate(folder: string): void {
    const { database, workspaces } = this.#store
    database.write(() => {
      const place = workspaces.find(folder)
      if (place) this.#move(folder, `${folder} (moved ${place.key})`)
    })
  }

  /** Whichever process made them. */
  tellOfMoves(): void {
    const before = this.#folders
    this.#folders = new Map(this.#store.workspaces.all().map(({ key, folder }) => [key, folder]))
    for (const [key, from] of before) {
      const to = this.#folders.get(key) ?? from
      if (to !== from) this.emit('moved', from, to)
    }
  }

  #arrive(from: string, to: string): void {
    this.vacate(to)
    this.#move(from, to)
  }

  /** The files come first, since a kill then leaves the move to be made again, and no limit is ever left behind. */
  #move(from: string, to: string): void {
    moveSettings(from, to)
    moveSecrets(from, to)
    this.#store.workspaces.move(from, to)
  }
}
