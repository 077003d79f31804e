import { argumentsSchema, type OperationSummary, operationKey } from '#shared/openapi/operation.ts'
import { propertiesOf, type Schema, typeTextOf } from '#shared/openapi/schema.ts'
import type { Shape } from '#shared/schema/shape.ts'
import { toText } from '#shared/value.ts'
import { clipped } from '#shared/wording.ts'
import { listActions } from '../connections/actions.ts'
import type { WorkspaceCheck } from '../workflows/checking.ts'

// A description may have a thousand operations, so a model is told those whose words the user has used.

const [MOST_OF_ONE, MOST_IN_ALL] = [12, 36]

function stemsOf(text: string): Set<string> {
  const words =
    text
      .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
      .toLowerCase()
      .match(/\p{L}{3,}/gu) ?? []
  return new Set(words.map((word) => word.replace(/(ing|ed|es|s|e)$/, '')))
}

/** A word that few operations have counts for more, and so does a short title that is all matched. */
function nearest(operations: OperationSummary[], wish: string): OperationSummary[] {
  const wanted = stemsOf(wish)
  const all = operations.map((operation) => ({ operation, stems: stemsOf(`${operation.title} ${operation.id}`) }))
  const weights = new Map(
    Array.from(wanted, (stem) => [
      stem,
      Math.log(1 + all.length / (1 + all.filter(({ stems }) => stems.has(stem)).length)),
    ]),
  )
  const scored = all.map(({ operation, stems }) => ({
    operation,
    score: [...stems].reduce((sum, stem) => sum + (weights.get(stem) ?? 0), 0) / Math.sqrt(stems.size || 1),
  }))
  return scored.sort((a, b) => b.score - a.score).map(({ operation }) => operation)
}

function schemaText(schema: Schema, depth: number): string {
  const properties = depth > 0 ? propertiesOf(schema).sort((a, b) => +b.isRequired - +a.isRequired) : []
  if (properties.length === 0) return schema.enum?.slice(0, 8).map(toText).join('|') ?? typeTextOf(schema)
  const fields = properties.map(
    (one) => `${one.name}${one.isRequired ? '' : '?'}: ${schemaText(one.schema, depth - 1)}`,
  )
  return `{${clipped(fields.join(', '), 200 * depth)}}`
}

function shapeText(shape: Shape): string {
  if (shape.kind === 'list') return `${shapeText(shape.item)}[]`
  return shape.kind === 'record' ? `{${clipped(Object.keys(shape.fields).join(', '), 300)}}` : shape.kind
}

export async function actionLines(workspace: string, check: WorkspaceCheck, wish: string): Promise<string[]> {
  const connections = await listActions(workspace)
  const most = Math.max(3, Math.min(MOST_OF_ONE, Math.floor(MOST_IN_ALL / connections.length)))
  const keys = connections.flatMap(({ name, operations }) =>
    nearest(operations, wish)
      .slice(0, most)
      .map(({ id }) => ({ name, key: operationKey(name, id) })),
  )
  await check.readNamed({ modules: [], operations: keys.map(({ key }) => key) })
  return keys.flatMap(({ name, key }) => {
    const operation = check.info.operations[key]?.operation
    if (!operation) return []
    const [takes, gives] = [schemaText(argumentsSchema(operation), 2), shapeText(operation.reply)]
    return `connection ${name}, operation ${operation.id}: ${operation.title} | arguments ${takes} | gives ${gives}${operation.pages ? ' | has pages' : ''}`
  })
}
