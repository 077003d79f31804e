import { z } from 'zod'
import { flag, group, text } from './schema/schemas.ts'
import { mentionsIn } from './secrets.ts'

const name = text.refine((given) => /^[\w.-]{1,100}$/.test(given), 'needs a name of letters, digits, -, _ and dots.')
const secret = text.refine(
  (given) => mentionsIn(given, []).length === 1,
  'needs a secret, as {secrets:name}. Set it with: stepwell secret set <name>',
)

export const clusterSettings = group({
  address: text.refine(
    (given) => /^([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?$/i.test(given),
    'needs a host and a port, such as temporal.example.com:7233.',
  ),
  namespace: name.default('default'),
  queue: name,
  store: text.refine(
    (given) => /^(~|[a-z]:)?[/\\]/i.test(given),
    'needs a folder’s whole path, such as /mnt/stepwell.',
  ),
  /** On by default where there is an API key. */
  tls: flag.optional(),
  api_key: secret.optional(),
  encryption_key: secret.optional(),
})

export type ClusterSettings = z.output<typeof clusterSettings>

/** Where a cluster's run stands. One that is `unsent` is known only to this machine. */
export type ClusterPhase = 'unsent' | 'queued' | 'running' | 'waiting' | 'ended'

export type ClusterStanding = {
  phase: ClusterPhase
  /** The last one that had it. */
  runner?: string
  /** Why it is not moving, or why this may be out of date. */
  note?: string
}

export const runnerHealth = z.object({
  name: z.string(),
  version: z.string(),
  since: z.number(),
  running: z.number(),
  slots: z.number(),
  isLeaving: z.boolean(),
})

export type RunnerHealth = z.output<typeof runnerHealth>

export function noRunnerText(queue: string): string {
  return `No runner serves the queue "${queue}". Start one, in a copy of the workspace, with: stepwell runner`
}

/** For lists, beside a run's status. */
export function clusterTag({ phase, runner, note }: ClusterStanding): { label: string; meaning: string } {
  if (phase === 'unsent') return { label: 'Not sent', meaning: note ?? 'It is on its way to the cluster' }
  if (phase === 'queued') return { label: 'Queued', meaning: note ?? 'It waits for a runner that has room' }
  return { label: 'Cluster', meaning: note ?? (runner ? `On the runner ${runner}` : 'No runner began it') }
}
