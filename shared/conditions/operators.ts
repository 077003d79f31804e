export interface Operator {
  /** In the list to choose from. */
  label: string
  /** Between the field and the value in a sentence, where that is not the label. */
  sign?: string
  /** `_0` is the field and `_1` the value. The first is written, and all are read. */
  spellings: readonly string[]
  /** What it compares the field with. */
  takes?: 'value' | 'number' | 'text' | 'pattern' | 'day' | 'values'
  /** It denies something, and so holds for an empty field. */
  isNegative?: true
  /** It asks whether the field is empty, so it needs no test for that before it. */
  testsEmpty?: true
  canIgnoreCase?: true
}

function comparing(label: string, sign: string, cel: string): Operator {
  return { label, sign, spellings: [`_0 ${cel} _1`], takes: 'number' }
}

function onDays(label: string, sign: string, cel: string): Operator {
  return { label, sign, spellings: [`day(_0) ${cel} _1`], takes: 'day' }
}

function counting(label: string, sign: string, cel: string): Operator {
  return { label, sign, spellings: [`size(_0) ${cel} _1`, `_0.size() ${cel} _1`], takes: 'number' }
}

function inText(label: string, spelling: string): Operator {
  return { label, spellings: [spelling], takes: 'text', canIgnoreCase: true }
}

const TABLE = {
  equals: { label: 'is', spellings: ['_0 == _1'], takes: 'value', canIgnoreCase: true },
  differs: { label: 'is not', spellings: ['_0 != _1'], takes: 'value', canIgnoreCase: true, isNegative: true },
  greater: comparing('is more than', '>', '>'),
  atLeast: comparing('is at least', '≥', '>='),
  less: comparing('is less than', '<', '<'),
  atMost: comparing('is at most', '≤', '<='),
  contains: inText('contains', '_0.contains(_1)'),
  lacks: { ...inText('does not contain', '!_0.contains(_1)'), isNegative: true },
  starts: inText('starts with', '_0.startsWith(_1)'),
  ends: inText('ends with', '_0.endsWith(_1)'),
  matches: { label: 'matches the pattern', sign: 'matches', spellings: ['_0.matches(_1)'], takes: 'pattern' },
  oneOf: { label: 'is one of', spellings: ['_0 in _1'], takes: 'values', canIgnoreCase: true },
  noneOf: { label: 'is none of', spellings: ['!(_0 in _1)'], takes: 'values', canIgnoreCase: true, isNegative: true },
  on: onDays('is on', 'on', '=='),
  before: onDays('is before', 'before', '<'),
  after: onDays('is after', 'after', '>'),
  until: onDays('is on or before', 'on or before', '<='),
  since: onDays('is on or after', 'on or after', '>='),
  includes: { label: 'includes', spellings: ['_1 in _0'], takes: 'value' },
  excludes: { label: 'does not include', spellings: ['!(_1 in _0)'], takes: 'value', isNegative: true },
  countIs: counting('count is', 'count is', '=='),
  countOver: counting('count is more than', 'count >', '>'),
  countUnder: counting('count is less than', 'count <', '<'),
  yes: { label: 'is true', spellings: ['_0 == true', '_0'] },
  no: { label: 'is false', spellings: ['_0 == false', '!_0'] },
  empty: { label: 'is empty', spellings: ['isEmpty(_0)'], testsEmpty: true },
  filled: { label: 'is not empty', spellings: ['!isEmpty(_0)'], testsEmpty: true },
  unset: { label: 'has no value', spellings: ['_0 == null'] },
  set: { label: 'has a value', spellings: ['_0 != null'] },
} satisfies Record<string, Operator>

export type OperatorName = keyof typeof TABLE

export const OPERATORS: Readonly<Record<OperatorName, Operator>> = TABLE
