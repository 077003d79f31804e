import type { ModelPrompt, ModelWork } from '#shared/run/context.ts'
import type { Note } from '#shared/run/events.ts'
import type { StepRun } from '#shared/run/state.ts'
import { NO_USAGE, type Usage } from '#shared/run/usage.ts'
import type { Json } from '#shared/value.ts'
import { takeTurn } from './budget.ts'
import type { Job } from './job.ts'
import type { Records } from './records.ts'
import { paidReply } from './stand-ins.ts'

const REUSED: Note = {
  kind: 'notice',
  message: 'The model’s reply is from the earlier run, and is not paid for again.',
}

/** Makes a model call in its turn. That it has begun is committed first, so that a crash cannot hide it. */
export async function journalModelCall<T extends Json>(
  { job, stepRun, records }: { job: Job; stepRun: StepRun; records: Records },
  name: string,
  call: ModelWork<T>,
  prompt: ModelPrompt,
): Promise<T> {
  const { path } = records
  const known = records.known(records.inThisTry(name))
  if (known !== undefined) return known as T
  const paid = paidReply(job, stepRun, name, prompt)
  if (paid) {
    job.emit({ type: 'recorded', path, name: records.inThisTry(name), ...paid, usage: NO_USAGE, note: REUSED })
    return paid.value as Json as T
  }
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
