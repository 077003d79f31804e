import fs from 'node:fs/promises'
import { type RunnerHealth, runnerHealth } from '#shared/cluster.ts'
import type { SharedFolder } from './shared-folder.ts'

// Each runner says in the store that it is there. Temporal alone decides who has a run.

export const REPORT_EVERY_MS = 2000
const SILENT_MS = 15_000
const FORGOTTEN_MS = 86_400_000

export function report(folder: SharedFolder, id: string, health: RunnerHealth | undefined): Promise<void> {
  const name = `runners/${id}`
  return health ? folder.write(name, JSON.stringify(health), { isDurable: false }) : folder.remove(name)
}

/** Those that have lately reached both the server and the store. */
export async function liveRunners(folder: SharedFolder): Promise<RunnerHealth[]> {
  const names = await fs.readdir(folder.pathOf('runners')).catch(() => [])
  const found = names.map(async (id) => {
    const name = `runners/${id}`
    const silentMs = Date.now() - (await fs.stat(folder.pathOf(name))).mtimeMs
    if (silentMs > FORGOTTEN_MS) await folder.remove(name)
    return silentMs > SILENT_MS || id.includes('.') ? [] : [runnerHealth.parse(JSON.parse(await folder.readText(name)))]
  })
  return (await Promise.allSettled(found)).flatMap((result) => (result.status === 'fulfilled' ? result.value : []))
}
