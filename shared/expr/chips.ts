import type { KeyPath } from '../value.ts'
import { compile } from './expression.ts'
import { isPlainKey, literalKey, spell } from './reads.ts'
import { argumentsOf, OPTIONAL_INDEX, type Syntax } from './syntax.ts'

// The expressions that the window shows as one field, and writes without their being typed.

export type Format = { kind: 'date'; pattern: string } | { kind: 'decimals'; places: number } | { kind: 'count' }

export interface Chip {
  path: KeyPath
  format?: Format
  /** What it gives where the field is missing, null or empty. */
  fallback?: string | number | boolean
}

const NAMES = 'item index parent_item output steps incoming input inputs run state trigger round'.split(' ')

function formatted(field: string, format: Format | undefined): string {
  if (format?.kind === 'date') return `formatTime(${field}, ${JSON.stringify(format.pattern)})`
  // A CSV's cell is text until its column has a type.
  if (format?.kind === 'decimals') return `"%.${format.places}f".format([double(${field})])`
  return format ? `size(${field})` : field
}

/** `orValue` alone would let an empty cell through. */
export function writeChip({ path, format, fallback }: Chip): string {
  const value = formatted(spell(path), format)
  if (fallback === undefined) return value
  const [name, key, ...rest] = path
  const first = key === undefined ? '' : isPlainKey(`${key}`) ? `.?${key}` : `[?${JSON.stringify(key)}]`
  return `${spell([`${name}${first}`, ...rest])}.orValue("") == "" ? ${JSON.stringify(fallback)} : ${value}`
}

function pathOf(syntax: Syntax | undefined): KeyPath | undefined {
  const kind = syntax?.exprKind
  if (kind?.case === 'identExpr') return NAMES.includes(kind.value.name) ? [kind.value.name] : undefined
  const [base, index] = argumentsOf(syntax, '_[_]') ?? argumentsOf(syntax, OPTIONAL_INDEX) ?? []
  const selected = kind?.case === 'selectExpr' && !kind.value.testOnly ? kind.value : undefined
  const key = selected ? selected.field : literalKey(index)
  const start = key === undefined ? undefined : pathOf(selected ? selected.operand : base)
  return start && key !== undefined ? [...start, key] : undefined
}

function literalOf(syntax: Syntax | undefined): Chip['fallback'] {
  const constant = syntax?.exprKind.case === 'constExpr' ? syntax.exprKind.value.constantKind : undefined
  return constant?.case === 'boolValue' || constant?.case === 'doubleValue' ? constant.value : literalKey(syntax)
}

/** The target of a method's call, and then its arguments. */
function operandsOf(syntax: Syntax | undefined, method: string): (Syntax | undefined)[] {
  const kind = syntax?.exprKind
  return kind?.case === 'callExpr' && kind.value.function === method ? [kind.value.target, ...kind.value.args] : []
}

function formattedChip(syntax: Syntax | undefined): Chip | undefined {
  const chipOf = (field: Syntax | undefined, format?: Format): Chip | undefined => {
    const path = pathOf(field)
    return path && { path, ...(format && { format }) }
  }
  const [time, letters, zone] = argumentsOf(syntax, 'formatTime') ?? []
  const pattern = literalKey(letters)
  if (typeof pattern === 'string' && !zone) return chipOf(time, { kind: 'date', pattern })
  const [counted] = argumentsOf(syntax, 'size') ?? []
  if (counted) return chipOf(counted, { kind: 'count' })
  const [clause, list] = operandsOf(syntax, 'format')
  const places = /^%\.(\d)f$/.exec(`${literalKey(clause)}`)?.[1]
  const [number, another] = list?.exprKind.case === 'listExpr' ? list.exprKind.value.elements : []
  if (places === undefined || another) return chipOf(syntax)
  return chipOf(argumentsOf(number, 'double')?.[0] ?? number, { kind: 'decimals', places: Number(places) })
}

/** `item.?note.orValue("none")`. */
function chipOrValue(syntax: Syntax | undefined): Chip | undefined {
  const [field, value] = operandsOf(syntax, 'orValue')
  const [path, fallback] = [pathOf(field), literalOf(value)]
  return path && fallback !== undefined ? { path, fallback } : undefined
}

function chipIn(syntax: Syntax): Chip | undefined {
  const [test, ifEmpty, otherwise] = argumentsOf(syntax, '_?_:_') ?? []
  if (!test) return chipOrValue(syntax) ?? formattedChip(syntax)
  const [left, right] = argumentsOf(test, '_==_') ?? []
  const [tested, chip, fallback] = [chipOrValue(left), formattedChip(otherwise), literalOf(ifEmpty)]
  const isEmptiness = tested?.fallback === '' && literalKey(right) === ''
  return isEmptiness && chip && fallback !== undefined && spell(tested.path) === spell(chip.path)
    ? { ...chip, fallback }
    : undefined
}

/** Undefined for any other expression, and for one that does not parse. */
export function readChip(source: string): Chip | undefined {
  try {
    return chipIn(compile(source.trim()).syntax)
  } catch {
    return undefined
  }
}
