import { z } from 'zod'
import { operationKey, splitOperationKey } from '../openapi/operation.ts'
import { listOf, text } from '../schema/schemas.ts'
import type { Setting, Wording } from '../schema/setting.ts'
import { own } from '../value.ts'
import { suggestion } from '../wording.ts'

interface ToolDefinition {
  /** When an agent whose file names no tools has it. */
  byDefault: 'always' | 'in a chat' | 'never'
  /** The functions that a model gets for it, and whether each may change something, which a rerun warns of. */
  functions: Record<string, 'looks' | 'changes'>
  /** The workspace's own programs that it can run. A worker with this tool depends on all of them. */
  runs: 'nothing' | 'scripts' | 'workflows'
}

/** By the names in an agent's file. Each is opened in `electron/steps/tools/toolbox.ts`. */
const definitions = {
  read_file: { byDefault: 'always', functions: { read_file: 'looks' }, runs: 'nothing' },
  list_files: { byDefault: 'always', functions: { list_files: 'looks' }, runs: 'nothing' },
  search_files: { byDefault: 'always', functions: { search_files: 'looks' }, runs: 'nothing' },
  write_file: { byDefault: 'always', functions: { write_file: 'changes' }, runs: 'nothing' },
  web_fetch: { byDefault: 'always', functions: { web_fetch: 'looks' }, runs: 'nothing' },
  browser: {
    byDefault: 'never',
    functions: { browser_open: 'looks', browser_read: 'looks', browser_click: 'changes', browser_type: 'changes' },
    runs: 'nothing',
  },
  scripts: { byDefault: 'never', functions: { run_script: 'changes' }, runs: 'scripts' },
  workflows: { byDefault: 'in a chat', functions: {}, runs: 'workflows' },
} satisfies Record<string, ToolDefinition>

export type ToolName = keyof typeof definitions
export type ToolFunction = { [T in ToolName]: keyof (typeof definitions)[T]['functions'] }[ToolName]

const tools: Record<string, ToolDefinition> = definitions
const TOOLS = Object.keys(tools)

/** What an agent has when its file names none. */
export const USUAL_TOOLS = TOOLS.filter((name) => tools[name]?.byDefault === 'always')
export const USUAL_CHAT_TOOLS = TOOLS.filter((name) => tools[name]?.byDefault !== 'never')

/** A workflow's function, or an MCP server's, may do anything. */
export function mayChangeThings(functionName: string): boolean {
  return !Object.values(tools).some(({ functions }) => own(functions, functionName) === 'looks')
}

export function runBy(tool: string): ToolDefinition['runs'] | undefined {
  return own(tools, tool)?.runs
}

export function serverOf(tool: string): string | undefined {
  return /^mcp:(.+)$/.exec(tool)?.[1]
}

export function actionTool(connection: string, operation: string): string {
  return `action:${operationKey(connection, operation)}`
}

export function actionOf(tool: string): [connection: string, operation: string] | undefined {
  const key = /^action:([^:]+:.+)$/.exec(tool)?.[1]
  return key === undefined ? undefined : splitOperationKey(key)
}

const toolName = text.superRefine((name, context) => {
  if (!TOOLS.includes(name) && !serverOf(name) && !actionOf(name))
    context.addIssue({
      code: 'custom',
      message: `names no tool: "${name}".${suggestion(name, [...TOOLS, 'mcp:<server>', 'action:<connection>:<operation>'])}`,
      params: { known: TOOLS },
    })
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
  return { ...setting, schema: namesOf(toolName), names: 'tools' }
}
