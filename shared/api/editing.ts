import { z } from 'zod'
import type { Amount } from '../run/amount.ts'
import { anyValue, keysAndValues } from '../schema/schemas.ts'
import type { Shape } from '../schema/shape.ts'
import { gives, run, text, workflow } from './call.ts'
import { GALLERY_CALLS } from './gallery.ts'
import { STATE_CALLS } from './state.ts'

// What helps with typing into a workflow.

/** Where an expression stands in the workflow as it is now, which may not be as it ran. */
const expressionSite = z.strictObject({
  /** For a link, the step that it comes from. Left out for `result`. */
  step: text.optional(),
  /** The steps that are linked to it. */
  sources: z.array(text),
  /** The group whose members can be read there: the step's own, or the step itself in its `result`. */
  group: text.optional(),
  /** Set where the step's own `item` can be read. */
  forEach: text.optional(),
  /** Set in a `perItem` setting: the step's `from`, which is empty where it takes its input. */
  from: text.optional(),
  /** By a repeated group's id, the item that has been chosen on the canvas. */
  items: z.record(text, z.int().nonnegative()).optional(),
  /** For inputs that the run did not have. */
  defaults: keysAndValues,
})
export type ExpressionSite = z.output<typeof expressionSite>

/** A value in a few words. */
export interface ValueSummary {
  kind: 'string' | 'number' | 'boolean' | 'null' | 'list' | 'record'
  text: string
}

export type ExpressionPreview = ValueSummary | { kind: 'fault'; text: string }

export interface Contents extends ValueSummary {
  /** A record's keys, or a list's first place. */
  members: (ValueSummary & { key: string | number })[]
}

/** A workflow by its name, or an agent, skill, rule or guardrail by its path. */
export type UnsavedFile = ({ name: string } | { path: string }) & { draft: { text: string; base: string } }

export const EDITING_CALLS = {
  ...STATE_CALLS,
  ...GALLERY_CALLS,
  /** How much the output in one event of a run's journal holds. */
  'runs.amount': gives<Amount | null>()({ run, event: z.int().nonnegative() }),
  /** What a setting gives on a run's data. A later preview for the same `field` ends this one. */
  'expressions.try': gives<ExpressionPreview>()({
    run,
    expressionSite,
    field: text,
    value: anyValue,
    evaluation: z.enum(['text', 'address', 'typed', 'expression']),
  }),
  /** What a run has at a path such as `steps.order.data`. The empty path gives the names themselves. */
  'expressions.contents': gives<Contents | null>()({ run, expressionSite, path: z.array(z.union([text, z.int()])) }),
  /** By step, the shape of its data in a pin, a file or the last run. `steps` has `nodes` and `edges` as they are now. */
  'workflows.samples': gives<Record<string, Shape>>()({ ...workflow, steps: keysAndValues }),
  /** The other files with unsaved edits that a run of a workflow would use. */
  'workflows.unsavedBehind': gives<UnsavedFile[]>()(workflow),
  /** Text in a workflow's fields that its file cannot hold as it was typed, by field. */
  'fields.read': gives<Record<string, string>>()(workflow),
  'fields.keep': gives<void>()({ ...workflow, typed: z.record(text, text) }),
}
