import { simpleForm } from '#shared/forms/form.ts'
import type { Change } from '#shared/run/context.ts'
import type { Task } from '#shared/run/events.ts'
import { redactText } from '../../agents/redaction.ts'

/** Thrown to leave an executor whose step a person chose to skip. Its input goes on. */
export class Skipped {}

/** For something that cannot safely be done twice, and was begun but never seen to end. */
export function interruptedTask(title: string, { action, details }: Exclude<Change, string>): Omit<Task, 'id'> {
  return {
    kind: 'interrupted',
    title: `"${title}" was cut off`,
    note: 'It may or may not have taken effect. Find out before you try it again. If it did, skip it.',
    // The file's own secrets stand there by name. An earlier step may have given others, such as a token.
    details: [{ label: 'What was under way', text: action }, ...details].map((detail) => ({
      ...detail,
      text: redactText(detail.text),
    })),
    form: simpleForm({ retry: 'Try it again', skip: 'Skip it', fail: 'Fail the step' }),
  }
}
