import { hash } from 'node:crypto'
import { z } from 'zod'
import type { ToolFunction } from '#shared/agents/tools.ts'
import type { StepContext } from '#shared/run/context.ts'
import type { JsonObject } from '#shared/value.ts'
import { LONGEST_RESULT, type Tool, type ToolResult } from '../../agents/tool-loop.ts'

/** Providers take up to 64 plain characters. A name that has to be changed gets a mark, to keep it apart. */
export function toolName(name: string): string {
  if (/^[\w-]{1,64}$/.test(name)) return name
  return `${name.replace(/[^\w-]/g, '_').slice(0, 55)}_${hash('sha256', name).slice(0, 8)}`
}

/** Models write null for an argument that they mean to leave out. */
export function withoutNulls(given: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null))
}

/**
 * A tool whose arguments are checked before it runs. Its name has to be in `shared/agents/tools.ts`. An error that it
 * throws is told to the model.
 *
 * @example
 * const readFileTool = defineTool('read_file', 'Reads a file.', { path: z.string() }, async (context, { path }) => {
 *   return (await readFile(context, { path })).text
 * })
 */
export function defineTool<S extends z.ZodRawShape>(
  name: ToolFunction,
  description: string,
  shape: S,
  run: (context: StepContext, input: z.output<z.ZodObject<S>>) => Promise<string | ToolResult>,
): Tool {
  const schema = z.object(shape)
  const { $schema: _, ...parameters } = z.toJSONSchema(schema, { io: 'input' })
  return {
    name,
    description,
    parameters: parameters as JsonObject,
    async run(context, given) {
      const input = schema.safeParse(withoutNulls(given))
      if (!input.success) throw new Error(`The arguments do not fit.\n${z.prettifyError(input.error)}`)
      const result = await run(context, input.data)
      return typeof result === 'string' ? { text: result } : result
    },
  }
}

export const offset = z.number().min(0).optional().describe('The character to go on from, in a long text.')

/** As much of a long text as one result holds, and how to get the rest. */
export function pageOf(text: string, from = 0): string {
  const end = Math.floor(from) + LONGEST_RESULT - 200
  const page = text.slice(from, end).toWellFormed()
  return end >= text.length
    ? page
    : `${page}\n(Cut short at ${end} of ${text.length} characters. Go on with offset ${end}.)`
}
