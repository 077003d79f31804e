import { z } from 'zod'
import type { AnswerFault } from '../forms/form.ts'
import type { OpenTask } from '../run/receipt.ts'
import { keysAndValues } from '../schema/schemas.ts'
import type { JsonObject } from '../value.ts'
import { gives, text } from './call.ts'

/** `trial` is set where only a trial waits for the answer. */
export type TaskSummary = Omit<OpenTask, 'form' | 'details'> & { trial?: true }

/** `draft` has the values that were changed in its form, and not sent yet. */
export type ShownTask = OpenTask & { draft: JsonObject }

export type AnswerResult =
  /** `settled` has the other runs whose identical questions an "always" has answered too. */
  | { outcome: 'accepted'; run: string; settled?: string[] }
  | { outcome: 'refused'; faults: AnswerFault[] }
  | { outcome: 'changed'; message: string }

/** A task as one line among others that are answered together. */
export interface TaskBrief {
  id: string
  /** What its answer would hold, by the labels of its fields, and then the record that it shows. */
  values: { label: string; text: string }[]
  /** The start of what else it shows beside its form. */
  about: string
  /** None if it has to be answered by itself. */
  actions: { name: string; label: string }[]
}

/** One of several tasks that did not take their answer. `hasChanged` if it would, to go on as it started. */
export type UnansweredTask = { id: string; reason: string; hasChanged: boolean }

const answer = z.object({
  action: text,
  data: keysAndValues,
  source: z.object({ component: text, path: text }).optional(),
})
const ids = z.array(text)

export const TASK_CALLS = {
  'tasks.count': gives<number>()({}),
  'tasks.list': gives<TaskSummary[]>()({}),
  'tasks.get': gives<ShownTask | null>()({ id: text }),
  'tasks.keepDraft': gives<void>()({ id: text, draft: keysAndValues }),
  'tasks.answer': gives<AnswerResult>()({ id: text, answer, asStarted: z.boolean() }),
  'tasks.briefs': gives<TaskBrief[]>()({ ids }),
  /** Presses one button on each, with what its own form holds. */
  'tasks.answerEach': gives<UnansweredTask[]>()({ ids, action: text, asStarted: z.boolean() }),
}
