import type { parse } from '@babel/parser'

export type Statement = ReturnType<typeof parse>['program']['body'][number]
export type StatementOf<Type extends Statement['type']> = Extract<Statement, { type: Type }>
export type Expression = StatementOf<'ExpressionStatement'>['expression']
export type TypeSyntax = StatementOf<'TSTypeAliasDeclaration'>['typeAnnotation']
export type Member = StatementOf<'TSInterfaceDeclaration'>['body']['body'][number]
export type FunctionSyntax =
  StatementOf<'FunctionDeclaration'> | Extract<Expression, { type: 'ArrowFunctionExpression' | 'FunctionExpression' }>

export type Span = { start?: number | null; end?: number | null }

/** The source of a node, on one line. */
export function textOf(source: string, { start, end }: Span): string {
  return source.slice(start ?? 0, end ?? 0).replace(/\s+/g, ' ')
}

/** The name of a key or an export, whether or not it is in quotes. */
export function nameOf(key: { type: string; name?: unknown; value?: unknown }): string {
  return String(key.name ?? key.value)
}

/** The type after a colon. */
export function annotated(
  annotation: { type: string; typeAnnotation?: unknown } | null | undefined,
): TypeSyntax | undefined {
  return annotation?.type === 'TSTypeAnnotation' ? (annotation.typeAnnotation as TypeSyntax) : undefined
}

/** What a statement declares, with or without `export` before it. */
export function declarationOf(statement: Statement): Statement | Expression {
  const isExport = statement.type === 'ExportNamedDeclaration' || statement.type === 'ExportDefaultDeclaration'
  return (isExport && statement.declaration) || statement
}
