import { type ParseError, parse } from '@babel/parser'
import { messageOf, Refusal } from '#shared/errors.ts'
import { MATH_MODULE, MATH_SIGNATURES } from '#shared/functions/math.ts'
import { isCode, isTypeScript } from '#shared/functions/module-names.ts'
import type { Signature } from '#shared/functions/signature.ts'
import { excerpt } from '#shared/wording.ts'
import { fileInWorkspace } from '../../workspace/paths.ts'
import { type Place, placesOf } from './parameters.ts'
import { fromSource } from './source.ts'
import { annotated, declarationOf, type Expression, type FunctionSyntax, nameOf, type Statement } from './syntax.ts'
import { TypeReader } from './types.ts'

export type Exported = { signature: Signature; places: Place[] }

/** A module's exported functions, read without running it. Refuses a module that is missing or does not parse. */
export function readSignatures(workspace: string, module: string): Signature[] {
  return module === MATH_MODULE ? MATH_SIGNATURES : readExports(workspace, module).map(({ signature }) => signature)
}

export function readExports(workspace: string, module: string): Exported[] {
  if (!isCode(module.trim())) {
    throw new Refusal(
      `There is no module "${excerpt(module)}". Use ${MATH_MODULE}, or a .ts or .js file in the workspace.`,
    )
  }
  return exportsOf(fileInWorkspace(workspace, module))
}

const exportsOf = fromSource((source, module): Exported[] => {
  const statements = statementsOf(source, module)
  const types = new TypeReader(source, statements)
  const functions = new Map(
    statements.flatMap((statement) =>
      functionsIn(statement).map(([name, syntax]) => [name, { syntax, description: commentOn(statement) }] as const),
    ),
  )
  return statements.flatMap(exportedNames).flatMap(([name, local]) => {
    const found = functions.get(local)
    if (!found) return []
    const places = placesOf(found.syntax, types)
    const returned = annotated(found.syntax.returnType)
    const signature: Signature = {
      name,
      parameters: places.flatMap(({ parameters }) => parameters),
      returns: types.shapeOf(returned),
      returnsText: types.textOf(returned).replace(/^Promise<(.*)>$/, '$1'),
      description: found.description,
    }
    return [{ signature, places }]
  })
})

function statementsOf(source: string, module: string): Statement[] {
  try {
    return parse(source, { sourceType: 'module', plugins: isTypeScript(module) ? ['typescript'] : [] }).program.body
  } catch (error) {
    const { loc } = error as Partial<ParseError>
    throw new Refusal(
      `${module}${loc ? `, line ${loc.line}` : ''}: ${messageOf(error).replace(/\.? \(\d+:\d+\)$/, '')}.`,
    )
  }
}

function functionsIn(statement: Statement): [string, FunctionSyntax][] {
  const declaration = declarationOf(statement)
  if (declaration.type === 'FunctionDeclaration') return [[declaration.id?.name ?? 'default', declaration]]
  const values =
    declaration.type === 'VariableDeclaration'
      ? declaration.declarations.map(({ id, init }) => [nameOf(id), init] as const)
      : [['default', declaration] as const]
  return values.flatMap(([name, value]): [string, FunctionSyntax][] => {
    const syntax = asFunction(value)
    return syntax ? [[name, syntax]] : []
  })
}

function asFunction(value: Statement | Expression | null | undefined): FunctionSyntax | undefined {
  if (value?.type === 'TSAsExpression' || value?.type === 'TSSatisfiesExpression') return asFunction(value.expression)
  return value?.type === 'ArrowFunctionExpression' || value?.type === 'FunctionExpression' ? value : undefined
}

/** Each name outside the module, with the one inside it. */
function exportedNames(statement: Statement): [string, string][] {
  const declared = functionsIn(statement).map(([name]) => name)
  if (statement.type === 'ExportDefaultDeclaration') return [['default', declared[0] ?? nameOf(statement.declaration)]]
  if (statement.type !== 'ExportNamedDeclaration' || statement.source) return []
  return [
    ...declared.map((name): [string, string] => [name, name]),
    ...statement.specifiers.flatMap((specifier): [string, string][] =>
      specifier.type === 'ExportSpecifier' ? [[nameOf(specifier.exported), nameOf(specifier.local)]] : [],
    ),
  ]
}

/** The documentation comment, up to its first tag. */
function commentOn({ leadingComments }: Statement): string {
  const comment = leadingComments?.at(-1)
  if (comment?.type !== 'CommentBlock' || !comment.value.startsWith('*')) return ''
  const [prose = ''] = comment.value.replace(/^\s*\*/gm, '').split(/(?:^|\s)@\w/)
  return prose.replace(/\s+/g, ' ').trim()
}
