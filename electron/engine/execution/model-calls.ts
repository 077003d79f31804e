import type { ModelWork } from '#shared/run/context.ts'
import type { StepRun } from '#shared/run/state.ts'
import type { Usage } from '#shared/run/usage.ts'
import type { Json } from '#shared/value.ts'
import { takeTurn } from './budget.ts'
import type { Job } from './job.ts'
import type { Records } from './records.ts'

/** Makes a model call in its turn. That it has begun is committed first, so that a crash cannot hide it. */
export async function journalModelCall<T extends Json>(
  { job, stepRun, records }: { job: Job; stepRun: StepRun; records: Records },
  name: string,
  call: ModelWork<T>,
): Promise<T> {
  const { path } = records
  const known = records.known(records.inThisTry(name))
  if (known !== undefined) return known as T
  let giveBack: ((usage?: Usage) => void) | undefined
  let result: Awaited<ReturnType<typeof call>> | undefined
  try {
    result = await call(async (cutOff, estimate) => {
      if (estimate) giveBack = await takeTurn(job, stepRun, name, estimate)
      if (cutOff.usage.cost_usd !== 0) job.emit({ type: 'model.called', path, model: cutOff.model })
      job.ifCutOff = { type: 'recorded', path, name: records.inThisTry(`${name}:cut`), ...cutOff }
      await job.committed()
    }).finally(() => {
      job.ifCutOff = undefined
    })
    job.emit({ type: 'recorded', path, name: records.inThisTry(name), ...result })
  } finally {
    giveBack?.(result?.usage)
  }
  await job.committed()
  return result.value
}
