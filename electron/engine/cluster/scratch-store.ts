import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { Presence } from '../../store/presence.ts'
import { openStore, type Store } from '../../store/store.ts'
import { homeFolder } from '../../workspace/home.ts'

const ABANDONED_MS = 60_000

/**
 * A database for one process, which the cluster's runs pass through. It may be ahead of what is agreed, so nothing else
 * reads it, and it goes with its process.
 */
export function openScratchStore(): { store: Store; tidy(before?: number): void; remove(): void } {
  const all = path.join(homeFolder(), 'runner/scratch')
  for (const name of fs.existsSync(all) ? fs.readdirSync(all) : []) {
    const [folder, locks] = [path.join(all, name), path.join(all, name, 'locks')]
    const owners = fs.existsSync(locks) ? fs.readdirSync(locks) : []
    const isOld = Date.now() - (fs.statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > ABANDONED_MS
    if (isOld && !owners.some((owner) => new Presence(locks).isAlive(owner)))
      fs.rmSync(folder, { recursive: true, force: true })
  }
  const folder = path.join(all, randomUUID())
  const store = openStore(folder)
  // Asking for the name takes the lock.
  void store.presence.name
  return {
    store,
    /** Removes the runs that were started before a moment, and the files that no other has. */
    tidy(before = Number.MAX_SAFE_INTEGER) {
      for (const { id } of store.database.all<{ id: string }>(
        'SELECT id FROM runs WHERE started < ? AND id NOT IN (SELECT run FROM worker_runs WHERE key IN (SELECT max(key) FROM worker_runs GROUP BY worker))',
        before,
      ))
        store.retention.removeRun(id)
      store.database.run(`DELETE FROM file_uses WHERE holder = 'upload'`)
      Array.from(store.files.sweep())
    },
    remove() {
      store.close()
      fs.rmSync(folder, { recursive: true, force: true })
    },
  }
}
