import { Refusal } from '#shared/errors.ts'
import { type Json, type JsonObject, own } from '#shared/value.ts'
import { suggestion } from '#shared/wording.ts'

// What has to be known of a statement before a server sees it.

export type Dialect = 'postgres' | 'mysql'
/** Comments and texts in quotes are no tokens. A word is in lower case, and a quoted name as it is. */
export type Token = { kind: 'word' | 'name' | 'parameter' | 'mark'; text: string; start: number; end: number }

const REST = String.raw`(?<word>[\p{L}_][\p{L}\p{N}_$]*)|::|\d[\w.]*|(?<parameter>\?|(?<![\w\])]):[\p{L}_][\p{L}\p{N}_]*|\$\d+)|(?<mark>[();])`
const TOKENS: Record<Dialect, RegExp> = {
  postgres: new RegExp(
    String.raw`--.*|/\*[^]*?\*/|[eE]'(?:[^'\\]|\\[^]|'')*'|'[^']*'|(?<tag>\$(?:[a-zA-Z_]\w*)?\$)[^]*?\k<tag>|"(?<name>(?:[^"]|"")*)"|${REST}`,
    'gu',
  ),
  // What is in /*! … */ is run.
  mysql: new RegExp(
    String.raw`(?:--\s|#).*|/\*M?!\d*|/\*[^]*?\*/|'(?:[^'\\]|\\[^])*'|"(?:[^"\\]|\\[^])*"|\x60(?<name>(?:[^\x60]|\x60\x60)*)\x60|${REST}`,
    'gu',
  ),
}

export function tokensOf(sql: string, dialect: Dialect): Token[] {
  return [...sql.matchAll(TOKENS[dialect])].flatMap(({ 0: whole, groups = {}, index: start }): Token[] => {
    const kind = (['word', 'name', 'parameter', 'mark'] as const).find((name) => groups[name] !== undefined)
    if (!kind) return []
    const spellings = {
      word: whole.toLowerCase(),
      name: whole.slice(1, -1).replaceAll(whole.charAt(0).repeat(2), whole.charAt(0)),
    }
    return [
      { kind, text: kind === 'word' || kind === 'name' ? spellings[kind] : whole, start, end: start + whole.length },
    ]
  })
}

export function firstWord(tokens: Token[]): string {
  return tokens.find(({ kind }) => kind === 'word')?.text ?? ''
}

/** All that may be a table or a column, in order. */
export function namesIn(tokens: Token[]): string[] {
  return [...new Set(tokens.flatMap(({ kind, text }) => (kind === 'word' || kind === 'name' ? text : [])))]
}

const READING = ['select', 'with', 'values', 'table', 'show', 'explain', 'describe']
// The others end the transaction, or reach files.
const WRITING = 'insert replace update delete merge call do create alter drop truncate refresh comment'.split(' ')

export function readOnlyRefusal(name: string): Refusal {
  return new Refusal(
    `"${name}" is open for reading only. To change it, switch on the step’s “Allow writes” (allow_writes).`,
  )
}

/** The server's read-only transaction does the rest. */
export function admitStatement(tokens: Token[], name: string, allowWrites: boolean): void {
  const first = firstWord(tokens)
  if (!READING.includes(first) && !WRITING.includes(first)) {
    const fault = first ? `cannot begin with ${first.toUpperCase()}` : 'has no statement at its start'
    const known = [...READING, ...WRITING].map((word) => word.toUpperCase())
    throw new Refusal(`The SQL ${fault}.${suggestion(first.toUpperCase(), known)}`)
  }
  // The body of a procedure or a trigger may have several.
  if (first !== 'create' && tokens.slice(0, -1).some(({ kind, text }) => kind === 'mark' && text === ';'))
    throw new Refusal('The SQL has several statements. Give each its own step.')
  const hasInto = tokens.some(({ kind, text }) => kind === 'word' && text === 'into')
  if (!allowWrites && (WRITING.includes(first) || hasInto)) throw readOnlyRefusal(name)
}

/** The SQL with the server's own marks for parameters, and their values in order. */
export function bind(sql: string, dialect: Dialect, params: Json[] | JsonObject): { sql: string; values: Json[] } {
  const marks = tokensOf(sql, dialect).filter(({ kind }) => kind === 'parameter')
  const isNumbered = marks.some(({ text }) => text.startsWith('$'))
  const sign = isNumbered ? '$' : Array.isArray(params) ? '?' : ':'
  // To PostgreSQL a ? is also an operator on JSON.
  const isOperator = dialect === 'postgres' && sign === '?' && params.length === 0
  const used = isOperator ? [] : marks.filter(({ text }) => text.startsWith(sign))
  const mismatch = (cause: string): Refusal =>
    new Refusal(`"params" does not match the SQL: ${cause}. Give a list for ?, or a record for :name.`)
  const keys = used.map(({ text }, at) =>
    sign === ':' ? text.slice(1) : String(sign === '?' ? at : Number(text.slice(1)) - 1),
  )
  const wanted = new Set(keys).size
  if (Array.isArray(params) && wanted !== params.length)
    throw mismatch(`it has ${params.length} values, and the SQL takes ${wanted}`)
  const given = Object.fromEntries(Object.entries(params).map(([key, value]) => [key.replace(/^:/, ''), value]))
  const values = keys.map((key, at) => {
    const value = own(given, key)
    if (value === undefined) throw mismatch(`it has no value for ${used[at]?.text}`)
    return value
  })
  const marked = used.reduceRight(
    (text, { start, end }, at) =>
      text.slice(0, start) + (dialect === 'postgres' ? `$${at + 1}` : '?') + text.slice(end),
    sql,
  )
  return { sql: marked, values }
}

const AGGREGATE = /^(count|sum|avg|min|max|every|bool_\w+|bit_\w+|\w*agg|group_concat|std\w*|var\w*)$/

/** Whether it only inserts rows that come from this table, so that with none there is nothing to do. */
export function insertsOnlyFrom(tokens: Token[], table: string): boolean {
  let depth = 0
  const outer = tokens.flatMap(({ kind, text }, at) => {
    if (kind === 'mark') depth += Number(text === '(') - Number(text === ')')
    const isCalled = tokens[at + 1]?.text === '('
    if (isCalled && AGGREGATE.test(text)) return 'union'
    return depth === 0 && kind !== 'mark' && !(isCalled && text === 'right') ? text : []
  })
  const mayAddRows = outer.some((word) => ['union', 'right', 'full', 'rollup', 'cube'].includes(word))
  return ['insert', 'replace'].includes(firstWord(tokens)) && outer[outer.indexOf('from') + 1] === table && !mayAddRows
}
