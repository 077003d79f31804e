import { z } from 'zod'
import type { Problem } from '../flow/check/check.ts'
import type { Form } from '../forms/form.ts'
import { MODES } from '../permissions/modes.ts'
import type { Usage } from '../run/usage.ts'
import { gives, text, workflow, workspace } from './call.ts'

/** How many drafts the checker sees for one request. */
export const MOST_ROUNDS = 3

/** The answer of someone who does not want to say. */
export const LEFT_OPEN = 'Leave that open.'

const turn = z.strictObject({ kind: z.enum(['user', 'question', 'summary']), text })
export type Turn = z.output<typeof turn>

/** The composer keeps nothing between calls: whoever talks to it holds the conversation. */
const request = {
  workspace,
  turns: z.array(turn).min(1),
  /** The workflow to change. Left out, a new one is drafted. */
  existing: z.strictObject({ name: text, text }).optional(),
  /** The latest draft of this conversation. */
  draft: z.strictObject({ name: text, text }).optional(),
  /** What the user has chosen for a new workflow. */
  name: text.optional(),
  mode: z.enum(MODES).optional(),
}
export type ComposeRequest = z.output<z.ZodObject<typeof request>>

const formRequest = { ...workflow, text, step: z.int().nonnegative(), description: text }
/** `text` is the whole workflow, and `step` the place in it of the step that asks. */
export type FormRequest = z.output<z.ZodObject<typeof formRequest>>

export type DraftProblem = Pick<Problem, 'step' | 'message'>

export interface ComposedDraft {
  name: string
  text: string
  summary: string
  /** When the user wants it to run, in words. The draft holds no schedule. */
  schedule: string | null
  warnings: DraftProblem[]
  effects: string[]
}

export type Question = { question: string; answers: string[] }

/** `problems` are those of the last draft. */
export type Failure = { outcome: 'failed'; problems: DraftProblem[] }

export type Composed = { usage: Usage } & (
  | ({ outcome: 'question' } & Question)
  | ({ outcome: 'draft' } & ComposedDraft)
  | Failure
)

export type ComposedForm = { usage: Usage } & ({ outcome: 'form'; form: Form } | Failure)

/** The draft being written, from 1, and how many problems the one before it had. */
export type Progress = { round: number; problems: number }

export function progressText({ round, problems }: Progress): string {
  if (round === 1) return 'Composing…'
  return `The check found ${problems === 1 ? 'a problem' : `${problems} problems`}. Writing draft ${round} of ${MOST_ROUNDS}…`
}

export function draftProblemText({ step, message }: DraftProblem): string {
  return step === null ? message : `${step}: ${message}`
}

export const NONE_PASSED = `None of ${MOST_ROUNDS} drafts passed the check.`

export function scheduleAdvice(schedule: string): string {
  return `No schedule is set. To run it ${schedule}, save it and then add one under Schedule in the workflow’s settings.`
}

/** The caller makes up `id`, to follow or cancel its call. */
export const COMPOSE_CALLS = {
  'compose.workflow': gives<Composed>()({ id: text, ...request }),
  'compose.form': gives<ComposedForm>()({ id: text, ...formRequest }),
  'compose.progress': gives<Progress | null>()({ id: text }),
  'compose.cancel': gives<void>()({ id: text }),
  /** Keeps a draft as the unsaved text of a new workflow, and gives its name, which is another if that is now in use. */
  'compose.keep': gives<string>()({ ...workflow, text }),
}
