import { z } from 'zod'
import type { ClusterStanding } from '../cluster.ts'
import type { Undone } from '../run/changes.ts'
import type { Origin, RunEvent, RunStatus } from '../run/events.ts'
import type { RunMark } from '../run/marks.ts'
import type { ReceiptHead } from '../run/receipt.ts'
import type { Usage } from '../run/usage.ts'
import type { Spend } from '../studio.ts'
import type { Json, JsonObject } from '../value.ts'
import { gives, run, text, workflow, workspace } from './call.ts'

/** A run in a list. Its texts are clipped. */
export interface RunSummary extends Pick<ReceiptHead, 'worker' | 'failed_items' | 'warnings' | 'trouble'> {
  run: string
  workspace: string
  workflow: string
  subject: string
  status: RunStatus
  mark: RunMark
  /** The run that went on from it, if it went wrong. */
  sequel?: string
  /** It had pins or ran only in part, so it has not done its workflow's job. */
  isTest?: true
  trial?: true
  cluster?: ClusterStanding
  undone?: Undone
  origin: Origin
  input: string
  error: string | null
  started: number
  ended: number | null
  /** The title of its first open task. Only the table of runs has it. */
  asks?: string
  /** When a waiting run's next timer or deadline is due. */
  wakeAt: number | null
  usage: Usage
  stepsOver: number
  steps: number
}

export interface RunUpdate {
  /** Large values are cut down to previews. */
  events: RunEvent[]
  /** More events are waiting to be fetched. */
  hasMore: boolean
  /** The text being written now, by the path of its step. */
  streams: Record<string, string>
}

/** A value cut to what a pane can show. `length` is that of the whole text. */
export interface ShownValue {
  text: string
  length: number
  data: Json
}

export interface StepDetail {
  input: ShownValue | null
  settings: JsonObject | null
  output: ShownValue | null
  /** Its model calls in order, judges and failed tries included, each with the exact prompt that was sent. */
  calls: { model: string; label: string; prompt: string; reply: string; usage: Usage }[]
  /** How it came by its result, such as by OCR. */
  notices: string[]
}

export const RUN_CALLS = {
  'runs.spend': gives<Spend[]>()({ workspace, since: z.number() }),
  'runs.stop': gives<void>()({ run }),
  'runs.list': gives<RunSummary[]>()({ workspace, name: text.optional(), limit: z.int().positive() }),
  /** Those being driven now, in any workspace. */
  'runs.running': gives<RunSummary[]>()({}),
  /** The latest run of a workflow that has not ended. */
  'runs.underWay': gives<string | null>()(workflow),
  /** `RunUpdate` as JSON text, which reaches the page much faster than thousands of objects do. */
  'runs.follow': gives<string>()({ run, after: z.int().nonnegative() }),
  'runs.step': gives<StepDetail>()({ run, path: text }),
  /** A few words for each item of a repeated step, or for the one at `index`. */
  'runs.items': gives<string[]>()({ run, path: text, index: z.int().nonnegative().optional() }),
}
