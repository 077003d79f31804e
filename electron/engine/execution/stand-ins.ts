import { pinnedOutput } from '#shared/debug/pinned-outputs.ts'
import { type Plan, planRun, verdictKey } from '#shared/debug/plan.ts'
import { mayHaveEffect } from '#shared/debug/repeats.ts'
import { leadingTo } from '#shared/debug/staleness.ts'
import { isSameButForThreshold, passesGate } from '#shared/debug/thresholds.ts'
import { type PaidReply, roundsOf, type TracedRun, withInner } from '#shared/debug/traces.ts'
import { present, Refusal } from '#shared/errors.ts'
import { taskBehind } from '#shared/flow/edit/carrying.ts'
import { type GraphStep, withGroups } from '#shared/flow/graph/graph.ts'
import type { ModelPrompt } from '#shared/run/context.ts'
import type { EventBody, RunStart } from '#shared/run/events.ts'
import { inputOf, isLastStep, stepOf, withGroupRuns, workflowFrameOf } from '#shared/run/queries.ts'
import { endingOnReject } from '#shared/run/rejection.ts'
import type { Run, StepRun } from '#shared/run/state.ts'
import { isSame, own } from '#shared/value.ts'
import type { Job, JobHost } from './job.ts'

// What takes the place of a step's work: a pin, or the step's result in an earlier run.

interface StandIns {
  plan: Plan | undefined
  /** Set in a run that goes only as far as one step. */
  needed: Set<GraphStep> | undefined
}

const known = new WeakMap<Run, StandIns>()
const plans = new WeakMap<object, Plan>()

export function hasStandIns({ reuses, pins, until }: RunStart): boolean {
  return reuses !== undefined || pins !== undefined || until !== undefined
}

/** Made once in a process: the plan that a person is shown beforehand is the one that the run follows. */
export function planFor(start: RunStart, readEarlier: (run: string) => TracedRun): Plan {
  const reuses = present(start.reuses)
  const plan = plans.get(reuses) ?? planRun(readEarlier(reuses.run), start)
  plans.set(reuses, plan)
  return plan
}

function planOf({ run: { start }, storage }: JobHost): Plan | undefined {
  if (!start.reuses) return undefined
  return planFor(start, (id) => {
    const earlier = storage.earlierRun(id, start.at)
    if (!earlier) throw new Refusal(`This run goes on from run ${id}, which has been deleted.`)
    return earlier
  })
}

function standInsOf(host: JobHost): StandIns {
  const { run } = host
  const last = run.root.graph.byId.get(run.start.until ?? '')
  const standIns = known.get(run) ?? {
    plan: planOf(host),
    needed: last && new Set(withGroups(last).flatMap((node) => [...leadingTo(node)])),
  }
  known.set(run, standIns)
  return standIns
}

function insteadOfBeginning(run: Run, stepRun: StepRun, { plan, needed }: StandIns): EventBody | undefined {
  const [{ start, root }, { path, node, frame, index }] = [run, stepRun]
  const planned = plan?.begins.get(path)
  if (index !== undefined || workflowFrameOf(frame) !== root) return planned
  // The steps beside the way keep their data for the next such run, but none may end this one.
  const isHarmless = planned !== undefined && !(planned.type === 'step.reused' && planned.ends)
  const mayBeOmitted = !frame.group || (isLastStep(run, stepOf(frame.group)) && node.step.parent !== start.until)
  if (needed && mayBeOmitted && !needed.has(node) && !isHarmless) return { type: 'step.omitted', path }
  const pin = own(start.pins ?? {}, node.step.id)
  if (!pin) return planned
  const output = pinnedOutput(pin, stepRun)
  if (output) return { type: 'step.reused', path, standIn: 'pinned', output }
  // To run it would do what the pin is there to prevent.
  throw new Refusal('Its pin has no output for this item. Remove the pin, or pin the step again after a whole run.')
}

/** Whether an item only begins so that its members' results can be reused. */
export function isReusedStart({ order, host }: Job): boolean {
  return order.type === 'begin' && known.get(host.run)?.plan?.begins.get(order.runNode.path)?.type === 'step.started'
}

/** The reply that the earlier run got to the same question. */
export function paidReply(
  { host }: Job,
  { path, settings, attempts }: StepRun,
  name: string,
  { head, added }: ModelPrompt,
): PaidReply | undefined {
  if (!host.run.start.reuses || attempts > 1) return undefined
  const earlier = standInsOf(host).plan?.replies.get(path)
  const paid = earlier?.replies.get(name)
  if (!earlier || !paid) return undefined
  const isSamePrompt = isSame([paid.value.head, paid.value.added], [head, added])
  return isSamePrompt && isSameButForThreshold(earlier.settings, settings) ? paid : undefined
}

function isShownLater({ node, frame }: StepRun): boolean {
  return frame.graph.links.some((link) => link.link.carries === 'shown' && taskBehind(link) === node)
}

/** Answers an order with what stands in for it, or else as usual. */
export async function withStandIns(
  job: Job,
  usually: (job: Job) => EventBody | Promise<EventBody>,
): Promise<EventBody> {
  const { order, host } = job
  const { path } = order.runNode
  const standIns = standInsOf(host)
  const { plan } = standIns
  if (order.type === 'decide') {
    const isSameOutput = !plan?.ifSame.has(path) || order.runNode.standIn !== undefined
    return (isSameOutput && copyOf(plan?.verdicts.get(verdictKey(path, order.link.index)))) || usually(job)
  }
  if (order.type === 'approve') return copyOf(plan?.begins.get(path)) ?? usually(job)
  if (order.type !== 'begin') return usually(job)

  const instead = copyOf(insteadOfBeginning(host.run, order.runNode, standIns))
  const event = instead && endingOnReject(order.runNode, instead)
  if (event?.type === 'step.reused' && event.standIn === 'pinned' && isShownLater(order.runNode)) {
    // The pin is only the answer. What would have been shown is worked out as usual.
    const filled = await usually(job)
    return filled.type === 'step.started' ? { ...event, settings: filled.settings, input: filled.input } : event
  }
  const before = plan?.ifSame.get(path)
  if (!before || (event?.type === 'step.reused' && event.standIn === 'pinned')) return event ?? usually(job)
  const filled = await usually(job)
  const isAsBefore =
    filled.type === 'step.started' &&
    event?.type === 'step.reused' &&
    isSameButForThreshold(event.settings, filled.settings) &&
    passesGate(event, filled.settings) &&
    isSame(filled.input ?? inputOf(order.runNode), inputOf(before)) &&
    !followsFreshWork(order.runNode)
  return isAsBefore ? { ...event, settings: filled.settings } : filled
}

/** A step before it in its item has run afresh, and may have changed a file or anything else that it works on. */
function followsFreshWork(stepRun: StepRun): boolean {
  return withGroupRuns(stepRun).some(({ frame, node }) => {
    const before = frame.group ? frame.steps.filter((other) => frame.graph.mayRead(node, other.node)) : []
    return before
      .flatMap(roundsOf)
      .flatMap((round) => [...withInner(round)])
      .some(({ settings, standIn, node }) => settings && !standIn && mayHaveEffect(node.step))
  })
}

/** The driver writes the time into the event that it is given. */
function copyOf(event: EventBody | undefined): EventBody | undefined {
  return event && { ...event }
}
