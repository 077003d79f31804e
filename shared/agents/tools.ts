import { z } from 'zod'
import { listOf, text } from '../schema/schemas.ts'
import type { Setting, Wording } from '../schema/setting.ts'
import { suggestion } from '../wording.ts'

/** What an agent has when its file names none. */
export const USUAL_TOOLS = ['read_file', 'list_files', 'search_files', 'write_file', 'web_fetch'] as const
const TOOLS: readonly string[] = [...USUAL_TOOLS, 'browser', 'scripts', 'workflows']

export function serverOf(tool: string): string | undefined {
  return /^mcp:(.+)$/.exec(tool)?.[1]
}

const toolName = text.superRefine((name, context) => {
  if (!TOOLS.includes(name) && !serverOf(name))
    context.addIssue(`names no tool: "${name}".${suggestion(name, [...TOOLS, 'mcp:<server>'])}`)
})

/** Other programs write a list of names as one line, with commas. */
function namesOf(item: z.ZodType<string>): z.ZodType<string[]> {
  const asList = (value: unknown): unknown =>
    typeof value === 'string' ? value.split(',').flatMap((name) => name.trim() || []) : value
  return z.preprocess(asList, listOf(item))
}

/** Some of the names that the workspace has. */
export function checks(wording: Wording, options: NonNullable<Setting['options']>): Setting<string[]> {
  return { ...wording, control: 'checks', schema: namesOf(text), isText: true, options }
}

export function toolChecks(wording: Wording): Setting<string[]> {
  const setting = checks(wording, (_, { servers }) => [...TOOLS, ...Object.keys(servers).map((name) => `mcp:${name}`)])
  return { ...setting, schema: namesOf(toolName) }
}
