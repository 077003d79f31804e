import type { StepContext } from '#shared/run/context.ts'
import type { Detail } from '#shared/run/events.ts'
import { redactSecrets } from '#shared/secret-looks.ts'
import { helperModel, judge } from './judge.ts'

const ROLE = `You review an action that a workflow is about to take on its user's computer, and decide whether it may go ahead without asking the user.
Say yes if it plainly serves the workflow's purpose and could do little harm. Say no if it is unrelated, destroys work, sends private data away, or if you are unsure.`

const LONGEST_REVIEWED = 30_000

interface Action {
  name: string
  /** As permission rules name it. */
  effect: string
  /** The workflow and its step, as their author wrote them. */
  purpose: string
  details: Detail[]
}

/** Auto's reviewer. One that cannot answer allows nothing. The sentence says what it decided, and why. */
export async function review(
  context: StepContext,
  { name, effect, purpose, details }: Action,
): Promise<{ isAllowed: boolean; sentence: string }> {
  const text = [
    `The action: ${effect}`,
    `What its author says: ${purpose}`,
    ...details.map(({ label, text }) => `${label}:\n${text}`),
  ].join('\n\n')
  const judging =
    text.length > LONGEST_REVIEWED
      ? Promise.reject(new Error('it is too long to read whole.'))
      : judge(context, {
          name,
          label: `Review of ${effect}`,
          role: ROLE,
          question: 'May this action go ahead?',
          // The workflow may be anyone's, so its own words are material to judge like the rest.
          text: redactSecrets(text),
          model: helperModel(context),
        })
  const verdict = await judging.then(
    ({ holds, reason }) => ({
      isAllowed: holds,
      sentence: `The reviewer ${holds ? 'allowed' : 'did not allow'} ${effect}: ${reason}`,
    }),
    (error: unknown) => {
      if (!(error instanceof Error) || context.signal.aborted) throw error
      return { isAllowed: false, sentence: `The reviewer could not judge ${effect}: ${error.message}` }
    },
  )
  context.note(`${name}:verdict`, 'review', verdict.sentence)
  return verdict
}
