import type { RunnerHealth } from '#shared/cluster.ts'
import { liveRunners } from './health.ts'
import { runFolder } from './segments.ts'
import type { SharedFolder } from './shared-folder.ts'

// Temporal may offer a run to the same runner many times running, and never to one that is busy. So no count of
// refusals shows that a run fits none.

type Runner = Pick<RunnerHealth, 'name' | 'since'>

const refusalsOf = (run: string): string => `${runFolder(run)}/refused`

/** Notes that this runner refuses the run. True while another has yet to. */
export async function mayFitAnother(folder: SharedFolder, run: string, refusing: Runner): Promise<boolean> {
  const markOf = ({ name, since }: Runner): string => `${refusalsOf(run)}/${folder.digest(`${name} ${since}`)}`
  await folder.write(markOf(refusing), '', { isDurable: false })
  const staying = (await liveRunners(folder)).filter(({ isLeaving }) => !isLeaving)
  return (await Promise.all(staying.map((runner) => folder.has(markOf(runner))))).includes(false)
}

/** Their copies may be up to date by the next time that it is offered. */
export function forgetRefusals(folder: SharedFolder, run: string): Promise<void> {
  return folder.remove(refusalsOf(run))
}
