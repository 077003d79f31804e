/** Text that lies in one stretch. `y` is its baseline, and grows downwards. `size` is that of its font. */
export interface Piece {
  text: string
  left: number
  right: number
  y: number
  size: number
  /** Its place among the pieces as they were drawn. */
  order: number
}

// Distances are in font sizes.
const WORD_GAP = 0.13
const CELL_GAP = 1
const SAME_LINE = 0.5
const SAME_PRINT = 0.2

const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}]/gu
const UNSPACED = /^[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\u3000-\u303f\u30fc\uff00-\uffef]{2}$/u

export function isRightToLeft(text: string): boolean {
  const count = text.match(RIGHT_TO_LEFT)?.length ?? 0
  return count > 0 && count * 2 > (text.match(/\p{L}/gu)?.length ?? 0)
}

export function isLevel(a: Piece, b: Piece): boolean {
  return Math.abs(a.y - b.y) <= SAME_LINE * Math.max(a.size, b.size) && Math.abs(a.y - b.y) <= Math.min(a.size, b.size)
}

/** From the top down, and each from the left. */
export function linesOf(pieces: readonly Piece[]): Piece[][] {
  const lines: { largest: Piece; pieces: Piece[] }[] = []
  for (const piece of pieces.toSorted((a, b) => a.y - b.y)) {
    const line = lines.at(-1)
    if (line && isLevel(line.largest, piece)) {
      line.pieces.push(piece)
      if (piece.size > line.largest.size) line.largest = piece
    } else lines.push({ largest: piece, pieces: [piece] })
  }
  return lines.map((line) => line.pieces.sort((a, b) => a.left - b.left || a.order - b.order))
}

/** How many of `next`'s first characters are those that `kept` has in the same place. */
function repeated(kept: Piece, next: Piece): number {
  const overlap = Math.min(kept.right, next.right) - next.left
  const isAlike = Math.abs(kept.y - next.y) <= SAME_PRINT * next.size && Math.abs(kept.size - next.size) < next.size / 5
  if (!isAlike || overlap < 0.15 * next.size) return 0
  const [a, b] = [kept.text.trim(), next.text.trim()]
  // Only a piece's ends are known, so the place of a character within it is a guess.
  const isAt = (x: number, { left, right }: Piece, text: string, place: number): boolean => {
    const guess = left + ((right - left) * breadth(text.slice(0, place))) / breadth(text)
    return Math.abs(guess - x) <= Math.min(guess - left, right - guess) / 4 + 0.3 * next.size
  }
  if (next.right <= kept.right + SAME_PRINT * next.size)
    for (let place = a.indexOf(b); place >= 0; place = a.indexOf(b, place + 1))
      if (isAt(next.left, kept, a, place)) return b.length
  for (let count = Math.min(a.length, b.length); count > 0; count--)
    if (a.endsWith(b.slice(0, count)) && isAt(kept.right, next, b, count)) return count
  return 0
}

/** Roughly, in narrow letters. */
function breadth(text: string): number {
  return (
    text.length * 2 + (text.match(/[\u2e80-\uffef]/g)?.length ?? 0) * 2 - (text.match(/[ .,:;'!ijl]/g)?.length ?? 0)
  )
}

/** Some programs make text bold, or give it a shadow, by printing it again a little to one side. */
export function withoutOverprints(pieces: readonly Piece[]): Piece[] {
  return linesOf(pieces).flatMap((line) => {
    const kept: Piece[] = []
    for (let piece of line) {
      for (const earlier of kept.slice(-8)) {
        const count = piece.text.trim() === '' ? 0 : repeated(earlier, piece)
        if (count > 0)
          piece = { ...piece, text: piece.text.trimStart().slice(count), left: Math.min(earlier.right, piece.right) }
      }
      if (piece.text.trim() !== '') kept.push(piece)
    }
    return kept
  })
}

function isApart(a: Piece, b: Piece): boolean {
  const gap = (b.left - a.right) / Math.max(a.size, b.size)
  const meeting = `${a.text.at(-1)}${b.text[0]}`
  if (UNSPACED.test(meeting)) return Math.abs(gap) > 0.8
  // Two numbers that only happen to touch, or a number and its footnote, must not become one number.
  if (/^\d\d$/.test(meeting) && (b.order < a.order || Math.abs(a.y - b.y) > SAME_PRINT * a.size)) return true
  return gap > WORD_GAP || gap < -0.7
}

/** One piece of several that lie side by side, given from the left. */
function joined(pieces: readonly Piece[]): Piece {
  const words = pieces.flatMap((piece, index) => {
    const before = pieces[index - 1]
    return before && isApart(before, piece) ? [' ', piece.text] : [piece.text]
  })
  const largest = pieces.reduce((a, b) => (b.size > a.size ? b : a))
  return {
    ...largest,
    text: (isRightToLeft(words.join('')) ? fromTheRight(words) : words).join('').replace(/ {2,}/g, ' '),
    left: pieces.reduce((least, { left }) => Math.min(least, left), Infinity),
    right: pieces.reduce((most, { right }) => Math.max(most, right), -Infinity),
    order: pieces.reduce((least, { order }) => Math.min(least, order), Infinity),
  }
}

/** Numbers and Latin words keep their order within Arabic or Hebrew. */
function fromTheRight(words: readonly string[]): string[] {
  const isLatin = (word = ''): boolean => /[\p{L}\d]/u.test(word) && !isRightToLeft(word)
  const runs: string[] = []
  for (const [index, word] of words.entries()) {
    const before = words[index - 1] === ' ' ? words[index - 2] : words[index - 1]
    const goesOn = isLatin(before) && isLatin(word === ' ' ? words[index + 1] : word)
    runs.push(goesOn ? runs.pop() + word : word)
  }
  return runs.reverse()
}

/** Joins each piece to the one before it, where they are level and no more than a wide space apart. */
export function cellsOf(pieces: readonly Piece[], mayOverlap = false): Piece[] {
  const cells: { right: number; pieces: Piece[] }[] = []
  for (const piece of pieces) {
    const cell = cells.at(-1)
    const last = cell?.pieces.at(-1)
    const gap = cell && last ? (piece.left - cell.right) / Math.min(last.size, piece.size) : Infinity
    if (cell && last && gap < CELL_GAP && (mayOverlap || (gap > -CELL_GAP && isLevel(last, piece)))) {
      cell.pieces.push(piece)
      cell.right = Math.max(cell.right, piece.right)
    } else cells.push({ right: piece.right, pieces: [piece] })
  }
  return cells.map((cell) => joined(cell.pieces))
}
