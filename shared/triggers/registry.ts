import type { Setting } from '../schema/setting.ts'
import { own } from '../value.ts'
import type { TriggerDefinition } from './definition.ts'
import { form } from './kinds/form.ts'
import { mail } from './kinds/mail.ts'
import { onFailure } from './kinds/on-failure.ts'
import { schedule } from './kinds/schedule.ts'
import { telegram } from './kinds/telegram.ts'
import { watch } from './kinds/watch.ts'
import { webhook } from './kinds/webhook.ts'

// In the dialog's order. A new trigger begins as the first.
const definitions = {
  schedule,
  watch,
  webhook,
  form,
  mail,
  telegram,
  on_failure: onFailure,
}

export type TriggerKind = keyof typeof definitions
export type ConfigOf<K extends TriggerKind> = NonNullable<ReturnType<(typeof definitions)[K]['read']>>

/** Each has a key of its own name. */
export const triggerDefinitions: { [K in TriggerKind]: TriggerDefinition & { keys: Record<K, Setting> } } = definitions
export const TRIGGER_KINDS = Object.keys(definitions) as [TriggerKind, ...TriggerKind[]]

/** Whether a run of this kind of trigger has the path of a file as its input. */
export function startsWithFile(kind: TriggerKind | undefined): boolean {
  return kind !== undefined && own<TriggerDefinition>(definitions, kind)?.input === 'file'
}

/** A kind with nothing to fill in is chosen by `true`. */
export function isChosenByTrue(kind: TriggerKind): boolean {
  return triggerDefinitions[kind].keys[kind]?.control === 'toggle'
}
