import { closest, distance } from 'fastest-levenshtein'
import type { Json } from './value.ts'

/** `1,200`. The first `toLocaleString` takes 15 ms, which every command would wait for. */
export function grouped(count: number): string {
  return Number.isSafeInteger(count) ? String(count).replace(/\B(?=(\d{3})+$)/g, ',') : count.toLocaleString('en')
}

/** `1 step`, `5,000 steps`. */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`
}

function joined(words: readonly string[], last: string): string {
  // By hand, since the first use of Intl would add 20 ms to every command.
  return words.length > 1 ? `${words.slice(0, -1).join(', ')} ${last} ${words.at(-1)}` : (words[0] ?? '')
}

export function oneOf(words: readonly string[]): string {
  return joined(words, 'or')
}

export function allOf(words: readonly string[]): string {
  return joined(words, 'and')
}

/** Names with commas between them. Past twenty, the rest are counted. */
export function listed(names: readonly string[]): string {
  const rest = names.length - 20
  return `${names.slice(0, 20).join(', ')}${rest > 0 ? `, and ${counted(rest, 'other')}` : ''}`
}

export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text
}

/** The start of a text, on one line. */
export function excerpt(text: string, length = 60): string {
  return clipped(
    text
      .slice(0, length * 4)
      .replace(/\s+/g, ' ')
      .trim(),
    length,
  )
}

/** The known words that a word is most likely a misspelling of. */
function likelyWords(word: string, known: readonly string[]): string[] {
  if (word.length > 100) return []
  const gaps = known.map((other) => distance(word.toLowerCase(), other.toLowerCase()))
  const least = gaps.reduce((a, b) => Math.min(a, b), Math.max(2, word.length / 2))
  return [...new Set(known.filter((_, at) => gaps[at] === least))]
}

/** The word that was meant, where no other is as near and something of the misspelling is left in it. */
export function nearMiss(word: string, known: readonly string[]): string | undefined {
  const [meant, another] = likelyWords(word, known)
  const isKin = meant !== undefined && distance(word.toLowerCase(), meant.toLowerCase()) < word.length
  return isKin && another === undefined ? meant : undefined
}

/** A sentence to follow "There is no …": the likely word, or else the choices. It starts with a space. */
export function suggestion(word: string, known: readonly string[]): string {
  if (known.length === 0) return ''
  const [likely] = likelyWords(word, known)
  if (likely !== undefined) return ` Did you mean "${likely}"?`
  return known.length <= 24 ? ` Use ${oneOf(known)}.` : ` The nearest is "${closest(word.slice(0, 100), known)}".`
}

/** What a value is, for a message about one that does not fit. */
export function described(value: Json): string {
  if (typeof value === 'string') return `the text "${excerpt(value, 40)}"`
  if (typeof value === 'number') return `the number ${value}`
  if (value === null || typeof value === 'boolean') return String(value)
  return Array.isArray(value) ? 'a list' : 'a record'
}

/** `84 KB`, `1.5 MB`, `12 GB`. */
export function formatBytes(bytes: number): string {
  const power = Math.min(Math.max(Math.floor(Math.log2(bytes) / 10), 1), 3)
  const amount = bytes / 1024 ** power
  return `${amount.toLocaleString('en', { maximumFractionDigits: amount < 10 ? 1 : 0 })} ${'KMG'[power - 1]}B`
}

export function formatCost(dollars: number | null): string {
  if (dollars === null) return 'unknown'
  if (dollars === 0) return '$0'
  if (dollars < 0.0001) return '<$0.0001'
  return `$${dollars.toLocaleString('en', { minimumFractionDigits: 2, maximumFractionDigits: dollars < 1 ? 4 : 2 })}`
}
