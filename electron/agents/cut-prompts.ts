import type { Fault, Message } from '#shared/run/model-calls.ts'
import { isObject } from '#shared/value.ts'
import { counted, grouped } from '#shared/wording.ts'

// Some servers drop what does not fit their context, and answer as if they had read it. Their count is the only sign.

/** Each of these takes a token or more: a word, three digits, or a few signs of a script that has no spaces. */
const PIECE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,3}|[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]{1,8}|\d{1,3}|[\p{L}\p{M}]{1,24}/gu
/** Room for a tokenizer that joins common words. */
const FEWEST_TOKENS_IN_A_PIECE = 0.75
const FEWEST_TOKENS_MISSING = 1000
/** No context is this small. Such a count leaves out what the server had cached. */
const SMALLEST_CONTEXT = 128

/** What a server has to read. It may leave out earlier replies' reasoning, and write tools in words of its own. */
function textsOf({ role, content }: Message): unknown[] {
  if (typeof content === 'string') return [content]
  return role === 'assistant' ? [] : content.map(({ text, output }) => (isObject(output) ? output.value : text))
}

/** The fault of a call whose prompt cannot have been read whole in so few tokens. */
export function cutPromptFault(
  reference: string,
  { system, messages }: { system: string; messages: Message[] },
  read: number,
): Fault | undefined {
  if (read < SMALLEST_CONTEXT) return undefined
  let pieces = 0
  for (const text of [system, ...messages.flatMap(textsOf)])
    if (typeof text === 'string') while (PIECE.test(text)) pieces += 1
  const fewest = Math.floor(pieces * FEWEST_TOKENS_IN_A_PIECE)
  if (fewest - read < FEWEST_TOKENS_MISSING) return undefined
  return {
    kind: 'refused',
    cause: { code: 'prompt_too_long', details: {} },
    message: `The prompt was cut short: ${reference} read ${counted(read, 'token')} of at least ${grouped(fewest)}, so its reply is not used. Raise the server’s context length, or give the step less. If the server is Ollama, give it "type: ollama" in settings.yaml.`,
  }
}
