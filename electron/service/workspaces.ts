import type { Workspaces as WorkspaceList } from '#shared/api.ts'
import type { Store } from '../store/store.ts'
import { isFolder, workspaceAt } from '../workspace/paths.ts'
import { ensureStarter } from '../workspace/starter.ts'

const MOST_REMEMBERED = 12

/** The folders that the user has opened. */
export class Workspaces {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  #remembered(): string[] {
    return this.#store.memory.get('recentWorkspaces') ?? []
  }

  /** A folder that is away, as on a drive that is unplugged, stays remembered but is not offered. */
  list(): WorkspaceList {
    const recent = this.#remembered().filter(isFolder)
    return recent[0] ? { current: recent[0], recent } : this.open(ensureStarter())
  }

  open(folder: string): WorkspaceList {
    const recent = [...new Set([workspaceAt(folder), ...this.#remembered()])].slice(0, MOST_REMEMBERED)
    this.#store.memory.set('recentWorkspaces', recent)
    return this.list()
  }

  /** Whether the user has opened this folder or run something in it. The window may name no other. */
  isKnown(workspace: string): boolean {
    return this.#remembered().includes(workspace) || this.#store.runs.list(workspace, undefined, 1).length > 0
  }
}
