import type { parse } from '@bufbuild/cel'
import type { KeyPath } from '../value.ts'

export type Syntax = ReturnType<typeof parse>['expr']

/** A plain path that an expression reads, such as `steps.order.data.total`. */
export interface Read {
  path: KeyPath
  /** The last key is only tested for, by `has()` or `in`. */
  tested: boolean
}

export interface Survey {
  reads: Read[]
  functions: Set<string>
  /** The patterns that it spells out for `matches`. */
  patterns: string[]
  /** It has a macro such as `map`, or a function such as `replace`, so it may take any length of time. */
  loops: boolean
}

const SLOW_FUNCTIONS = ['replace', 'split', 'join', 'matches']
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
    return read && key !== undefined ? { path: [...read.path, key], tested } : undefined
  }
  const kind = syntax?.exprKind
  if (kind?.case === 'identExpr') return { path: [kind.value.name], tested: false }
  if (kind?.case === 'selectExpr') return further(kind.value.operand, kind.value.field, kind.value.testOnly)
  if (kind?.case !== 'callExpr') return undefined
  const [first, second] = kind.value.args
  if (kind.value.function === '_[_]') return further(first, literalKey(second), false)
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
    if (kind?.case === 'selectExpr') visit(kind.value.operand, bound)
    else if (kind?.case === 'listExpr') visitAll(kind.value.elements)
    else if (kind?.case === 'callExpr') {
      const { function: name, target, args } = kind.value
      const namespaced = plainRead(target)?.path.join('.') === 'strings'
      found.functions.add(namespaced ? `strings.${name}` : name)
      found.loops ||= SLOW_FUNCTIONS.includes(name)
      const pattern = name === 'matches' && literalKey(args.at(-1))
      if (typeof pattern === 'string') found.patterns.push(pattern)
      visitAll(namespaced ? args : [target, ...args])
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
