import { type Citation, citationLabel, citationsIn } from '#shared/citations.ts'
import { NO_MATCH } from '#shared/steps/search.ts'
import { isObject, type Json, toText } from '#shared/value.ts'
import { allOf } from '#shared/wording.ts'
import { lines, type Prompt, stock } from './prompt.ts'
import type { Loop } from './tool-loop.ts'

/** Only these are sources. A link in any other input may be the very text that the model is to write or mend. */
function isSearchResult(data: Json): boolean {
  return Array.isArray(data) && data.every((hit) => isObject(hit) && Object.keys(hit).join() === 'path,page,text,score')
}

/** Undefined once the model has used a tool, by which it may have seen any page. */
function givenTo({ conversation }: Loop): Citation[] | undefined {
  const { messages } = conversation
  if (messages.some(({ role }) => role === 'tool')) return undefined
  return messages.flatMap(({ role, content }) => (role === 'user' ? citationsIn(toText(content)) : []))
}

/** An answer from a search's passages may cite only those. The model is asked once more if it does not. */
export async function withTrueCitations<T extends { text: string }>(
  loop: Loop,
  ask: (request: Prompt) => Promise<T>,
  first: T,
): Promise<T> {
  const { context, conversation } = loop
  const { text, data } = context.input
  if (!isSearchResult(data) || !(citationsIn(text).length > 0 || text.startsWith(NO_MATCH))) return first
  function madeUpIn(answer: T): string[] {
    const given = givenTo(loop)
    const isGiven = ({ path, page }: Citation): boolean =>
      given?.some((source) => source.path === path && (!page || source.page === page)) ?? true
    return citationsIn(answer.text).flatMap((citation) => (isGiven(citation) ? [] : citationLabel(citation)))
  }
  const madeUp = madeUpIn(first)
  if (madeUp.length === 0) return first
  const fault = `cites ${allOf(madeUp)}, which no passage is from`
  context.note(`citations:${conversation.calls}`, 'notice', `The answer ${fault}, so it is asked for again.`)
  const second = await ask(
    lines(
      `Your answer ${fault}.`,
      stock('Give the whole answer again. Cite only the passages, and copy their links exactly.'),
    ),
  )
  const still = madeUpIn(second)
  if (still.length > 0)
    throw new Error(`The model was asked twice, and cites ${allOf(still)}, which no passage is from.`)
  return second
}
