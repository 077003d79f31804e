/** Text for a model. `stock` has the lines that Stepwell itself wrote, which a saved test neither holds nor compares. */
export type Prompt = { text: string; stock: string[] }

/** A plain string is the user's. */
type Piece = Prompt | string | false | undefined

/**
 * Marks Stepwell's own wording, so that it can be reworded and fail nobody's test. It takes whole lines.
 *
 * @example
 * const system = paragraphs(agent.body, stock('Reply in one sentence.'))
 */
export function stock(text: string): Prompt {
  return { text, stock: text.split('\n').filter((line) => line !== '') }
}

function joined(pieces: Piece[], gap: string): Prompt {
  const prompts = pieces.flatMap((piece) => (typeof piece === 'string' ? { text: piece, stock: [] } : piece || []))
  return { text: prompts.map(({ text }) => text).join(gap), stock: prompts.flatMap((prompt) => prompt.stock) }
}

export function lines(...pieces: Piece[]): Prompt {
  return joined(pieces, '\n')
}

export function paragraphs(...pieces: Piece[]): Prompt {
  return joined(pieces, '\n\n')
}
