import { traceRun } from '#shared/debug/traces.ts'
import { messageOf, present, Refusal } from '#shared/errors.ts'
import type { Store } from '../../store/store.ts'
import type { Cluster } from './cluster.ts'
import { copySighted, lookUp, type Sighting } from './copying.ts'
import { Mirror } from './mirror.ts'
import { runFolder } from './segments.ts'

// What a run had got done when it was given up, or ended from outside.

/** To guess would either lose its items or do them twice. */
function unknowable(id: string, why: string): Refusal {
  return new Refusal(
    `The run ${id} still holds items, and ${why}. To have them all done again, remove ${runFolder(id)} from the cluster’s store.`,
  )
}

/**
 * Copies the run to `store`, and gives the paths of its items that other runners have finished without its knowing.
 * Undefined while one of those is still under way.
 */
export async function copyAbandoned(
  cluster: Cluster,
  store: Store,
  workspace: string,
  id: string,
  found: Sighting | undefined,
): Promise<string[] | undefined> {
  if (!found) throw unknowable(id, 'Temporal has forgotten how far it got')
  const mirror = new Mirror(store, cluster.folder)
  const copy = (sighting: Sighting): Promise<boolean> =>
    copySighted(cluster, mirror, sighting, workspace).catch((error: unknown) => {
      throw unknowable(id, `the journal of ${sighting.id} cannot be read: ${messageOf(error)}`)
    })
  await copy(found)
  const done: string[] = []
  for (const [path, { itemRun, result }] of traceRun(store.journals.read(present(store.runs.find(id)).key)).traces) {
    const item = itemRun && !result ? await lookUp(cluster, itemRun) : undefined
    if (!item) continue
    if (!item.closed) return undefined
    await copy(item)
    if (store.runs.find(item.id)?.status === 'done') done.push(path)
  }
  return done
}
