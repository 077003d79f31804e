import type { KeyPath } from '../value.ts'
import { BINDING_MACROS, callParts } from './macros.ts'
import { nameOf, OPTIONAL_INDEX, type Syntax } from './syntax.ts'

/** A plain path that an expression reads, such as `steps.order.data.total`. */
export interface Read {
  path: KeyPath
  /** The last key is only tested for, by `has()`, `in` or `.?`. */
  tested: boolean
}

export interface Survey {
  reads: Read[]
  functions: Set<string>
  /** The patterns that it spells out for `matches` and `regex`. */
  patterns: string[]
  /** It has a macro such as `map`, or a function such as `replace`, so it may take any length of time. */
  loops: boolean
}

const SLOW_FUNCTIONS = /^(replace|split|join|matches|sort|sortBy|distinct|flatten|regex\..*)$/
const TYPE_NAMES = ['int', 'uint', 'double', 'bool', 'string', 'bytes', 'list', 'map', 'null_type', 'type']

export function literalKey(syntax: Syntax | undefined): string | number | undefined {
  if (syntax?.exprKind.case !== 'constExpr') return undefined
  const constant = syntax.exprKind.value.constantKind
  if (constant.case === 'int64Value') return Number(constant.value)
  return constant.case === 'stringValue' ? constant.value : undefined
}

export function plainRead(syntax: Syntax | undefined): Read | undefined {
  const further = (base: Syntax | undefined, key: string | number | undefined, tested: boolean): Read | undefined => {
    const read = key === undefined ? undefined : plainRead(base)
    return read && !read.tested && key !== undefined ? { path: [...read.path, key], tested } : undefined
  }
  const kind = syntax?.exprKind
  if (kind?.case === 'identExpr') return { path: [kind.value.name], tested: false }
  if (kind?.case === 'selectExpr') return further(kind.value.operand, kind.value.field, kind.value.testOnly)
  if (kind?.case !== 'callExpr') return undefined
  const [first, second] = kind.value.args
  if (kind.value.function === '_[_]') return further(first, literalKey(second), false)
  if (kind.value.function === OPTIONAL_INDEX) return further(first, literalKey(second), true)
  return kind.value.function === '@in' ? further(second, literalKey(first), true) : undefined
}

export function survey(root: Syntax): Survey {
  const found: Survey = { reads: [], functions: new Set(), patterns: [], loops: false }

  function visit(syntax: Syntax | undefined, bound: readonly unknown[]): void {
    const read = plainRead(syntax)
    if (read) {
      if (!bound.includes(read.path[0])) found.reads.push(read)
      return
    }
    const visitAll = (parts: readonly (Syntax | undefined)[], names = bound): void => {
      for (const part of parts) visit(part, names)
    }
    const kind = syntax?.exprKind
    const call = callParts(syntax)
    if (kind?.case === 'selectExpr') visit(kind.value.operand, bound)
    else if (kind?.case === 'listExpr') visitAll(kind.value.elements)
    else if (call) {
      const { name, operands } = call
      found.functions.add(name)
      found.loops ||= SLOW_FUNCTIONS.test(name)
      const pattern = (name === 'matches' || name.startsWith('regex.')) && literalKey(operands[1])
      if (typeof pattern === 'string') found.patterns.push(pattern)
      if (BINDING_MACROS.includes(name)) {
        visit(operands[0], bound)
        visit(operands[2], [...bound, nameOf(operands[1])])
      } else visitAll(operands)
    } else if (kind?.case === 'structExpr') {
      for (const { keyKind, value } of kind.value.entries) {
        visitAll([keyKind.case === 'mapKey' ? keyKind.value : undefined, value])
      }
    } else if (kind?.case === 'comprehensionExpr') {
      const { iterRange, accuInit, loopCondition, loopStep, result, iterVar, iterVar2, accuVar } = kind.value
      found.loops = true
      visitAll([iterRange, accuInit])
      visitAll([loopCondition, loopStep, result], [...bound, iterVar, iterVar2, accuVar])
    }
  }

  visit(root, TYPE_NAMES)
  return found
}

/** Whether a key can follow a dot. */
export function isPlainKey(key: string): boolean {
  return /^(?!(?:in|true|false|null)$)[A-Za-z_]\w*$/.test(key)
}

/** A path as an expression would spell it. */
export function spell([name, ...keys]: KeyPath): string {
  const part = (key: string | number): string => (isPlainKey(`${key}`) ? `.${key}` : `[${JSON.stringify(key)}]`)
  return `${name}${keys.map(part).join('')}`
}
