import { literalKey, plainRead, spell } from '../../expr/reads.ts'
import type { Syntax } from '../../expr/syntax.ts'
import { describeShape, optionsOf, type Shape, UNKNOWN } from '../../schema/shape.ts'
import { stepDefinitions } from '../../steps/registry.ts'
import type { KeyPath } from '../../value.ts'
import { excerpt, oneOf } from '../../wording.ts'
import type { GraphStep } from '../graph/graph.ts'
import { nearestText } from './expression-fixes.ts'
import { resolve, type Site } from './expressions.ts'
import type { Mend } from './fixes.ts'

// Comparisons with a text that the other side can never be, such as a button that the form lacks.

export interface Mismatch {
  message: string
  /** It is one of several alternatives, of which another may hold. */
  isSpare: boolean
  mend?: Mend
}

type Finding = Omit<Mismatch, 'isSpare'> | undefined

/** The step whose result comes in, where that is always the same one. */
function soleSource(node: GraphStep): GraphStep | undefined {
  const [link, another] = node.incoming
  const bringsOutput = link && !link.link.error && link.link.carries !== 'shown'
  return bringsOutput && !another && node.loop?.target !== node ? link.from : undefined
}

function handsOn({ step }: GraphStep): boolean {
  return stepDefinitions[step.type].gateway !== undefined && step.input === undefined
}

/** A gateway's `output` is the result of the step before it. */
function traced(path: KeyPath, { node, graph }: Site): KeyPath {
  const [name, ...rest] = path
  if (!node || graph.faults.length > 0 || !(name === 'incoming' || (name === 'output' && handsOn(node)))) return path
  let source = soleSource(node)
  while (source && handsOn(source)) source = soleSource(source)
  return source && source.step.skip_if === undefined ? ['steps', source.step.id, ...rest] : path
}

function textOf(syntax: Syntax | undefined): string | undefined {
  const key = literalKey(syntax)
  return typeof key === 'string' ? key : undefined
}

function subjectOf(syntax: Syntax | undefined, site: Site): { name: string; options: Shape[] } | undefined {
  const read = plainRead(syntax)
  if (!read || read.tested) return undefined
  const shape = resolve({ path: traced(read.path, site), tested: false }, site)
  return { name: spell(read.path), options: optionsOf(typeof shape === 'string' || shape.isInferred ? UNKNOWN : shape) }
}

function couldBe(options: Shape[], text: string): boolean {
  return options.some((option) =>
    option.kind === 'literal' ? option.value === text : ['unknown', 'string', 'date'].includes(option.kind),
  )
}

function neverEqual(syntax: Syntax | undefined, text: string | undefined, site: Site): Finding {
  const subject = text === undefined ? undefined : subjectOf(syntax, site)
  if (text === undefined || !subject || couldBe(subject.options, text)) return undefined
  const { name, options } = subject
  const quoted = JSON.stringify(excerpt(text))
  if (options.some(({ kind }) => kind === 'list')) {
    const cure = text === '' ? `size(${name}) == 0` : `${quoted} in ${name}`
    return { message: `${name} is a list, so it never equals ${quoted}. Write \`${cure}\`.` }
  }
  return {
    message: `${name} is never ${quoted}. Compare it with ${oneOf(options.map(describeShape))}.`,
    mend: nearestText(text, options),
  }
}

function neverAmong(syntax: Syntax | undefined, text: string, site: Site): Finding {
  const subject = subjectOf(syntax, site)
  const items = subject?.options.flatMap((option) => {
    if (option.kind === 'list') return optionsOf(option.item)
    return option.kind === 'literal' ? [] : UNKNOWN
  })
  if (!subject || !items?.length || couldBe(items, text)) return undefined
  return {
    message: `${subject.name} never holds ${JSON.stringify(excerpt(text))}. Look for ${oneOf(items.map(describeShape))}.`,
    mend: nearestText(text, items),
  }
}

function found(finding: Finding): Mismatch[] {
  return finding ? [{ ...finding, isSpare: false }] : []
}

function amongAlternatives(each: Mismatch[][]): Mismatch[] {
  const anotherMayHold = each.some((mismatches) => mismatches.every(({ isSpare }) => isSpare))
  return each.flat().map((mismatch) => (anotherMayHold ? { ...mismatch, isSpare: true } : mismatch))
}

export function mismatchesIn(syntax: Syntax | undefined, site: Site): Mismatch[] {
  if (syntax?.exprKind.case !== 'callExpr') return []
  const { function: operator, args } = syntax.exprKind.value
  const [left, right] = args
  switch (operator) {
    case '!_':
    case '_&&_':
      return args.flatMap((side) => mismatchesIn(side, site))
    case '_||_': {
      const each = args.map((side) => mismatchesIn(side, site))
      const isEquality = (side: Syntax): boolean =>
        side.exprKind.case === 'callExpr' && ['_==_', '@in', '_||_'].includes(side.exprKind.value.function)
      return args.every(isEquality) ? amongAlternatives(each) : each.flat()
    }
    case '_==_':
    case '_!=_':
      return found(neverEqual(left, textOf(right), site) ?? neverEqual(right, textOf(left), site))
    case '@in': {
      const text = textOf(left)
      if (text !== undefined) return found(neverAmong(right, text, site))
      const elements = right?.exprKind.case === 'listExpr' ? right.exprKind.value.elements : []
      return amongAlternatives(elements.map((element) => found(neverEqual(left, textOf(element), site))))
    }
    default:
      return []
  }
}
