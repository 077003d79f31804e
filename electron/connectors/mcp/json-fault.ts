import { messageOf } from '#shared/errors.ts'

/** `unfinished` is a text with nothing wrong but that it ends too soon. */
function verdictOn(text: string): 'valid' | 'unfinished' | 'wrong' {
  try {
    JSON.parse(text)
    return 'valid'
  } catch (error) {
    const position = Number(/at position (\d+)/.exec(messageOf(error))?.[1])
    return position >= text.length || messageOf(error).startsWith('Unexpected end') ? 'unfinished' : 'wrong'
  }
}

/** The parser's own message often has no position, and quotes text that may be secret. */
export function jsonFault(text: string): { line: number; message: string } | undefined {
  const verdict = verdictOn(text)
  if (verdict === 'valid') return undefined
  const lines = text.trimEnd().split('\n')
  if (verdict === 'unfinished') return { line: lines.length, message: 'The JSON ends too soon. Close each { and [.' }
  let [sound, wrong] = [0, lines.length]
  while (wrong - sound > 1) {
    const middle = Math.floor((sound + wrong) / 2)
    if (verdictOn(`${lines.slice(0, middle).join('\n')}\n`) === 'wrong') wrong = middle
    else sound = middle
  }
  return {
    line: wrong,
    message: 'This is not valid JSON. Look for a missing or spare comma, a comment, or text without double quotes.',
  }
}
