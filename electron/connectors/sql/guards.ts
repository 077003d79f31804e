import type { Database } from 'better-sqlite3'
import { Refusal } from '#shared/errors.ts'
import { plainNumber } from '#shared/plain-number.ts'
import { toText } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import type { Cell } from './cells.ts'
import { type Column, holdsAmounts, originalOf } from './columns.ts'
import { indexedNames } from './indexed.ts'
import { namesIn, rewritten, type Term } from './syntax.ts'

// SQLite never refuses a text: `1,200.50` adds as 1, and any text is greater than any number. It has no hook for that,
// so each operand that has to be a number passes through a function of ours, which sees only the rows that count.

const ARITHMETIC = ['+', '-', '*', '/', '%']
const ORDERINGS = ['<', '<=', '>', '>=']
const EQUALITIES = ['=', '==']
const DIFFERENCES = ['<>', '!=', 'NOT IN']
const ON_TEXTS = ['||', 'LIKE', 'NOT LIKE', 'GLOB', 'NOT GLOB']
const TAKES_NUMBERS =
  /^(-|sum|total|avg|median|percentile\w*|abs|round|ceil|ceiling|floor|trunc|sign|sqrt|pow|power|mod|exp|ln|log\d*)$/
export const TAKES_TEXTS =
  /^([lr]?trim|length|substr|substring|replace|instr|lower|upper|concat|concat_ws|group_concat|string_agg|like|glob)$/
const PASSES_ON = /^\(*\s*(coalesce|ifnull|nullif|iif|case|min|max|select)\b/i
const NUMBER_TYPE = /INT|REAL|FLOA|DOUB|NUM|DEC/

function notANumber(source: string, text: string): Refusal {
  return new Refusal(
    `The SQL needs a number, but \`${excerpt(source)}\` holds "${excerpt(text)}". Give the column the type number in the "fields" of the step that reads it, or leave such rows out with WHERE.`,
  )
}

/** Where a number is asked for, `007` and `1e3` can mean only one. A blank is no number, and no zero either. */
function toNumber(text: string, source: string): Cell {
  const bare = text.trim()
  if (bare === '') return null
  if (!/^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(bare)) throw notANumber(source, text)
  if (/[.e]/i.test(bare)) return Number(bare)
  if (BigInt.asIntN(64, BigInt(bare)) === BigInt(bare)) return BigInt(bare)
  throw new Refusal(`\`${excerpt(source)}\` holds "${excerpt(text)}", which has too many digits to calculate with.`)
}

/** By their names in lower case, and by any other under which the statement selects them. */
function byName(columns: Column[], statement: string): Map<string, Column[]> {
  const named = Map.groupBy(columns, ({ name }) => name.toLowerCase())
  const words = namesIn(statement)
  for (const [at, word] of words.entries()) {
    const [before = '', alias = ''] = [words[words[at - 1] === '.' ? at - 3 : at - 1], words[at + 2]]
    if (words[at + 1] === 'as' && /^(select|distinct|,)$/.test(before) && !named.has(alias))
      named.set(alias, named.get(word) ?? [])
  }
  return named
}

function hasWords({ originals, values, cellOf }: Column): boolean {
  return originals !== undefined && values.some((value) => typeof cellOf(value) === 'string')
}

/** The same statement, in which text that meets a number is read rightly or refused. Adds the functions that it calls. */
export function guarded(database: Database, statement: string, columns: Column[]): string {
  const terms: Term[] = []
  const sources: Column[][] = []
  const named = byName(columns, statement)
  const columnsOf = ({ name }: Partial<Term> = {}): Column[] => (name === undefined ? [] : (named.get(name) ?? []))
  const wasText = (term: Term): boolean => columnsOf(term).some(({ originals }) => originals)
  /** The columns whose cell a term may give as it is. */
  const sourcesOf = (term: Term): Column[] =>
    PASSES_ON.test(term.source) ? namesIn(term.source).flatMap((name) => columnsOf({ name })) : columnsOf(term)
  const amounts = new Map<Column, boolean>()
  const isAmount = (term: Term): boolean =>
    columnsOf(term).some((column) => amounts.get(column) ?? amounts.set(column, holdsAmounts(column)).get(column))
  const indexed = indexedNames(database, statement)
  const isNumber = ({ kind, name = '' }: Term): boolean => kind === 'number' || indexed.get(name) === 'numbers'
  const isText = ({ sql }: Term): string => `(typeof(${sql}) = 'text')`

  const options = { safeIntegers: true, deterministic: true }
  database.function('stepwell_number', options, (cell: Cell, term: bigint) =>
    typeof cell === 'string' ? toNumber(cell, terms[Number(term)]?.source ?? '') : cell,
  )
  database.function('stepwell_plain', options, (cell: Cell) =>
    typeof cell === 'string' ? (plainNumber(cell.trim()) ?? cell) : cell,
  )
  database.function('stepwell_figure', options, (cell: Cell) =>
    typeof cell === 'string' ? (plainNumber(cell.trim().replace(/^0+(?=\d)/, '')) ?? cell) : cell,
  )
  database.function('stepwell_text', options, (cell: Cell, term: bigint) => {
    // Only a column's own NULL was an empty cell.
    if (cell === null && terms[Number(term)]?.kind !== 'name') return cell
    const original = originalOf(cell, sources[Number(term)] ?? [])
    return original === undefined || original === null ? cell : toText(original)
  })

  /** The same for the same SQL, since a UNION finds its ORDER BY among its results by their spelling. */
  function placeOf(term: Term): number {
    const known = terms.findIndex(({ sql }) => sql === term.sql)
    return known >= 0 ? known : terms.push(term) - 1
  }

  function number(term: Term): string {
    if (isNumber(term)) return term.sql
    const converted = `stepwell_number(${term.sql}, ${placeOf(term)})`
    // A call out of SQLite costs more than a look at the type.
    return term.kind === 'name' ? `iif(${isText(term)}, ${converted}, ${term.sql})` : converted
  }

  function text(term: Term): string {
    if (!sourcesOf(term).some(({ originals }) => originals)) return term.sql
    sources[placeOf(term)] = sourcesOf(term)
    return `stepwell_text(${term.sql}, ${placeOf(term)})`
  }

  function ordering(left: Term, operator: string, right: Term): string {
    if (right.sql === "''") return `${text(left)} ${operator} ''`
    const asNumbers = `${number(left)} ${operator} ${number(right)}`
    if ([left, right].some((side) => isNumber(side) || isAmount(side))) return `(${asNumbers})`
    const isMixed = `${isText(left)} <> ${isText(right)} AND ${left.sql} NOTNULL AND ${right.sql} NOTNULL`
    const exact = `iif(${isMixed}, ${asNumbers}, ${left.sql} ${operator} ${right.sql})`
    const isLess = operator.startsWith('<')
    return `(${[range(left, isLess, right), range(right, !isLess, left), exact].filter(Boolean).join(' AND ')})`
  }

  /** For an index of texts: the rows that may match. Where the bound is no text, that is all of them. */
  function range(column: Term, isLess: boolean, bound: Term): string | undefined {
    // Another column may have a collation of its own.
    if (indexed.get(column.name ?? '') !== 'texts' || bound.kind === 'name') return undefined
    return `${column.sql} ${isLess ? '<=' : '>='} iif(${isText(bound)}, ${bound.sql}, ${isLess ? "x''" : "''"})`
  }

  function equality(left: Term, operator: string, right: Term): string | undefined {
    const sides = [left, right]
    const has = (kind: Term['kind']): boolean => sides.some((side) => side.kind === kind)
    if (sides.some(({ sql }) => sql === "''")) return `${text(left)} ${operator} ${text(right)}`
    if (has('number') && sides.some(isAmount)) return `${number(left)} ${operator} ${number(right)}`
    if (has('name') ? !sides.some(wasText) || has('number') : !has('computed')) return undefined
    const isAlike = `${isText(left)} = ${isText(right)}`
    const asWritten = `${left.sql} ${operator} ${right.sql}`
    const asPlain = `stepwell_plain(${left.sql}) ${operator} stepwell_plain(${right.sql})`
    // Only a column converts what it is compared with, so `count(*) = ?` would never hold for the text "3", nor
    // `strftime('%m', day) = 1` for "01".
    if (!has('name')) {
      const asFigures = `stepwell_figure(${left.sql}) ${operator} stepwell_figure(${right.sql})`
      return `iif(${isAlike}, ${asWritten}, ${asFigures})`
    }
    if (operator === '<>' || operator === '!=') return `iif(${isAlike}, ${asWritten}, ${asPlain})`
    // A column of numbers would take 007 for 7. The comparison stays in sight, so that a join gets its index.
    const exact = `${asWritten} AND (${isAlike} OR ${asPlain})`
    // An index of texts cannot look a number up, so a join to one is given the text too.
    const isToText = sides.some((side) => !wasText(side) && columnsOf(side).some(({ type }) => type === 'TEXT'))
    return isToText ? `(${exact} AND ${text(left)} = ${text(right)})` : `(${exact})`
  }

  /** An empty cell differs from every value, as it does in a column of texts, though it is NULL. */
  function difference(left: Term, operator: string, right: Term): string | undefined {
    const compared = operator === 'NOT IN' ? undefined : equality(left, operator, right)
    const hasBlanks = (side: Term): boolean =>
      columnsOf(side).some(({ originals }) => typeof originals?.().get(null) === 'string')
    if ([left, right].some(({ sql }) => /(^|[(,] ?)''($| ?[,)])/.test(sql)) || !(hasBlanks(left) || hasBlanks(right)))
      return compared
    const oneIsBlank = operator === 'NOT IN' ? `${left.sql} ISNULL` : `(${left.sql} ISNULL) <> (${right.sql} ISNULL)`
    return `coalesce(${compared ?? `${left.sql} ${operator} ${right.sql}`}, ${oneIsBlank})`
  }

  /** What `printf` makes of its next argument. */
  function printed(term: Term, [format, ...before]: Term[]): string | undefined {
    if (format?.kind !== 'text') return undefined
    const clause = format.source.replaceAll('%%', '').match(/\*|(?<=%[^a-z%]*l*)[a-km-z]/gi)?.[before.length] ?? ''
    return /[*diufegxo]/i.test(clause) ? number(term) : text(term)
  }

  return rewritten(statement, {
    operation(left, operator, right) {
      if (ARITHMETIC.includes(operator)) return `${number(left)} ${operator} ${number(right)}`
      if (ON_TEXTS.includes(operator)) return `${text(left)} ${operator} ${text(right)}`
      if (ORDERINGS.includes(operator)) return ordering(left, operator, right)
      if (DIFFERENCES.includes(operator)) return difference(left, operator, right)
      return EQUALITIES.includes(operator) ? equality(left, operator, right) : undefined
    },
    argument(func, term, before) {
      if ((func === 'min' || func === 'max') && (isAmount(term) || columnsOf(term).some(hasWords))) return number(term)
      if (func === 'printf' || func === 'format') return printed(term, before)
      return TAKES_NUMBERS.test(func) ? number(term) : TAKES_TEXTS.test(func) ? text(term) : undefined
    },
    cast: (term, type) => (NUMBER_TYPE.test(type) ? number(term) : text(term)),
    sortKey: (term) => (isAmount(term) ? number(term) : undefined),
  })
}
