const [OPEN, CLOSE] = ['<think>', '</think>']

/** Takes a leading `<think>` block out of a reply that comes in pieces, which may split a tag. */
export class ThinkingSplitter {
  readonly #onText: (piece: string) => void
  readonly #onReasoning: (piece: string) => void
  #place: 'start' | 'inside' | 'after' | 'answer' = 'start'
  /** What may yet turn out to be a tag, or the space around one. */
  #held = ''

  constructor(onText: (piece: string) => void, onReasoning: (piece: string) => void) {
    this.#onText = onText
    this.#onReasoning = onReasoning
  }

  add(piece: string): void {
    const text = this.#held + piece
    this.#held = ''
    if (this.#place === 'answer') this.#onText(text)
    else if (this.#place === 'inside') this.#readInside(text)
    else this.#readStart(text)
  }

  end(): void {
    if (this.#place === 'inside') this.#onReasoning(this.#held)
    else this.#onText(this.#held)
    this.#held = ''
  }

  #readStart(text: string): void {
    const trimmed = text.trimStart()
    if (trimmed.startsWith(OPEN)) {
      this.#place = 'inside'
      this.add(trimmed.slice(OPEN.length))
      return
    }
    this.#held = this.#place === 'after' ? trimmed : text
    if (OPEN.startsWith(trimmed)) return
    this.#place = 'answer'
    this.add('')
  }

  #readInside(text: string): void {
    const end = text.indexOf(CLOSE)
    if (end >= 0) {
      this.#onReasoning(text.slice(0, end))
      this.#place = 'after'
      this.add(text.slice(end + CLOSE.length))
      return
    }
    const tag = text.lastIndexOf('<')
    this.#held = tag >= 0 && CLOSE.startsWith(text.slice(tag)) ? text.slice(tag) : ''
    this.#onReasoning(text.slice(0, text.length - this.#held.length))
  }
}

/**
 * Some models' templates end the prompt with `<think>`, so the reply has only the closing tag, on a line of its own.
 * That cannot be known before it comes.
 */
export function splitUnopened(text: string): { text: string; reasoning: string } {
  const close = /^<\/think>\n\s*/m.exec(text)
  const before = text.slice(0, close?.index ?? 0)
  if (!close || before.includes(OPEN)) return { text, reasoning: '' }
  return { text: text.slice(close.index + close[0].length), reasoning: before }
}
