import type { WorkflowExecutionInfo } from '@temporalio/client'
import { StepwellError } from '#shared/errors.ts'
import type { EventOf } from '#shared/run/events.ts'
import type { Cluster } from './cluster.ts'
import type { Mirror } from './mirror.ts'
import type { RunMemo } from './protocol.ts'
import { runFolder } from './segments.ts'

const SCHEDULED = 1

/** What the cluster says of a run. `closed` is set if Temporal no longer runs its workflow. */
export type Sighting = RunMemo & { id: string; closed?: string }

export function sightingOf({ workflowId: id, memo, status }: Omit<WorkflowExecutionInfo, 'raw'>): Sighting {
  return { ...(memo?.run as RunMemo), id, ...(status.name !== 'RUNNING' && { closed: status.name }) }
}

/** Undefined for a run that is not this queue's. */
export async function lookUp(cluster: Cluster, id: string): Promise<Sighting | undefined> {
  if (!/^[\w-]+$/.test(id)) return undefined
  const { folder } = cluster
  const found = await cluster.describe(id)
  if (found?.memo?.run && found.taskQueue === cluster.queue) {
    const sighting = sightingOf(found)
    // Its memo cannot know that its runner has died.
    const isOrphaned = sighting.phase === 'running' && found.raw.pendingActivities?.[0]?.state === SCHEDULED
    return isOrphaned ? { ...sighting, phase: 'queued' } : sighting
  }
  const ended = `${runFolder(id)}/ended`
  return (await folder.has(ended))
    ? { ...JSON.parse(await folder.readText(ended)), id, closed: 'COMPLETED' }
    : undefined
}

/** Makes the mirror's copy what the cluster has. True if that has changed it. */
export async function copySighted(
  { folder }: Cluster,
  mirror: Mirror,
  { id, head, phase, runner, fault, closed }: Sighting,
  workspace: string,
  { accepts, note }: { accepts?(start: EventOf<'run.started'>): boolean; note?: string } = {},
): Promise<boolean> {
  const hasGrown = await mirror.catchUp(id, head, workspace, accepts)
  if (fault) mirror.end(id, new StepwellError(await folder.unseal<string>(fault)))
  else if (closed === 'TERMINATED' || closed === 'CANCELLED') mirror.end(id)
  else if (closed) mirror.end(id, new StepwellError(`Temporal has closed its workflow as ${closed.toLowerCase()}.`))
  return mirror.stand(id, { phase: closed ? 'ended' : phase, runner, note: closed ? undefined : note }) || hasGrown
}
