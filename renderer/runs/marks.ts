import { formatDuration } from '#shared/duration.ts'
import { linkKeys } from '#shared/flow/canvas/model.ts'
import { standInOf, statusOf } from '#shared/run/queries.ts'
import type { Part, Run, StepStatus, Verdict, Work } from '#shared/run/state.ts'
import { counted } from '#shared/wording.ts'
import { shortMoment } from '../ui/time.ts'
import { costText } from './cost.ts'

// What a run puts on the canvas.

export interface StepMark {
  status: StepStatus
  line: string
  /** It is done, but only because it keeps going when an item fails. */
  hasFailedItems: boolean
}

export interface Marks {
  steps: ReadonlyMap<string, StepMark>
  links: ReadonlyMap<string, Verdict>
}

export const NO_MARKS: Marks = { steps: new Map(), links: new Map() }

function waitingLine(run: Run, work: Work): string {
  const isInside = (part: Part | undefined): boolean => part !== undefined && (part === work || isInside(part.parent))
  const wait = work.phase === 'blocked' ? work.wait : run.waiting.values().find(isInside)?.wait
  return wait?.task ? 'Needs you' : wait?.wakeAt ? `Until ${shortMoment(wait.wakeAt)}` : 'Waiting'
}

export function failedItems({ list, node }: Work): number {
  return list && node.step.keep_going ? list.items.filter(({ phase }) => phase === 'failed').length : 0
}

/** A card has room for few words, and the reason matters more than the path before it. */
function reasonOf(error: string): string {
  const reason = /^[^:\n]* cannot be \w+: (.+)/s.exec(error)?.[1]
  return reason ? `${reason.charAt(0).toUpperCase()}${reason.slice(1)}` : error
}

export function standInWord(work: Work): string | undefined {
  const standIn = standInOf(work)
  return standIn && (standIn === 'pinned' ? 'Pinned' : 'Reused')
}

/** `3/8`, the items that failed or were reused, and the round of a loop. */
export function progressOf(work: Work): string[] {
  const { list, visit, phase } = work
  const failed = failedItems(work)
  const reused = list && phase === 'done' && !standInOf(work) ? list.items.filter(standInOf).length : 0
  const whole = list && (failed > 0 ? `${failed} of ${list.count} failed` : counted(list.count, 'item'))
  return [
    list && (phase === 'done' ? whole : `${list.settled}/${list.count}`),
    phase !== 'done' && failed > 0 && `${failed} failed`,
    reused > 0 && `${reused.toLocaleString('en')} reused`,
    visit > 0 && `round ${visit + 1}`,
  ].flatMap((part) => part || [])
}

function lineOf(run: Run, work: Work, status: StepStatus): string {
  const { started = 0, ended = started } = work
  const cost = work.models ? [costText(work)] : []
  if (status === 'failed') return reasonOf(work.error ?? '')
  if (status === 'done' && standInOf(work)) return [standInWord(work), ...progressOf(work)].join(' · ')
  if (status === 'done' && failedItems(work) > 0)
    return [...progressOf(work), formatDuration(ended - started), ...cost].join(' · ')
  if (status === 'done') return [formatDuration(ended - started), ...cost, ...progressOf(work)].join(' · ')
  if (status === 'waiting') return [waitingLine(run, work), ...progressOf(work)].join(' · ')
  if (status === 'running')
    return [
      work.attempts > 1 || work.phase === 'retrying'
        ? `Try ${work.attempts + Number(work.phase === 'retrying')}`
        : 'Running',
      ...progressOf(work),
    ].join(' · ')
  return { pending: '', skipped: 'Skipped', stopped: 'Stopped' }[status]
}

/** A mark that has not changed stays the same object, so that one step's news draws one card. */
export function marksOf(run: Run, before: Marks): Marks {
  const { steps, graph, verdicts, timesBack } = run.root
  const stepMarks = steps.map((work): [string, StepMark] => {
    const { id } = work.node.step
    const status = statusOf(work)
    const [line, old] = [lineOf(run, work, status), before.steps.get(id)]
    return [
      id,
      old?.status === status && old.line === line
        ? old
        : { status, line, hasFailedItems: status === 'done' && failedItems(work) > 0 },
    ]
  })

  const keyOf = linkKeys()
  const linkMarks = graph.links.flatMap(({ index, link }): [string, Verdict][] => {
    const { key } = keyOf(link.from, link.to)
    const times = timesBack[index]
    if (!times) return verdicts[index] ? [[key, verdicts[index]]] : []
    // A loop link is never taken in the last round, but it was in the run.
    const why = `It went back ${counted(times, 'time')}. ${verdicts[index]?.why ?? ''}`.trim()
    const old = before.links.get(key)
    return [[key, old?.why === why ? old : { taken: true, why }]]
  })
  return { steps: new Map(stepMarks), links: new Map(linkMarks) }
}
