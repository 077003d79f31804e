import type { EventOf } from '../run/events.ts'
import { isObject, isSame, type JsonObject } from '../value.ts'

// A gate's threshold is no part of what a model is asked, so much of a list can stand when only that has changed.

type Settings = JsonObject | undefined

export function isSameButForThreshold(then: Settings, now: Settings): boolean {
  const evened = (settings: Settings): JsonObject =>
    typeof settings?.confidence_gate === 'number' ? { ...settings, confidence_gate: true } : { ...settings }
  return isSame(evened(then), evened(now))
}

/** Whether a result needs no person under today's threshold, or has had one. Their word counts for more than the model's. */
export function passesGate(
  { output, exchanges = [] }: Pick<EventOf<'step.reused'>, 'output' | 'exchanges'>,
  now: Settings,
): boolean {
  const [confidence, threshold] = [isObject(output?.data) && output.data.confidence, now?.confidence_gate]
  const isDoubtful = typeof confidence === 'number' && typeof threshold === 'number' && confidence < threshold
  return !isDoubtful || exchanges.some((exchange) => 'person' in exchange)
}
