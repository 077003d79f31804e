import { plainNumber } from '#shared/plain-number.ts'
import type { Json } from '#shared/value.ts'
import { TAKES_TEXTS } from './guards.ts'
import { namesIn } from './syntax.ts'

// As numbers, the versions `1.1` and `1.10` are the same, and a result could not say which of them a row had.

const ITEMS_BEFORE = /^select( distinct)?( [^()]*,)?( \S+ \.)?$/
/** With so few digits that no other of them is the same number. */
const SHORTEST = /^(?=.{0,15}$)(?:0|-?[1-9]\d*|-?(?:0|[1-9]\d*)\.\d*[1-9])?$/

function hasTwins(values: Json[]): boolean {
  // Of two spellings of a number, one is not its shortest.
  if (values.every((value) => typeof value !== 'string' || SHORTEST.test(value))) return false
  const texts = new Set(values.filter((value) => typeof value === 'string'))
  const numbers = Array.from(texts, (text) => plainNumber(text.trim())).filter((number) => number !== undefined)
  return new Set(numbers).size < numbers.length
}

/** Whether a column spells one number in two ways, and the SQL has no use for it as a number. */
export function needsSpelling(name: string, values: Json[], sql: string, params: Json[]): boolean {
  const words = namesIn(sql)
  const by = words.indexOf('by')
  const isByPlace = by >= 0 && words.some((word, at) => at > by && /^(by|,)\d+$/.test(words[at - 1] + word))
  // Any of these can use a column without naming it.
  if (words.lastIndexOf('select') !== 0 || words.includes('natural') || isByPlace) return false

  const isCell = (word: string): boolean =>
    /^[?:@$]/.test(word)
      ? params.some((param) => typeof param === 'string' && values.includes(param))
      : word.startsWith("'") && values.includes(word.slice(1, -1))
  const isUsedAsText = (at: number): boolean => {
    const [next = '', then = ''] = words.slice(at + 1)
    const [func = '', before] = words.slice(0, words[at - 1] === '.' ? at - 2 : at).slice(-2)
    if ([before, next].includes('||') || ['like', 'glob'].includes(next) || `${next} ${then}` === 'as text') return true
    if (before === '(') return TAKES_TEXTS.test(func) && [',', ')'].includes(next)
    if (/^(==?|<>|!=)$/.test(next)) return isCell(then)
    const isGiven = next === 'as' ? words.indexOf(then) === words.lastIndexOf(then) : [',', 'from'].includes(next)
    return isGiven && at < words.indexOf('from') && ITEMS_BEFORE.test(outsideBrackets(words.slice(0, at)))
  }
  return words.every((word, at) => word !== name.toLowerCase() || isUsedAsText(at)) && hasTwins(values)
}

/** A bracket that is still open stays in. */
function outsideBrackets(words: string[]): string {
  const kept: string[] = []
  for (const word of words) {
    if (word === ')') kept.length = Math.max(0, kept.lastIndexOf('('))
    else kept.push(word.startsWith("'") ? "''" : word)
  }
  return kept.join(' ')
}
