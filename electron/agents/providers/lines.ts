/** The lines of a reply. Leaving the loop ends the reply, where `readline` would go on and throw its next error at nobody. */
export async function* linesOf({ body }: Response): AsyncGenerator<string> {
  let held = ''
  for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const lines = text.split('\n')
    lines[0] = held + lines[0]
    held = lines.pop() ?? ''
    yield* lines
  }
  if (held) yield held
}
