import { anyOf, NULL, type Shape } from '../schema/shape.ts'
import { TRIGGER_KINDS, triggerDefinitions } from './registry.ts'

/** Among a workflow's samples, what its own workers give as `trigger`. No step can have this id. */
export const TRIGGER_SAMPLE = ':trigger'

/** A workflow does not say what starts it, so the check allows what any kind gives. */
export const ANY_TRIGGER: Shape = anyOf([
  ...TRIGGER_KINDS.flatMap((kind) => triggerDefinitions[kind].shape ?? []),
  NULL,
])
