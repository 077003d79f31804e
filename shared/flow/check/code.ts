import { parse } from '@babel/parser'
import type { Expression } from '../../expr/expression.ts'
import { spell } from '../../expr/reads.ts'
import { CODE_SYNTAX, expressionsOfCode, readsOfCode, stepsNamedIn } from '../../functions/code.ts'
import type { Complain } from '../../schema/setting.ts'
import { optionsOf, type Shape } from '../../schema/shape.ts'
import { askToType, type Untyped } from '../../schema/untyped.ts'
import { readerAt } from '../shapes/shapes.ts'
import { checkExpressions, type Site } from './expressions.ts'

// What code reads of the run, held against the steps before it.

interface Syntax {
  type?: string
  operator?: string
  name?: string
  value?: unknown
  left?: Syntax
  right?: Syntax
  property?: Syntax
}

function columnsIn(shape: Shape): Untyped[] {
  return optionsOf(shape).flatMap((option) => {
    if (option.kind === 'list') return columnsIn(option.item)
    return option.kind === 'record' ? Object.values(option.fields).flatMap(columnsIn) : (option.untyped ?? [])
  })
}

function isText({ type, operator, left, right }: Syntax = {}): boolean {
  return type === 'StringLiteral' || type === 'TemplateLiteral' || (operator === '+' && [left, right].some(isText))
}

const fieldOf = ({ property }: Syntax = {}): unknown[] => (property ? [property.name ?? property.value] : [])

/** The fields that are added, or compared with another, where JavaScript would take text as text. */
function fieldsCounted(syntax: unknown): unknown[] {
  if (typeof syntax !== 'object' || syntax === null) return []
  const { operator = '', left, right } = syntax as Syntax
  const fields = [left, right].flatMap(fieldOf)
  const adds = /^\+=?$/.test(operator) && !isText(left) && !isText(right)
  const compares =
    (/^[<>]=?$/.test(operator) && fields.length === 2) ||
    (/^[=!]==$/.test(operator) && [left, right].some((side) => side?.type === 'NumericLiteral'))
  return [...(adds || compares ? fields : []), ...Object.values(syntax).flatMap(fieldsCounted)]
}

/** Gives what it reads, as expressions. Its step tells of code that does not parse. */
export function checkCode(code: string, site: Site, complain: Complain): Expression[] {
  const named = stepsNamedIn(code).map((id) => spell(['steps', id]))
  checkExpressions(named, 'expression', site, (_, ...said) => complain([], ...said))
  const columns = readsOfCode(code).map(readerAt(site)).flatMap(columnsIn)
  try {
    for (const field of new Set(columns.length > 0 ? fieldsCounted(parse(code, CODE_SYNTAX).program) : [])) {
      const column = columns.find((known) => known.column === field)
      const doubt = column && askToType(column, 'code joins and compares it as text')
      if (doubt) site.warnOfShape?.([], doubt.message, doubt.mend)
    }
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error
  }
  return expressionsOfCode(code)
}
