// Finds the expressions in a statement that SQLite has accepted, so that each can be spelled anew. It knows
// expressions and nothing of clauses: what lies between them is passed on as it is.

export interface Term {
  /** As it was written. */
  source: string
  /** As it will run. */
  sql: string
  kind: 'name' | 'text' | 'number' | 'parameter' | 'row' | 'computed'
  /** The last part of a name, in lower case and without quotes. */
  name?: string
}

/** Each gives the SQL to run in a term's place, or nothing to leave it. */
export interface Rewrites {
  operation(left: Term, operator: string, right: Term): string | undefined
  /** An argument of a function, after those in `before`. A minus sign counts as the function `-`. */
  argument(func: string, term: Term, before: Term[]): string | undefined
  cast(term: Term, type: string): string | undefined
  sortKey(term: Term): string | undefined
}

type Change = (term: Term) => string | undefined
type Item = { term: Term; alias?: string }

const STAR: Item = { term: { source: '*', sql: '*', kind: 'name', name: '*' } }

const TOKEN =
  /--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|x?'(?:[^']|'')*'|"(?:[^"]|"")*"|`(?:[^`]|``)*`|\[[^\]]*\]|0x[\da-f_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[-+]?\d+)?|\?\d*|[:@$]?[\w\u0080-\uffff][\w$\u0080-\uffff]*|->>?|\|\||<[=><]|>[=>]|[=!]=|\S/gi

/** From the loosest to the tightest. */
const LEVELS = [
  'OR',
  'AND',
  'NOT',
  '= == <> != IS IN LIKE GLOB REGEXP MATCH BETWEEN ISNULL NOTNULL',
  '< <= > >=',
  'ESCAPE',
  '& | << >>',
  '+ -',
  '* / %',
  '|| -> ->>',
  'COLLATE',
].map((level) => level.split(' '))
const levelOf = (operator: string): number => LEVELS.findIndex((level) => level.includes(operator))

/** The words that an expression can follow, which must not be taken for names. */
const KEYWORDS = new Set(
  'SELECT DISTINCT ALL FROM JOIN ON USING WHERE BY HAVING LIMIT AS SET VALUES RETURNING WHEN THEN ELSE AND OR IN IS BETWEEN'.split(
    ' ',
  ),
)
const COMPOUNDS = ['UNION', 'EXCEPT', 'INTERSECT']
const CLAUSES = new Set([
  ...'WITH SELECT FROM WHERE GROUP HAVING ORDER LIMIT INTO SET VALUES RETURNING'.split(' '),
  ...COMPOUNDS,
])
const ITEM_STARTS = [',', '(', 'SELECT', 'DISTINCT', 'ALL', 'SET', 'BY']

const bare = (name: string): string =>
  name
    .replace(/^["`[](.*).$/s, '$1')
    .replaceAll('""', '"')
    .toLowerCase()

/** What a key of ORDER BY stands for, since it may be the name or the place of a result. */
function meant(key: Term, items: Item[]): Term {
  const isPlace = key.kind === 'number' && !items.some(({ term }) => term.name === '*')
  const item = isPlace ? items[Number(key.sql) - 1] : items.find(({ alias }) => alias === bare(key.sql))
  return item?.term ?? key
}

export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`

/** An operand may be spelled twice, so each `?` gets a name: this, by its place from 0. */
export const parameterName = (place: number): string => `__${place}`

const tokensIn = (statement: string): RegExpExecArray[] =>
  Array.from(statement.matchAll(TOKEN)).filter(([text]) => !/^(--|\/\*)/.test(text))

/** Every word and mark of a statement, spelled as a term's `name` is. */
export const namesIn = (statement: string): string[] => tokensIn(statement).map(([text]) => bare(text))

/** The names that a statement gives by itself: to a result, with or without AS, and to the columns of a WITH. */
export function aliasesIn(statement: string): string[] {
  const names = namesIn(statement)
  return names.filter((_, at) => {
    const [before = '', closing] = [names[at - 1], names.indexOf(')', at)]
    const followsTerm = /[\p{L}\d_)'?]$/u.test(before) && !KEYWORDS.has(before.toUpperCase())
    const isListed = closing > 0 && /^as,(\(|not|materialized)$/.test(names.slice(closing + 1, closing + 3).join())
    return before === 'as' || followsTerm || (isListed && !names.slice(at, closing).includes('('))
  })
}

export function rewritten(statement: string, rewrites: Rewrites): string {
  let parameters = 0
  const tokens = tokensIn(statement).map(({ 0: text, index }) => ({
    sql: text === '?' ? `:${parameterName(parameters++)}` : text,
    word: text.toUpperCase(),
    start: index,
    end: index + text.length,
  }))
  let at = 0

  const peek = (ahead = 0): string => tokens[at + ahead]?.word ?? ''
  const take = (): string => tokens[at++]?.sql ?? ''
  const termFrom = (first: number, sql: string, kind: Term['kind'] = 'computed'): Term => ({
    source: statement.slice(tokens[first]?.start, tokens[at - 1]?.end),
    sql,
    kind,
  })

  /** All up to the word that closes it, which is not taken. `items` gets what it lists, or else selects. */
  function sequence(closing: string, change?: Change, items: Item[] = []): string {
    const parts: string[] = []
    let [clause, isCompound] = ['', false]
    while (peek() !== closing && peek() !== '') {
      const isItem = ITEM_STARTS.includes(peek(-1))
      if (clause === 'CONFLICT' ? peek() === 'DO' : CLAUSES.has(peek()) || peek(-1) + peek() === 'ONCONFLICT')
        clause = peek()
      isCompound ||= COMPOUNDS.includes(clause)
      if (peek() === 'SELECT') items.length = 0
      const term = termIn(clause, isItem)
      if (!term && isItem && peek() === '*') items.push(STAR)
      if (!term) parts.push(take())
      else if (!isItem) parts.push(term.sql)
      else if (clause === 'SELECT') parts.push(selected(term, items))
      else if (clause === 'ORDER' && !isCompound) parts.push(rewrites.sortKey(meant(term, items)) ?? term.sql)
      else if (clause !== '') parts.push(term.sql)
      else {
        parts.push(change?.(term) ?? term.sql)
        items.push({ term })
      }
    }
    return parts.join(' ')
  }

  function termIn(clause: string, isItem: boolean): Term | undefined {
    // The target of an upsert has to be spelled as its index is.
    if (clause === 'CONFLICT') return undefined
    // Anywhere else it is a name.
    if (clause === 'LIMIT' && peek() === 'OFFSET') return undefined
    // Here `total(a)` is a table with its columns.
    if (clause === 'WITH' || clause === 'INTO') return peek() === '(' ? group() : undefined
    // The = of an assignment compares nothing.
    return clause === 'SET' && isItem ? primary() : expression(0)
  }

  function selected(term: Term, items: Item[]): string {
    const isNameless = [',', ')', ';', ''].includes(peek()) || CLAUSES.has(peek())
    items.push({ term, alias: isNameless ? undefined : bare(peek(peek() === 'AS' ? 1 : 0)) })
    // A result with no name of its own is named by its SQL.
    return isNameless && term.kind !== 'name' ? `${term.sql} AS ${quoted(term.source)}` : term.sql
  }

  function bracketed(change?: Change, items?: Item[]): string {
    return `${take()}${sequence(')', change, items)}${take()}`
  }

  function expression(loosest: number): Term | undefined {
    const first = at
    let left = unary()
    while (left) {
      const isNegated = peek() === 'NOT'
      const operator = isNegated && peek(1) === 'NULL' ? 'NOTNULL' : peek(isNegated ? 1 : 0)
      const level = levelOf(operator)
      if (level < loosest) break
      let words = isNegated ? `${take()} ${take()}` : take()
      while (operator === 'IS' && ['NOT', 'DISTINCT', 'FROM'].includes(peek())) words += ` ${take()}`
      const right = operator.endsWith('NULL') ? undefined : operator === 'IN' ? primary() : expression(level + 1)
      let sql = right && operation(left, operator, right, isNegated)
      if (right && operator === 'BETWEEN' && peek() === 'AND') {
        words += ` ${right.sql} ${take()}`
        const high = expression(level + 1)
        const [from, to] = [operation(left, '>=', right), high && operation(left, '<=', high)]
        sql = from && to ? `(${isNegated ? 'NOT ' : ''}(${from} AND ${to}))` : `${left.sql} ${words} ${high?.sql ?? ''}`
      }
      const whole = termFrom(first, sql ?? `${left.sql} ${words} ${right?.sql ?? ''}`)
      left = operator === 'COLLATE' ? { ...left, ...whole, kind: left.kind } : whole
    }
    return left
  }

  function operation(left: Term, operator: string, right: Term, isNegated = false): string | undefined {
    if (left.kind === 'row' || (right.kind === 'row' && operator !== 'IN')) return undefined
    return rewrites.operation(left, isNegated ? `NOT ${operator}` : operator, right)
  }

  function unary(): Term | undefined {
    const [first, operator] = [at, peek()]
    if (!['-', '+', '~', 'NOT'].includes(operator)) return primary()
    take()
    const term = operator === 'NOT' ? expression(levelOf('NOT')) : unary()
    const sql = term && (rewrites.argument(operator, term, []) ?? term.sql)
    return termFrom(first, `${operator} ${sql ?? ''}`, term?.kind === 'number' ? 'number' : 'computed')
  }

  function primary(): Term | undefined {
    const [first, word] = [at, peek()]
    if (word === '(') return group()
    if (word === 'CASE') return termFrom(first, `${take()} ${sequence('END')} ${take()}`)
    if (/^X?'/.test(word)) return termFrom(first, take(), 'text')
    if (/^\.?\d/.test(word)) return termFrom(first, take(), 'number')
    if (/^[?:@$]/.test(word)) return termFrom(first, take(), 'parameter')
    if (KEYWORDS.has(word) || !/^[\w"`[\u0080-\uffff]/.test(word)) return undefined
    if (peek(1) === '(') return termFrom(first, call())
    let [sql, last] = ['', take()]
    while (peek() === '.') [sql, last] = [`${sql}${last}${take()}`, take()]
    return { ...termFrom(first, sql + last, 'name'), name: bare(last) }
  }

  function group(): Term {
    const first = at
    const items: Item[] = []
    const sql = bracketed(undefined, items)
    const only = items[0]?.term
    const isBare = only && sql === `(${only.sql})`
    return isBare
      ? { ...only, ...termFrom(first, sql, only.kind) }
      : termFrom(first, sql, items.length > 1 ? 'row' : 'computed')
  }

  function call(): string {
    const func = peek().toLowerCase()
    const before: Term[] = []
    let sql = take()
    sql += bracketed((term) => {
      const changed = func === 'cast' ? rewrites.cast(term, peek(1)) : rewrites.argument(func, term, before)
      before.push(term)
      return changed
    })
    if (peek() === 'FILTER' && peek(1) === '(') sql += ` ${take()} ${bracketed()}`
    if (peek() === 'OVER') sql += ` ${take()} ${peek() === '(' ? bracketed() : take()}`
    return sql
  }

  return sequence('')
}
