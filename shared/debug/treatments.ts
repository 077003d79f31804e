import { type GraphStep, stepsInside, withGroups } from '../flow/graph/graph.ts'
import { calledBy } from '../flow/graph/outline.ts'
import type { RunStart } from '../run/events.ts'
import { membersOf, withGroupRuns, workflowFrameOf } from '../run/queries.ts'
import type { Frame, StepRun } from '../run/state.ts'
import { isSame, own } from '../value.ts'
import { pinnedOutput } from './pinned-outputs.ts'
import { type Changes, following, hasChanged, sourceOf } from './staleness.ts'
import { roundsOf } from './traces.ts'

// Which steps of an earlier run can stand, in a run that goes on from it.

/** `keep` reuses failures too, `finish` only what was done, and `outdated` whatever has changed since. */
export type Treatment = 'keep' | 'finish' | 'ifSame' | 'outdated' | 'again'

/** What holds for all the steps of one frame. */
export interface Standing {
  /** The workflow's name today. */
  name: string
  changes: Changes
  /** Whether failures that were got past are tried again, if no other is. */
  triesCaught: boolean
  /** Its group may be given something else today. */
  isInDoubt?: boolean
  /** A step cut it short, and will again. */
  endsAsBefore?: boolean
}

export interface Course {
  treatment: Treatment
  /** Its items run again from this one on. */
  firstItem: number | undefined
  isChangedInside: boolean
  isRetried: boolean
  /** Whether a model is asked again even for what it has said before. */
  asksAfresh: boolean
}

/** Every round of the members of a group, through all its items and inner groups. */
function memberRuns(group: StepRun): StepRun[] {
  const members = (group.list?.items ?? [group]).flatMap((item) => membersOf(item)?.steps ?? []).flatMap(roundsOf)
  return members.flatMap((member) => (member.node.members ? [member, ...memberRuns(member)] : member))
}

export function hasFailure(stepRun: StepRun): boolean {
  const fails = ({ phase, list }: StepRun): boolean =>
    phase === 'failed' || (list?.items.some((item) => item.phase === 'failed') ?? false)
  return fails(stepRun) || (stepRun.node.members !== undefined && memberRuns(stepRun).some(fails))
}

function isCaught(node: GraphStep): boolean {
  return node.outgoing.some(({ link }) => link.error)
}

/** The step or group whose items a rerun's `item` counts. */
export function outermostList(node: GraphStep): GraphStep | undefined {
  return withGroups(node).findLast(({ step }) => step.for_each !== undefined)
}

/** Whether it is in an item that has finished, of a group that has not. Going on is about the other items. */
function isSpared({ group }: Frame): boolean {
  const items = group ? withGroupRuns(group).filter(({ index }) => index !== undefined) : []
  return items.some(({ phase, parent }) => phase === 'done' && parent.phase !== 'done')
}

export class Treatments {
  readonly #then: RunStart
  readonly #now: RunStart
  readonly #changedCalls = new Map<string, boolean>()

  constructor(then: RunStart, now: RunStart) {
    this.#then = then
    this.#now = now
  }

  /** `rounds` has today's steps of the frame's level, each with its rounds then. */
  of(
    then: Frame,
    rounds: Map<GraphStep, StepRun[]>,
    standing: Standing,
  ): (node: GraphStep, stepRun: StepRun) => Course {
    const { edited, relinked, relooped, regrouped, before } = standing.changes
    const isOwn = !workflowFrameOf(then).parent
    const { reuses, pins = {} } = isOwn ? this.#now : {}
    const where = (holds: (stepRun: StepRun, node: GraphStep) => boolean): Set<GraphStep> =>
      new Set(rounds.keys().filter((node) => rounds.get(node)?.some((stepRun) => holds(stepRun, node))))
    const isNamed = ({ step }: GraphStep): boolean => step.id === reuses?.from
    const hasOtherSource = (node: GraphStep): boolean =>
      sourceOf(this.#then, then.name, before.get(node)?.step.id ?? '') !==
      sourceOf(this.#now, standing.name, node.step.id)
    const isUnpinned = ({ standIn }: StepRun, { step }: GraphStep): boolean =>
      standIn === 'pinned' && !own(pins, step.id)
    const isRepinned = (stepRun: StepRun, { step }: GraphStep): boolean => {
      const pin = own(pins, step.id)
      return pin !== undefined && !isSame(pinnedOutput(pin, stepRun) ?? null, stepRun.output)
    }

    const item = then.group && withGroupRuns(then.group).findLast(({ index }) => index !== undefined)?.index
    const isAffected = item === undefined || (reuses?.item === undefined ? !isSpared(then) : item >= reuses.item)
    const firstItem = item === undefined ? reuses?.item : undefined
    const chosen = where((_, node) => isNamed(node) && isAffected)
    const aroundChosen = where((_, node) => stepsInside(node).some(isNamed))
    const fatal = where(({ phase }, node) => phase === 'failed' && !isCaught(node))
    // With no failure that ended it, "the failed step" is each one that a link or `keep_going` got past.
    const triesCaught =
      standing.triesCaught && fatal.size === 0 && reuses?.from === undefined && then.outcome?.status !== 'stopped'
    const retried = triesCaught ? where(hasFailure) : new Set<GraphStep>()
    const unpinned = where(isUnpinned)
    const repinned = where(isRepinned)
    const partial = where(({ node }) => isOwn && this.#wasCutShort(then, node))
    const changedInside = where((stepRun, node) => {
      if (!node.members) return this.#callsChanged(node)
      const inside = new Map(stepsInside(node).map((member) => [before.get(member), member]))
      const isOutOfDate = (run: StepRun, member = inside.get(run.node)): boolean =>
        !member || run.standIn === 'outdated' || isUnpinned(run, member) || isRepinned(run, member)
      return (
        regrouped.has(node) ||
        inside.values().some((member) => hasOtherSource(member) || this.#callsChanged(member)) ||
        memberRuns(stepRun).some((run) => run.started !== undefined && isOutOfDate(run))
      )
    })
      .union(aroundChosen)
      .union(partial)
    // A list that failed for a fault in its script or agent goes on with the mended one, and keeps its finished items.
    const rewritten = where(
      ({ phase }, node) =>
        phase === 'done' && !(isNamed(node) && firstItem !== undefined) && !isSpared(then) && hasOtherSource(node),
    ).difference(retried)
    const stale = where(({ standIn }) => standIn === 'outdated')
      .union(unpinned)
      .union(rewritten)
    const altered = where((_, node) => edited.has(node) || relinked.has(node))
    const { wholly, later } = following(
      [altered, stale, repinned, chosen, retried, changedInside].flatMap((set) => [...set]),
    )
    const afterChosen = following([...chosen, ...aroundChosen]).wholly

    const usually = (node: GraphStep, stepRun: StepRun): Treatment => {
      const { visit, phase, leftOut, list } = stepRun
      const isAlike = stepRun.node.step.type === node.step.type
      if (stale.has(node) || afterChosen.has(node)) return 'again'
      if (chosen.has(node) && (phase === 'done' || leftOut) && firstItem === undefined) return 'again'
      const isReached =
        relinked.has(node) || wholly.has(node) || (visit > 0 && (later.has(node) || relooped.get(node) === 'way'))
      // An edit for the sake of one item most often leaves the others' requests as they were.
      if (then.group && (isReached || edited.has(node) || standing.isInDoubt))
        return isAlike && !this.#callsChanged(node) ? 'ifSame' : 'again'
      if (isReached) return 'again'
      if (edited.has(node)) return (list || node.members) && isAlike ? 'ifSame' : 'again'
      return [chosen, fatal, retried, changedInside].some((set) => set.has(node)) ? 'finish' : 'keep'
    }
    return (node, stepRun) => {
      const treatment = repinned.has(node) ? 'again' : usually(node, stepRun)
      const isBeside = ![chosen, aroundChosen, afterChosen, unpinned, repinned, partial].some((set) => set.has(node))
      return {
        treatment: reuses?.alone && treatment !== 'keep' && isBeside && stepRun.output ? 'outdated' : treatment,
        firstItem: chosen.has(node) && stepRun.visit === 0 ? firstItem : undefined,
        isChangedInside: changedInside.has(node),
        isRetried: retried.has(node),
        asksAfresh: hasOtherSource(node) || (chosen.has(node) && !stepRun.list),
      }
    }
  }

  /** Whether the earlier run did only a part of this step: its first item, or its members as far as one of them. */
  #wasCutShort({ graph }: Frame, old: GraphStep): boolean {
    const last = graph.byId.get(this.#then.until ?? '')
    if (!last || !withGroups(last).includes(old)) return false
    return old !== last || (this.#then.oneItem === true && old.step.for_each !== undefined)
  }

  #callsChanged({ step }: GraphStep): boolean {
    const name = calledBy(step)
    if (name === undefined) return false
    const changed = this.#changedCalls.get(name) ?? hasChanged(name, this.#then, this.#now)
    this.#changedCalls.set(name, changed)
    return changed
  }
}
