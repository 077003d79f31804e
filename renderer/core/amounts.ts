import { type Amount, amountOf } from '#shared/run/amount.ts'
import type { RunEvent } from '#shared/run/events.ts'
import type { Value } from '#shared/value.ts'
import { call } from './api.ts'

// How much the outputs of the selected run hold. Large data stays in the main process, which counts it there.

const origins = new WeakMap<Value, { run: string; event: number }>()
const amounts = new WeakMap<Value, Promise<Amount | null>>()

/** `first` is the place of the first event in its journal. */
export function noteOutputs(run: string, events: readonly RunEvent[], first: number): void {
  for (const [place, event] of events.entries()) {
    if ((event.type === 'step.done' || event.type === 'step.reused') && event.output?.data === null)
      origins.set(event.output, { run, event: first + place })
  }
}

/** Undefined for a value whose data may have been left out, until `mayAsk`. */
export function countOutput(value: Value, mayAsk: boolean): Promise<Amount | null> | undefined {
  const origin = origins.get(value)
  if (!amounts.has(value) && (mayAsk || !origin)) {
    // The run may have been deleted since.
    amounts.set(value, origin ? call('runs.amount', origin).catch(() => null) : Promise.resolve(amountOf(value)))
  }
  return amounts.get(value)
}
