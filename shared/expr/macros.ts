import { parse } from '@bufbuild/cel'
import { argumentsOf, callOf, mapParts, nameOf, OPTIONAL_ENTRY, OPTIONAL_INDEX, type Syntax, textOf } from './syntax.ts'

// The macros of CEL's extensions, which the library lacks, written out in what it has.

/** Each binds its first argument as a name in its second. */
export const BINDING_MACROS = ['sortBy', 'optMap', 'optFlatMap']
export const NAMESPACES = ['strings', 'lists', 'math', 'regex', 'base64', 'optional']

/** `_0` is the target and `_1` the last argument. `[x].map(name, …)[0]` works `x` out once. */
const METHODS: Record<string, (name: string | undefined) => string> = {
  or: () => '[_0].map(__v, __v.hasValue() ? __v : _1)[0]',
  orValue: () => '[_0].map(__v, __isSet(__v) ? __v.value() : _1)[0]',
  optMap: (name) => `[_0].map(__v, __v.hasValue() ? optional.of([__v.value()].map(${name}, _1)[0]) : __v)[0]`,
  optFlatMap: (name) => `[_0].map(__v, __v.hasValue() ? [__v.value()].map(${name}, _1)[0] : __v)[0]`,
  sortBy: (name) => `[_0].map(__v, __sortBy(__v, __v.map(${name}, _1)))[0]`,
}
export const MACROS = Object.keys(METHODS)

const GIVE_OPTIONALS = /^(_\[\?_\]|optional\.(of|none|ofNonZeroValue)|regex\.extract|or|opt(Flat)?Map|first|last)$/
const TAKE_OPTIONALS = [
  OPTIONAL_INDEX,
  OPTIONAL_ENTRY,
  '_[_]',
  'hasValue',
  'value',
  'isEmpty',
  'optional.of',
  ...MACROS,
]

/** A call with its namespace in its name, and its target as the first of its operands. */
export function callParts(syntax: Syntax | undefined): { name: string; operands: Syntax[] } | undefined {
  if (syntax?.exprKind.case !== 'callExpr') return undefined
  const { function: name, target, args } = syntax.exprKind.value
  const namespace = nameOf(target)
  if (namespace && NAMESPACES.includes(namespace) && !BINDING_MACROS.includes(name))
    return { name: `${namespace}.${name}`, operands: args }
  return { name, operands: target ? [target, ...args] : args }
}

/** Whether it gives an optional value, which every key after it may then lack. */
function isOptional(syntax: Syntax | undefined): boolean {
  if (syntax?.exprKind.case === 'selectExpr')
    return !syntax.exprKind.value.testOnly && isOptional(syntax.exprKind.value.operand)
  const { name = '', operands = [] } = callParts(syntax) ?? {}
  if (name === '_?_:_') return operands.slice(1).some(isOptional)
  return name === '_[_]' ? isOptional(operands[0]) : GIVE_OPTIONALS.test(name)
}

/** CEL's own checker would refuse these. Unchecked, `a.?b == 1` would just be false. */
function refuseUnopened(name: string, operands: Syntax[]): void {
  if (TAKE_OPTIONALS.includes(name) || (/^_[=!]=_$/.test(name) && operands.every(isOptional))) return
  if ((name === '_?_:_' ? operands.slice(0, 1) : operands).some(isOptional))
    throw new Error('a value in it may be missing. Say what to use then, as in `item.?total.orValue(0)`')
}

/** Whether it is read from data as it is there, and so was not made a text on purpose. */
function isData(syntax: Syntax | undefined): boolean {
  if (syntax?.exprKind.case === 'identExpr' || syntax?.exprKind.case === 'selectExpr') return true
  const { name = '', operands = [] } = callParts(syntax) ?? {}
  if (name === '_+_') return operands.every(isData)
  if (name === '_?_:_') return operands.slice(1).some(isData)
  return ['_[_]', 'orValue', 'value'].includes(name) || (name === 'trim' && isData(operands[0]))
}

function filled(template: string, parts: (Syntax | undefined)[]): Syntax {
  const fill = (syntax: Syntax): Syntax => {
    const [, place] = /^_(\d)$/.exec(nameOf(syntax) ?? '') ?? []
    return parts[Number(place)] ?? mapParts(syntax, fill)
  }
  return fill(parse(template).expr)
}

function listOf(elements: Syntax[]): Syntax {
  const value = { $typeName: 'cel.expr.Expr.CreateList' as const, elements, optionalIndices: [] }
  return { $typeName: 'cel.expr.Expr', id: 0n, exprKind: { case: 'listExpr', value } }
}

const entryOf = (syntax: Syntax | undefined): Syntax | undefined => argumentsOf(syntax, OPTIONAL_ENTRY)?.[0]

/** `[?a, b]` and `{?key: a}`. */
function withoutMissing({ exprKind: kind }: Syntax): Syntax | undefined {
  const given = (plain: Syntax, entry: Syntax | undefined): Syntax =>
    entry ? expandMacros(entry) : callOf('optional.of', expandMacros(plain))
  if (kind.case === 'listExpr' && kind.value.elements.some(entryOf))
    return callOf('optional.unwrap', listOf(kind.value.elements.map((element) => given(element, entryOf(element)))))
  if (kind.case !== 'structExpr') return undefined
  const pairs = kind.value.entries.flatMap(({ keyKind, value }) =>
    keyKind.case === 'mapKey' && value ? [{ key: keyKind.value, value }] : [],
  )
  if (!pairs.some(({ key }) => entryOf(key))) return undefined
  const keys = pairs.map(({ key }) => expandMacros(entryOf(key) ?? key))
  return callOf('__unwrapMap', listOf(keys), listOf(pairs.map(({ key, value }) => given(value, entryOf(key) && value))))
}

export function expandMacros(syntax: Syntax): Syntax {
  const { exprKind: kind } = syntax
  if (kind.case === 'selectExpr' && kind.value.operand && isOptional(kind.value.operand)) {
    const found = callOf('__index', expandMacros(kind.value.operand), textOf(kind.value.field))
    return kind.value.testOnly ? filled('_0.hasValue()', [found]) : found
  }
  const call = callParts(syntax)
  if (!call) return withoutMissing(syntax) ?? mapParts(syntax, expandMacros)
  const { name, operands } = call
  refuseUnopened(name, operands)
  if (name === OPTIONAL_ENTRY) throw new Error('a question mark cannot stand there')
  if (name === OPTIONAL_INDEX || (name === '_[_]' && isOptional(operands[0])))
    return callOf('__index', ...operands.map(expandMacros))
  if (name === '_+_' && isData(syntax)) return callOf('__plus', ...operands.map(expandMacros))
  if (/^math\.(greatest|least)$/.test(name) && operands.length > 1)
    return callOf(name, listOf(operands.map(expandMacros)))
  const method = Object.hasOwn(METHODS, name) ? METHODS[name] : undefined
  if (!method) return mapParts(syntax, expandMacros)
  const binds = BINDING_MACROS.includes(name)
  const variable = nameOf(operands[1])
  if (operands.length !== (binds ? 3 : 2) || (binds && !variable))
    throw new Error(binds ? `write it as \`.${name}(x, x.name)\`` : `${name} takes one value`)
  return filled(
    method(variable),
    [operands[0], operands.at(-1)].map((operand) => operand && expandMacros(operand)),
  )
}
