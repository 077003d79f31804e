import { once } from 'node:events'
import vm from 'node:vm'
import { Worker } from 'node:worker_threads'
import { formatDuration } from '#shared/duration.ts'
import { codeOf, messageOf, Refusal } from '#shared/errors.ts'
import { type Expression, evaluate as evaluateHere, type Scope } from '#shared/expr/expression.ts'
import { LIMITS } from '#shared/limits.ts'
import type { Json } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import type { Assignment, Finding } from './expression-worker.ts'
import workerFile from './expression-worker.ts?modulePath'

const IN_PLACE_MS = 30
const WORKER_MEMORY_MB = 1024

let clocked: { script: vm.Script; context: vm.Context } | undefined

/** False if the work was cut off, since it took longer than the engine may be held up. */
export function withinTime(work: () => void): boolean {
  clocked ??= { script: new vm.Script('work()'), context: vm.createContext() }
  clocked.context.work = work
  try {
    clocked.script.runInContext(clocked.context, { timeout: IN_PLACE_MS })
    return true
  } catch (error) {
    if (error instanceof Refusal) throw error
    return false
  } finally {
    clocked.context.work = undefined
  }
}

/** Works an expression out without holding the engine up: one that takes long moves to a thread that can be ended. */
export function evaluate(expression: Expression, scope: Scope, job: { signal: AbortSignal }): Json | Promise<Json> {
  if (!expression.loops) return evaluateHere(expression, scope)
  let result: Json = null
  const isDone = withinTime(() => {
    result = evaluateHere(expression, scope)
  })
  return isDone ? result : inWorker(expression, scope, job.signal)
}

async function inWorker({ source, reads }: Expression, { steps, ...scope }: Scope, signal: AbortSignal): Promise<Json> {
  const names = new Set(reads.map(({ path }) => path[0]))
  const ids = reads.flatMap(({ path: [name, id] }) =>
    name !== 'steps' ? [] : id === undefined ? steps.names() : `${id}`,
  )
  const workerData: Assignment = {
    source,
    scope: Object.fromEntries(Object.entries(scope).filter(([name]) => names.has(name))) as Assignment['scope'],
    steps: new Map(ids.flatMap((id) => (steps.get(id) ? [[id, steps.get(id) ?? null]] : []))),
  }
  const worker = new Worker(workerFile, { workerData, resourceLimits: { maxOldGenerationSizeMb: WORKER_MEMORY_MB } })
  let timeout: AbortSignal | undefined
  let finding: Finding
  try {
    await once(worker, 'message', { signal })
    timeout = AbortSignal.timeout(LIMITS.expressionMs)
    worker.postMessage('begin')
    ;[finding] = await once(worker, 'message', { signal: AbortSignal.any([signal, timeout]) })
  } catch (error) {
    const isTooLarge = codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY'
    const limit = timeout?.aborted
      ? formatDuration(LIMITS.expressionMs)
      : isTooLarge && `${WORKER_MEMORY_MB} MB of memory`
    finding = {
      error: limit ? `\`${excerpt(source)}\` passed the limit of ${limit} for one expression.` : messageOf(error),
    }
  }
  // An error that comes while it is being ended is of no interest, but would be thrown if nobody listened.
  void worker.on('error', () => undefined).terminate()
  if ('error' in finding) throw new Refusal(finding.error)
  return finding.value
}
