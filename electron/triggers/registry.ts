import type { ConfigOf, TriggerKind } from '#shared/triggers/registry.ts'
import type { TriggerRuntime } from './define.ts'
import { formTrigger } from './form.ts'
import { mailTrigger } from './mail/mail.ts'
import { onFailureTrigger } from './on-failure.ts'
import { scheduleTrigger } from './schedule.ts'
import { telegramTrigger } from './telegram.ts'
import { watchTrigger } from './watch/watch.ts'
import { webhookTrigger } from './webhook.ts'

const runtimes: { [K in TriggerKind]: TriggerRuntime<ConfigOf<K>> } = {
  schedule: scheduleTrigger,
  watch: watchTrigger,
  webhook: webhookTrigger,
  form: formTrigger,
  mail: mailTrigger,
  telegram: telegramTrigger,
  on_failure: onFailureTrigger,
}

export const triggerRuntimes: Record<TriggerKind, TriggerRuntime> = runtimes
