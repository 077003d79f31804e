import type { ClusterStanding } from '../cluster.ts'
import { withSignInsOnce } from '../connections/sign-in.ts'
import { titleOf } from '../flow/file/workflow.ts'
import { formMessages } from '../forms/form.ts'
import { timestamp } from '../moment.ts'
import type { Mode } from '../permissions/modes.ts'
import { type Json, type JsonObject, toText } from '../value.ts'
import { clipped } from '../wording.ts'
import type { RunChanges, Undone } from './changes.ts'
import type { Detail, LeftOut, Origin, RunStatus, Task } from './events.ts'
import { type Trouble, troubleOf } from './flaws.ts'
import type { LogEntry } from './log.ts'
import { failureOf, itemOf, membersOf, openTasks, shownInputOf, standInOf, statusOf } from './queries.ts'
import type { Frame, Run, RunNode, StepRun, StepStatus } from './state.ts'
import { itemsAround, subjectOf, subjectOfItem, subjectOfTask } from './subject.ts'
import type { Usage } from './usage.ts'
import { isQuiet } from './workflow-state.ts'

// What `--json` prints: add keys, but never change those that are here.

export interface ReceiptHead {
  run: string
  workflow: string
  workspace: string
  /** A few words that tell it from other runs. Empty for a run that was given nothing. */
  subject: string
  status: RunStatus
  /** Set where it is done, and found nothing new. */
  quiet?: true
  /** Set where it passed over items that another run held. It does not move `run.last_success` then. */
  left_items?: true
  /** Set where it has got past some. */
  failed_items?: number
  warnings?: number
  /** Why it failed, or else the first of those. */
  trouble?: Trouble
  origin: Origin
  /** Set where a worker started it. `late` marks a catch-up for a time that was missed. */
  worker?: string
  late?: boolean
  /** The run that it went on from, and the step that it was to go no further than. */
  rerun_of?: string
  until?: string
  one_item?: true
  /** It saved, sent and remembered nothing. */
  trial?: true
  /** Set for a cluster's run. It is not in the journal. */
  cluster?: ClusterStanding
  /** Set once an undo has put back its files, or some of them. */
  undone?: Undone
  input: string
  inputs: JsonObject
  output: string
  data: Json
  error: string | null
  mode: Mode
  mode_reason: string
  started: string
  ended: string | null
  usage: Usage
}

/** A group, or else each of its items, has the `steps` and `links` inside it. */
export interface StepReceipt extends Partial<Branches> {
  id: string
  title: string
  type: string
  status: StepStatus
  started: string | null
  ended: string | null
  attempts: number
  input: string | null
  /** Its settings with their templates filled in. */
  settings: JsonObject | null
  output: string
  data: Json
  error: string | null
  models: string[]
  usage: Usage
  reused: boolean
  pinned: boolean
  /** Set on a group, or an item of one, that gave nothing. */
  left_out?: LeftOut
  items?: StepReceipt[]
  /** The rounds before this one, oldest first. */
  rounds?: StepReceipt[]
  calls?: ({ workflow: string; status: RunStatus } & Branches)[]
}

interface Branches {
  steps: StepReceipt[]
  /** `taken` is null for a link that was never decided. */
  links: { from: string; to: string; taken: boolean | null; why: string | null }[]
}

/** A task with where it belongs. `step` is null for one about the workflow as a whole. */
export type OpenTask = Task & {
  run: string
  workspace: string
  workflow: string
  /** Its run's, after the item that it is for. */
  subject: string
  step: string | null
  /** Set where that step has a title. */
  stepTitle?: string
  /** As in `TaskListing`. A task that an earlier version stored has none. */
  items?: number[]
  opened: number
}

export interface TaskListing {
  id: string
  run: string
  workflow: string
  subject: string
  step: string | null
  /** Which item it is for in each list that it lies in, from 1, the outermost first. */
  items: number[]
  kind: Task['kind']
  title: string
  note: string | null
  details: Detail[]
  deadline: string | null
  messages: JsonObject[]
}

export interface Receipt extends ReceiptHead, Branches {
  tasks: TaskListing[]
  events: { time: string; step: string | null; type: string; message: string }[]
  /** Only where the user asks for it, and it has any. */
  changes?: RunChanges
}

const timeOrNull = (moment: number | undefined): string | null => (moment === undefined ? null : timestamp(moment))

const LONGEST_ITEM = 2000

/** A member's input is often not the item, so a task in a group shows the item too. */
function itemDetails(items: StepRun[], shown: Detail[]): Detail[] {
  return items.flatMap((item, depth) => {
    const text = toText(itemOf(item))
    if (!item.node.members || shown.some((detail) => detail.text === text)) return []
    const number = items.slice(0, depth + 1).map(({ order }) => order + 1)
    return { label: `Item ${number.join('.')}`, text: clipped(text, LONGEST_ITEM) }
  })
}

export function placeTask({ start, now }: Run, runNode: RunNode, task: Task): OpenTask {
  const { run, workspace, workflow } = start
  const step = runNode.kind === 'step' ? runNode.node.step.id : null
  const around = itemsAround(runNode)
  const details = [...itemDetails(around, task.details), ...task.details]
  const subject = subjectOfTask(subjectOf(start), around.map(subjectOfItem))
  return {
    ...task,
    details,
    run,
    workspace,
    workflow,
    subject,
    step,
    ...(runNode.kind === 'step' && runNode.node.step.title && { stepTitle: runNode.node.step.title }),
    items: around.map(({ order }) => order + 1),
    opened: now,
  }
}

export function listTask({
  id,
  run,
  workflow,
  subject,
  step,
  items = [],
  kind,
  title,
  note,
  details,
  deadline,
  form,
}: OpenTask): TaskListing {
  return {
    id,
    run,
    workflow,
    subject,
    step,
    items,
    kind,
    title,
    note: note ?? null,
    details,
    deadline: timeOrNull(deadline),
    messages: formMessages(id, form),
  }
}

export function receiptHead(whole: Run): ReceiptHead {
  const { start, status, root, hasLeftItems, flaws } = whole
  const trouble = troubleOf(whole)
  const { run, workflow, workspace, origin, input, inputs, mode } = start
  const outcome = root.phase === 'ended' ? root.outcome : undefined
  return {
    run,
    workflow,
    workspace,
    subject: subjectOf(start),
    status,
    ...(status === 'done' && isQuiet(root) && { quiet: true }),
    ...(hasLeftItems && { left_items: true }),
    ...(flaws.items.size > 0 && { failed_items: flaws.items.size }),
    ...(flaws.warnings > 0 && { warnings: flaws.warnings }),
    ...(trouble && { trouble }),
    origin,
    ...(start.worker && { worker: start.worker.name, late: start.worker.late }),
    ...(start.reuses && { rerun_of: start.reuses.run }),
    ...(start.until !== undefined && { until: start.until }),
    ...(start.oneItem && { one_item: true }),
    ...(start.trial && { trial: true }),
    input,
    inputs,
    output: outcome?.output.text ?? '',
    data: outcome?.output.data ?? null,
    error: outcome?.error ?? null,
    mode,
    mode_reason: start.modeReason,
    started: timestamp(start.at),
    ended: timeOrNull(root.ended),
    usage: root.usage,
  }
}

export function receiptOf(run: Run, log: readonly LogEntry[]): Receipt {
  return {
    ...receiptHead(run),
    tasks: withSignInsOnce(openTasks(run), ({ task }) => task.signIn).map(({ runNode, task }) =>
      listTask(placeTask(run, runNode, task)),
    ),
    events: log.map(({ at, step, type, message }) => ({ time: timestamp(at), step, type, message })),
    ...branchesOf(run.root),
  }
}

function branchesOf({ steps, level, verdicts }: Frame): Branches {
  return {
    steps: steps.map((stepRun) => ({
      ...stepReceipt(stepRun),
      ...(stepRun.previous && { rounds: earlierRounds(stepRun).map(stepReceipt) }),
    })),
    links: level.links.map(({ index, link: { from, to } }) => ({
      from,
      to,
      taken: null,
      why: null,
      ...verdicts[index],
    })),
  }
}

export function earlierRounds(stepRun: StepRun): StepRun[] {
  const rounds: StepRun[] = []
  for (let round = stepRun.previous; round; round = round.previous) rounds.push(round)
  return rounds.reverse()
}

function stepReceipt(stepRun: StepRun): StepReceipt {
  const { step } = stepRun.node
  const [standIn, members] = [standInOf(stepRun), membersOf(stepRun)]
  return {
    id: step.id,
    title: titleOf(step),
    type: step.type,
    status: statusOf(stepRun),
    started: timeOrNull(stepRun.started),
    ended: timeOrNull(stepRun.ended),
    attempts: stepRun.attempts,
    input: stepRun.started === undefined ? null : (shownInputOf(stepRun)?.text ?? null),
    settings: stepRun.settings ?? null,
    output: stepRun.output?.text ?? '',
    data: stepRun.output?.data ?? null,
    error: stepRun.phase === 'failed' ? failureOf(stepRun).message : null,
    models: stepRun.models ?? [],
    usage: stepRun.usage,
    reused: standIn === 'reused' || standIn === 'outdated',
    pinned: standIn === 'pinned',
    ...(stepRun.list && { items: stepRun.list.items.map(stepReceipt) }),
    ...(stepRun.leftOut && { left_out: stepRun.leftOut }),
    ...(members && branchesOf(members)),
    ...(stepRun.calls &&
      !members && {
        calls: stepRun.calls.map((frame) => ({
          workflow: frame.name,
          status: frameStatus(frame),
          ...branchesOf(frame),
        })),
      }),
  }
}

function frameStatus(frame: Frame): RunStatus {
  if (frame.phase === 'ended' && frame.outcome) return frame.outcome.status
  return frame.slot === 'none' ? 'waiting' : 'running'
}
