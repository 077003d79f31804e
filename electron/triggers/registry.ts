import type { ConfigOf, TriggerKind } from '#shared/triggers/registry.ts'
import type { TriggerRuntime } from './define.ts'
import { scheduleTrigger } from './schedule.ts'
import { watchTrigger } from './watch/watch.ts'
import { webhookTrigger } from './webhook.ts'

const runtimes: { [K in TriggerKind]: TriggerRuntime<ConfigOf<K>> } = {
  schedule: scheduleTrigger,
  watch: watchTrigger,
  webhook: webhookTrigger,
}

export const triggerRuntimes: Record<TriggerKind, TriggerRuntime> = runtimes
