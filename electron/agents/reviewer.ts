import type { StepContext } from '#shared/run/context.ts'
import type { Detail } from '#shared/run/events.ts'
import { clipped, counted } from '#shared/wording.ts'
import { helperModel, judge } from './judge.ts'

const ROLE = `You review an action that a workflow is about to take on its user's computer, and decide whether it may go ahead without asking the user.
Say yes if it plainly serves the workflow's purpose and could do little harm. Say no if it is unrelated, destroys work, sends private data away, or if you are unsure.`

const LONGEST_DETAIL = 20_000

interface Action {
  name: string
  /** As permission rules name it. */
  effect: string
  /** The workflow and its step, as their author wrote them. */
  purpose: string
  details: Detail[]
}

function detailText({ label, text }: Detail): string {
  const unseen = text.length - LONGEST_DETAIL
  const rest = unseen > 0 ? `\n(It goes on for ${counted(unseen, 'more character')}, which you cannot see.)` : ''
  return `${label}:\n${clipped(text, LONGEST_DETAIL)}${rest}`
}

/** Auto's reviewer. One that cannot answer allows nothing. The sentence says what it decided, and why. */
export async function review(
  context: StepContext,
  { name, effect, purpose, details }: Action,
): Promise<{ isAllowed: boolean; sentence: string }> {
  const verdict = await judge(context, {
    name,
    label: `Review of ${effect}`,
    role: ROLE,
    question: `May this action go ahead?\n\n${purpose}`,
    text: [`The action: ${effect}`, ...details.map(detailText)].join('\n\n'),
    model: helperModel(context),
  }).then(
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
