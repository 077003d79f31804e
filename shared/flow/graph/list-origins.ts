import { compile } from '../../expr/expression.ts'
import { plainRead } from '../../expr/reads.ts'
import { argumentsOf, OPTIONAL_INDEX, type Syntax } from '../../expr/syntax.ts'
import { parseTemplate, textsIn } from '../../expr/template.ts'
import { keepsInput } from '../../steps/traits.ts'
import type { Json, KeyPath } from '../../value.ts'
import { taskBehind } from '../edit/carrying.ts'
import type { GraphStep } from './graph.ts'

// Where the items of a `for_each` come from.

/** The paths that a value is made from. What only chooses among values, as a condition or a key does, is left out. */
function madeFrom(syntax: Syntax | undefined): KeyPath[] {
  const read = plainRead(syntax)
  if (read) return read.tested && !argumentsOf(syntax, OPTIONAL_INDEX) ? [] : [read.path]
  const kind = syntax?.exprKind
  switch (kind?.case) {
    case 'selectExpr':
      return madeFrom(kind.value.operand)
    case 'listExpr':
      return kind.value.elements.flatMap(madeFrom)
    case 'structExpr':
      return kind.value.entries.flatMap(({ value }) => madeFrom(value))
    case 'callExpr': {
      const { function: name, target, args } = kind.value
      if (name === '_?_:_') return args.slice(1).flatMap(madeFrom)
      return name === '_[_]' ? madeFrom(args[0]) : [target, ...args].flatMap(madeFrom)
    }
    case 'comprehensionExpr': {
      const { iterRange, loopStep, iterVar } = kind.value
      return [...madeFrom(iterRange), ...madeFrom(loopStep).filter(([name]) => name !== iterVar)]
    }
    default:
      return []
  }
}

export function originsOf(list: string): KeyPath[] {
  return madeFrom(compile(list).syntax)
}

/** The same for all the templates in a value. */
export function templateOrigins(value: Json): KeyPath[] {
  const parts = [...textsIn(value)].flatMap(([, text]) => parseTemplate(text))
  return parts.flatMap((part) => (typeof part === 'string' ? [] : madeFrom(part.syntax)))
}

/** As far as can be told before a run, which decides it by what the links have brought. */
export function mayListItsInput(node: GraphStep, list: string): boolean {
  const [way, before] = [new Set([node]), new Set<unknown>()]
  for (const { incoming, loop } of way) {
    for (const link of [...incoming, ...(loop?.target === node ? loop.links : [])]) {
      const { from } = link
      if (link.link.carries === 'shown') way.add(taskBehind(link) ?? from)
      before.add(from.step.id)
      const { input, skip_if, for_each } = from.step
      // Each item may get its own result of that step.
      if (for_each !== undefined && (for_each === list || originsOf(list).length > 0)) return true
      if (skip_if !== undefined || (input === undefined && keepsInput(from.step))) way.add(from)
    }
  }
  const beginsTheRun = way.values().some(({ incoming }) => incoming.length === 0)
  // What a group is given may be anything.
  if (beginsTheRun && node.group && node.group.step.for_each === undefined) return true
  return originsOf(list).some(
    ([name, id]) =>
      name === 'incoming' ||
      (name === 'trigger' && beginsTheRun && !node.group) ||
      (name === (node.group ? 'item' : 'input') ? beginsTheRun : name === 'steps' && before.has(id)),
  )
}
