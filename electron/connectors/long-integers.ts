import { isInexact } from '#shared/value.ts'

// The SDKs of MCP and A2A read JSON with `JSON.parse`, which rounds an integer past 2^53. Put in quotes on its way to
// them, it arrives as its digits, as it does from `parseJson`.

const TOKEN = /\\[^\n]?|["\n{}[\]]|[-\d][-+.\deE]*/g
/** So that a stream of nothing but digits is not held back for ever. */
const LONGEST_NUMBER = 1000

export function isLongInteger(text: string): boolean {
  return /^-?[1-9]\d{15,}$/.test(text) && isInexact(Number(text), text)
}

/** Gives a function that takes the chunks of a stream in turn: JSON, lines of it, or server-sent events. */
export function quotingLongIntegers(): (chunk: Buffer) => Buffer {
  let [depth, isInString, held] = [0, false, '']
  return (chunk) => {
    // Latin-1 keeps every byte, also of a character that is split between chunks.
    const text = held + chunk.toString('latin1')
    held = ''
    const quoted = text.replace(TOKEN, (token, at: number) => {
      const isNumber = !isInString && depth > 0 && /^[-\d]/.test(token)
      if ((isNumber || token === '\\') && at + token.length === text.length && token.length < LONGEST_NUMBER) {
        held = token
        return ''
      }
      // No string has a line break in it, so a line that is not JSON does not spoil the next.
      if (token === '"' || token === '\n') isInString = token === '"' && !isInString
      else if (!isInString && '{['.includes(token)) depth += 1
      else if (!isInString && '}]'.includes(token)) depth = Math.max(0, depth - 1)
      return isNumber && isLongInteger(token) ? `"${token}"` : token
    })
    return Buffer.from(quoted, 'latin1')
  }
}

export async function* withLongIntegersQuoted(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const quote = quotingLongIntegers()
  for await (const chunk of chunks) yield quote(chunk)
}
