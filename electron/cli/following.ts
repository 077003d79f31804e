import { constants } from 'node:os'
import { timestamp } from '#shared/moment.ts'
import { changesHeading, changesText } from '#shared/run/changes.ts'
import { hasEnded } from '#shared/run/events.ts'
import type { LogEntry, RunLog } from '#shared/run/log.ts'
import { nextWake, openTasks } from '#shared/run/queries.ts'
import type { Run } from '#shared/run/state.ts'
import { isQuiet } from '#shared/run/workflow-state.ts'
import { excerpt } from '#shared/wording.ts'
import type { Service } from '../service/service.ts'
import { askAtTerminal } from './asking.ts'
import { canAsk } from './keyboard.ts'
import { EXIT, exitCodeOf, print, printJson, say, tasksTable } from './output.ts'

const STAYS_FOR_MS = 60_000
const PROGRESS_EVERY_MS = 200
/** A runner may be starting, or the server starting again. */
const [STUCK_TOLD_MS, STUCK_MS] = [2000, 15_000]

export interface FollowOptions {
  json?: boolean
  wait?: boolean
}

/** An item's every start and end would drown the rest. */
function isWorthSaying({ step, type }: LogEntry): boolean {
  if (step === null) return false
  return step.includes('[') ? ['step.failed', 'try.failed', 'warning'].includes(type) : type !== 'step.started'
}

/** Keeps a cluster's run up to date, and says why it is not moving. It gives true once that has lasted. */
function clusterFollower({ clusters }: Service, id: string): () => Promise<boolean> {
  let [since, told] = [Date.now(), '']
  return async () => {
    // A failure is noted on the run.
    await clusters.sync(id).catch(() => undefined)
    const { note, phase } = clusters.standing(id) ?? {}
    if (note === undefined) since = Date.now()
    else if (note !== told && Date.now() - since > STUCK_TOLD_MS) {
      told = note
      say(
        `Run ${id} ${phase === 'unsent' ? 'has not been sent yet' : phase === 'queued' ? 'is queued' : 'may be out of date'}. ${note}`,
      )
    }
    return Date.now() - since > STUCK_MS
  }
}

/** Drives or watches a run until it has ended or is left waiting. `from` is how many entries of its log are old. */
export async function follow(service: Service, id: string, { wait }: FollowOptions, from = 0): Promise<Run> {
  const { runs, tasks } = service
  let isLeaving = false
  process.on('SIGINT', () => isLeaving || runs.stop(id))
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => {
      isLeaving = true
      void service.close().then(() => process.exit(128 + constants.signals[signal]))
    })
  }

  let [old, toldAt] = [from, Date.now()]
  let reading: RunLog | undefined
  let mayAsk = canAsk()
  const isStuck = service.clusters.standing(id) && clusterFollower(service, id)
  for (;;) {
    if (isStuck && (await isStuck()) && !wait) return runs.skim(id).run
    if (isLeaving) await new Promise(() => undefined)
    const status = runs.goOn(id)
    if (status !== 'running' || Date.now() - toldAt > PROGRESS_EVERY_MS) {
      reading = runs.skim(id, reading)
      const { run, log } = reading
      const lines = log
        .slice(old)
        .filter(isWorthSaying)
        .map(({ step, message }) => `${step}: ${excerpt(message, 300)}`)
      if (lines.length > 0) say(lines.join('\n'))
      ;[old, toldAt] = [Math.max(0, old - log.length), Date.now()]
      if (hasEnded(run.status)) return run

      const task = mayAsk
        ? openTasks(run)
            .map(({ task }) => tasks.get(task.id))
            .find(Boolean)
        : undefined
      const nextTimer = nextWake(run, ({ task }) => !task) ?? Number.POSITIVE_INFINITY
      if (task) mayAsk = await askAtTerminal(service, task)
      else if (status === 'waiting' && run.status === 'waiting' && !wait && nextTimer > Date.now() + STAYS_FOR_MS)
        return run
    }
    await runs.nextLook()
    // The database is closed by now, and the process ends as soon as its servers have.
    if (isLeaving) await new Promise(() => undefined)
  }
}

/** Prints where a run has got to, and gives the exit code. */
export async function report({ runs }: Service, run: Run, { json }: FollowOptions): Promise<number> {
  const id = run.start.run
  const { outcome } = run.root
  const tried = run.start.trial && (await runs.changes.receipt(id))
  if (json) printJson(tried ?? runs.receipt(id))
  else if (hasEnded(run.status)) {
    print(outcome?.output.text ?? '')
    if (run.status === 'done' && isQuiet(run.root)) say('Nothing is new.')
    if (tried)
      say(tried.changes ? `${changesHeading(true)}:\n${changesText(tried.changes)}` : 'It would have changed nothing.')
    if (run.status !== 'done') say(`Run ${id} ended as ${run.status}. ${outcome?.error ?? ''}`.trim())
  } else {
    const { tasks, cluster } = runs.receipt(id)
    if (cluster?.note) {
      say(`To follow it again: stepwell resume ${id}`)
      return EXIT.waiting
    }
    const wakeAt = nextWake(run)
    say(`Run ${id} is waiting.`)
    if (tasks.length > 0) say(`${tasksTable(tasks)}\nAnswer in the app, or with: stepwell answer <task> <action>`)
    if (wakeAt !== undefined)
      say(`It is due at ${timestamp(wakeAt)}. The app takes it up then, as does: stepwell resume ${id}`)
  }
  return exitCodeOf(run.status)
}
