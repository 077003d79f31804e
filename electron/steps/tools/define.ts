import { z } from 'zod'
import type { StepContext } from '#shared/run/context.ts'
import type { JsonObject } from '#shared/value.ts'
import { LONGEST_RESULT, type Tool, type ToolResult } from '../../agents/tool-loop.ts'

/** A tool whose arguments are checked before it runs. */
export function defineTool<S extends z.ZodRawShape>(
  name: string,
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
      // Models write null for an argument that they mean to leave out.
      const input = schema.safeParse(Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)))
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
