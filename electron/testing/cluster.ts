import fs from 'node:fs'
import path from 'node:path'
import type { JsonObject } from '#shared/value.ts'

/** The address of a Temporal server. With it, `TestWorkspace` starts its runs on a cluster, with a runner in this process. */
export const TEMPORAL = process.env.STEPWELL_TEST_TEMPORAL

export function clusterIn(root: string): JsonObject {
  fs.mkdirSync(path.join(root, 'store'))
  return { address: TEMPORAL ?? '', queue: path.basename(root), store: path.join(root, 'store') }
}

export async function startTestRunner(workspace: string): Promise<{ leave(): Promise<void> }> {
  const { serveQueue, setUpWorkerPackage } = await import('../service/cluster/runner.ts')
  // Modules are loaded afresh for each file, and the package is not.
  if (!Reflect.has(globalThis, 'hasTemporalWorker')) setUpWorkerPackage(console.error)
  Reflect.set(globalThis, 'hasTemporalWorker', true)
  return serveQueue(workspace, { slots: 8, graceMs: 0, say: console.error })
}
