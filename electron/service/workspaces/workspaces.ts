import type { Workspaces as WorkspaceList } from '#shared/api.ts'
import type { Store } from '../../store/store.ts'
import { starterFolder } from '../../workspace/home.ts'
import { isFolder, realPath, workspaceAt } from '../../workspace/paths.ts'
import { ensureStarter } from '../../workspace/starter.ts'
import { logError } from '../app/log.ts'
import type { WorkspaceLocator } from './locator.ts'

const MOST_REMEMBERED = 12

/** The folders that the user has opened. */
export class Workspaces {
  readonly #store: Store
  readonly #locator: WorkspaceLocator

  constructor(store: Store, locator: WorkspaceLocator) {
    this.#store = store
    this.#locator = locator
  }

  #remembered(): string[] {
    return this.#store.appState.get('recentWorkspaces') ?? []
  }

  /** A folder that is away, as on a drive that is unplugged, stays remembered but is not offered. */
  list(): WorkspaceList {
    try {
      for (const folder of this.#remembered()) if (!isFolder(folder)) this.#locator.locate(folder)
    } catch (error) {
      // The app has to open all the same, and opening that folder tells what is wrong.
      logError('Following a workspace', error)
    }
    const recent = this.#remembered().filter(isFolder)
    return recent[0] ? { current: recent[0], recent } : this.open(this.starter())
  }

  /** If the one before was moved, this is a new workspace and takes nothing of that one's. */
  starter(): string {
    if (!isFolder(starterFolder())) this.#locator.vacate(realPath(starterFolder()))
    const folder = ensureStarter()
    this.#locator.recognise(folder)
    return folder
  }

  open(folder: string): WorkspaceList {
    const workspace = workspaceAt(folder)
    this.#locator.recognise(workspace)
    const recent = [...new Set([workspace, ...this.#remembered()])].slice(0, MOST_REMEMBERED)
    this.#store.appState.set('recentWorkspaces', recent)
    return this.list()
  }

  /** Whether the user has opened this folder or run something in it. The window may name no other. */
  isKnown(workspace: string): boolean {
    return this.#remembered().includes(workspace) || this.#store.runs.list(workspace, undefined, 1).length > 0
  }

  /** Where the workspace is that goes by this path or once did, since other programs keep the address that they were given. */
  now(workspace: string): string {
    return this.#store.workspaces.now(workspace)
  }
}
