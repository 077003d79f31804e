import type { Turn } from '#shared/chat.ts'
import { withFileNames } from '#shared/files/record.ts'
import { hasEnded } from '#shared/run/events.ts'
import type { Message } from '#shared/run/model-calls.ts'
import type { Run } from '#shared/run/state.ts'
import { clipped } from '#shared/wording.ts'
import { lastWritten } from './transcript.ts'

/** About 12,000 tokens, which leaves most models room for tools and the answer. */
const MOST_CHARACTERS = 48_000
/** So that the latest exchange always fits. */
const LONGEST_MESSAGE = MOST_CHARACTERS / 2
/** Each is read from its journal, which is too slow for a thousand short ones. */
const MOST_TURNS = 50

function replyIn(run: Run): string {
  const { status, root, start } = run
  if (!hasEnded(status)) return `(This has not finished: it is ${status}.)`
  if (status === 'done') return root.outcome?.output.text.trim() || '(Done, with no output.)'
  const written = start.history && status === 'stopped' ? lastWritten(run, root.steps[0]?.path ?? '') : ''
  return `${written}\n\n(This ended as ${status}. ${root.outcome?.error ?? ''})`.trim()
}

function exchangeOf({ text, inputs }: Turn, run: Run): string[] {
  // What a guardrail kept from the model must not reach it with the next message.
  if (!run.start.history) {
    const typed = Object.keys(inputs).length > 0 ? `${text}\n${JSON.stringify(inputs)}` : text
    return [run.status === 'failed' ? `/${run.start.workflow}` : withFileNames(typed), replyIn(run)]
  }
  const wasSent = run.modelCalls.values().some((calls) => calls.some(({ name }) => name.startsWith('1:model:')))
  // A file that the model could not take would fail every later message too.
  return wasSent ? [run.status === 'done' ? run.start.input : withFileNames(run.start.input), replyIn(run)] : []
}

/** The latest exchanges of a conversation, as many as a prompt has room for. */
export function historyOf(turns: readonly Turn[], runOf: (id: string) => Run): Message[] {
  const history: Message[] = []
  let room = MOST_CHARACTERS
  for (const turn of turns.slice(-MOST_TURNS).reverse()) {
    const [asked, replied] = exchangeOf(turn, runOf(turn.run)).map((said) => clipped(said, LONGEST_MESSAGE))
    if (asked === undefined || replied === undefined) continue
    room -= asked.length + replied.length
    if (room < 0) break
    history.unshift({ role: 'user', content: asked }, { role: 'assistant', content: replied })
  }
  return history
}
