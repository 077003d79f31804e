import { schemaOf } from '../agents/json-reply.ts'
import { unusedName } from '../flow/file/name.ts'
import { type JsonObject, own, toText } from '../value.ts'
import { type Field, isRequired, shapeOfField } from './fields.ts'

// A workflow's inputs, as models and other programs are told of them.

function fieldSchema(field: Field): JsonObject {
  const description = [field.description, field.unit && `The unit is ${field.unit}.`].filter(Boolean).join(' ')
  return {
    // One that is optional is left out of `required`, and needs no null beside its type.
    ...schemaOf(shapeOfField({ ...field, optional: false })),
    ...(field.label && { title: field.label }),
    ...(description && { description }),
    ...(field.default !== undefined && { default: field.default }),
  }
}

/** The JSON Schema of a workflow's typed inputs. */
export function inputSchema(fields: readonly Field[]): JsonObject {
  return {
    type: 'object',
    properties: Object.fromEntries(fields.map((field) => [field.name, fieldSchema(field)])),
    required: fields.filter(isRequired).map(({ name }) => name),
    additionalProperties: false,
  }
}

/** The argument that holds the input text: `input`, unless a typed input has that name. */
function textArgument(fields: readonly Field[]): string {
  return unusedName('input', new Set(fields.map(({ name }) => name)), '_')
}

/** The JSON Schema of a workflow as a tool: its typed inputs, and beside them its input text. */
export function toolSchema(fields: readonly Field[]): JsonObject {
  const text = { name: textArgument(fields), description: 'The text that the first steps get.', optional: true }
  return inputSchema([...fields, text])
}

/** A tool call's arguments, as a run takes them. `readInputs` then says what is wrong with them. */
export function fromToolArguments(fields: readonly Field[], given: JsonObject): { input: string; inputs: JsonObject } {
  const key = textArgument(fields)
  const inputs = Object.fromEntries(Object.entries(given).filter(([name]) => name !== key))
  return { input: toText(own(given, key) ?? ''), inputs }
}
