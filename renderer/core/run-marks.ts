import { formatDuration } from '#shared/duration.ts'
import { linkKeys } from '#shared/flow/canvas/model.ts'
import { framesShown, tellingItem } from '#shared/run/groups.ts'
import { standInOf, statusOf } from '#shared/run/queries.ts'
import type { Run, RunNode, StepRun, StepStatus, Verdict } from '#shared/run/state.ts'
import { isSame } from '#shared/value.ts'
import { counted, grouped } from '#shared/wording.ts'
import { shortMoment } from '../ui/time.ts'
import { costText } from './cost.ts'

// What a run puts on the canvas.

/** Which item of a repeated group its members show. */
export interface ItemMark {
  index: number
  /** How many there are, how many have begun and so can be chosen, and how many have failed. */
  count: number
  begun: number
  failed: number
  status: StepStatus
  isLeftOut: boolean
}

export interface StepMark {
  /** For a member of a group, that of the item which is shown. */
  stepRun: StepRun
  status: StepStatus
  line: string
  /** It is done, but only because it keeps going when an item fails. */
  hasFailedItems: boolean
}

export interface Marks {
  steps: ReadonlyMap<string, StepMark>
  links: ReadonlyMap<string, Verdict>
  /** By the group's id. */
  items: ReadonlyMap<string, ItemMark>
}

export const NO_MARKS: Marks = { steps: new Map(), links: new Map(), items: new Map() }

function waitingLine(run: Run, stepRun: StepRun): string {
  const isInside = (runNode: RunNode | undefined): boolean =>
    runNode !== undefined && (runNode === stepRun || isInside(runNode.parent))
  const wait = stepRun.phase === 'blocked' ? stepRun.wait : run.waiting.values().find(isInside)?.wait
  return wait?.task ? 'Needs you' : wait?.wakeAt ? `Until ${shortMoment(wait.wakeAt)}` : 'Waiting'
}

export function failedItems({ list, node }: StepRun): number {
  return list && node.step.keep_going ? list.items.filter(({ phase }) => phase === 'failed').length : 0
}

/** A card has room for few words, and the reason matters more than the path before it. */
function reasonOf({ failure, path }: StepRun): string {
  if (failure?.code !== 'file_unusable' || failure.step !== path) return failure?.message ?? ''
  const { reason } = failure.details
  return `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.`
}

/** Why a step that is done has not done its work in this run. */
export function reuseLabel(stepRun: StepRun): string | undefined {
  if (stepRun.isHeldBack && !stepRun.models) return 'Held back'
  const standIn = standInOf(stepRun)
  return standIn && (standIn === 'pinned' ? 'Pinned' : 'Reused')
}

/** `3/8`, the items that failed, were left out or were reused, and the round of a loop. */
export function progressOf(stepRun: StepRun): string[] {
  const { list, visit, phase } = stepRun
  const failed = failedItems(stepRun)
  const reused = list && phase === 'done' && !standInOf(stepRun) ? list.items.filter(standInOf).length : 0
  const leftOut = list && stepRun.node.members ? list.items.filter((item) => item.leftOut).length : 0
  const whole = list && (failed > 0 ? `${failed} of ${list.count} failed` : counted(list.count, 'item'))
  return [
    list && (phase === 'done' ? whole : `${list.settled}/${list.count}`),
    phase !== 'done' && failed > 0 && `${failed} failed`,
    phase === 'done' && leftOut > 0 && `${grouped(leftOut)} left out`,
    stepRun.leftOut && (stepRun.leftOut === 'rejected' ? 'Rejected' : 'Left out'),
    reused > 0 && `${grouped(reused)} reused`,
    visit > 0 && `round ${visit + 1}`,
  ].flatMap((part) => part || [])
}

function lineOf(run: Run, stepRun: StepRun, status: StepStatus): string {
  const { started = 0, ended = started } = stepRun
  const cost = stepRun.models ? [costText(stepRun)] : []
  if (status === 'failed') return reasonOf(stepRun)
  // A frame has little room, and its items are what is asked of it.
  if (stepRun.node.members && stepRun.list && status === 'running') return progressOf(stepRun).join(' · ')
  if (stepRun.node.members && stepRun.list && status === 'done' && !standInOf(stepRun))
    return [...progressOf(stepRun), formatDuration(ended - started), ...cost].join(' · ')
  if (status === 'done' && reuseLabel(stepRun)) return [reuseLabel(stepRun), ...progressOf(stepRun)].join(' · ')
  if (status === 'done' && failedItems(stepRun) > 0)
    return [...progressOf(stepRun), formatDuration(ended - started), ...cost].join(' · ')
  if (status === 'done') return [formatDuration(ended - started), ...cost, ...progressOf(stepRun)].join(' · ')
  if (status === 'waiting') return [waitingLine(run, stepRun), ...progressOf(stepRun)].join(' · ')
  if (status === 'running')
    return [
      stepRun.attempts > 1 || stepRun.phase === 'retrying'
        ? `Try ${stepRun.attempts + Number(stepRun.phase === 'retrying')}`
        : 'Running',
      ...progressOf(stepRun),
    ].join(' · ')
  return { pending: '', skipped: 'Skipped', stopped: 'Stopped' }[status]
}

/** An item that is left out has ended well, but a tick would say that it is in the result. */
export function itemStatusOf(stepRun: StepRun): StepStatus {
  return stepRun.leftOut ? 'skipped' : statusOf(stepRun)
}

function itemMarkOf(group: StepRun, chosen: number | undefined): ItemMark | undefined {
  const { list, node } = group
  const item = node.members && (chosen === undefined ? tellingItem(group) : list?.items[chosen])
  if (!list || !item) return undefined
  const failed = list.items.filter(({ phase }) => phase === 'failed').length
  const [status, isLeftOut] = [itemStatusOf(item), item.leftOut !== undefined]
  return { index: item.order, count: list.count, begun: list.items.length, failed, status, isLeftOut }
}

/**
 * The members of a repeated group are marked for one item: that of `chosenItems`, or else the one that says most. A mark
 * that has not changed stays the same object, so that one step's change draws one card.
 */
export function marksOf(run: Run, before: Marks, chosenItems: ReadonlyMap<string, number>): Marks {
  const frames = framesShown(run.root, chosenItems)
  const steps = frames.flatMap((frame) => frame.steps)
  const itemMarks = steps.flatMap((stepRun): [string, ItemMark][] => {
    const { id } = stepRun.node.step
    const [mark, old] = [itemMarkOf(stepRun, chosenItems.get(id)), before.items.get(id)]
    return mark ? [[id, old && isSame({ ...old }, { ...mark }) ? old : mark]] : []
  })
  const stepMarks = steps.map((stepRun): [string, StepMark] => {
    const { id } = stepRun.node.step
    const status = statusOf(stepRun)
    const [line, old] = [lineOf(run, stepRun, status), before.steps.get(id)]
    return [
      id,
      old?.stepRun === stepRun && old.status === status && old.line === line
        ? old
        : { stepRun, status, line, hasFailedItems: status === 'done' && failedItems(stepRun) > 0 },
    ]
  })

  const keyOf = linkKeys()
  const links = frames.flatMap((frame) => frame.level.links.map((link) => ({ frame, ...link })))
  const linkMarks = links.flatMap(({ frame: { verdicts, timesBack }, index, link }): [string, Verdict][] => {
    const { key } = keyOf(link.from, link.to)
    const times = timesBack[index]
    if (!times) return verdicts[index] ? [[key, verdicts[index]]] : []
    // A loop link is never taken in the last round, but it was in the run.
    const why = `It went back ${counted(times, 'time')}. ${verdicts[index]?.why ?? ''}`.trim()
    const old = before.links.get(key)
    return [[key, old?.why === why ? old : { taken: true, why }]]
  })
  return { steps: new Map(stepMarks), links: new Map(linkMarks), items: new Map(itemMarks) }
}
