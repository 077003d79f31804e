import { usualValue } from '#shared/openapi/arguments.ts'
import { argumentsSchema, type Operation, operationKey } from '#shared/openapi/operation.ts'
import type { Schema } from '#shared/openapi/schema.ts'
import type { StepContext } from '#shared/run/context.ts'
import { isObject, type JsonObject, mapValues, own, toText } from '#shared/value.ts'
import type { Tool } from '../../agents/tool-loop.ts'
import { action, findOperation } from '../action.ts'
import { throughConnection } from '../connecting.ts'
import { toolName, withoutNulls } from './define.ts'

/** With only the keywords that every provider takes. */
function forModel(schema: Schema): JsonObject {
  const { type, anyOf, items, properties, required = [], format, enum: values = [], description } = schema
  const notes = [
    description,
    format && `Its format is ${format}.`,
    type !== 'string' && values.length > 0 && `One of ${toText(values)}.`,
  ]
  const said = notes.filter(Boolean).join(' ')
  const isAsked = (key: string): boolean => {
    const property = own(properties ?? {}, key)
    return property !== undefined && usualValue(property) === undefined
  }
  return {
    ...(type && { type }),
    ...(said && { description: said }),
    ...(type === 'string' && values.length > 0 && { enum: values.map(toText) }),
    ...(anyOf && { anyOf: anyOf.map(forModel) }),
    ...(items && { items: forModel(items) }),
    ...(properties && { properties: mapValues(properties, forModel), required: required.filter(isAsked) }),
  }
}

function offerOf(connection: string, operation: Operation): Pick<Tool, 'name' | 'description' | 'parameters'> {
  const { id, title, description, pages } = operation
  return {
    name: toolName(`${connection}__${id}`),
    description: [`${title}.`, description, pages && 'It gives one page of the list, and there may be more.']
      .filter(Boolean)
      .join(' '),
    parameters: forModel(argumentsSchema(operation)),
  }
}

export async function operationTool(context: StepContext, connection: string, operation: string): Promise<Tool> {
  // Recorded as an MCP server's tools are, so that a saved test needs no description.
  const [offer] = await throughConnection(context, connection, () =>
    context.record(
      `tools:${operationKey(connection, operation)}`,
      async () =>
        [offerOf(connection, await findOperation(context, connection, operation))] as [ReturnType<typeof offerOf>],
    ),
  )
  return {
    ...offer,
    async run(inner, input) {
      // A null that was meant as nothing would clear a field.
      const given = mapValues(withoutNulls(input), (value) => (isObject(value) ? withoutNulls(value) : value))
      const { text } = await action(inner, { connection, operation, arguments: given, all_pages: false })
      return { text: text || 'It is done. The reply has no content.' }
    },
  }
}
