import { serverOf } from '#shared/agents/tools.ts'
import type { StepContext } from '#shared/run/context.ts'
import type { Tool } from '../../agents/tool-loop.ts'
import { browserTools } from './browser.ts'
import { listFilesTool, readFileTool, searchFilesTool, writeFileTool } from './files.ts'
import { mcpTools } from './mcp.ts'
import { scriptTools } from './scripts.ts'
import { webFetchTool } from './web.ts'
import { workflowTools } from './workflows.ts'

// An agent's tools. Each runs the executor of the step that does the same, so the two cannot come to differ.

const PLAIN_TOOLS = [readFileTool, listFilesTool, searchFilesTool, writeFileTool, webFetchTool]

export async function openToolbox(
  context: StepContext,
  names: string[],
): Promise<{ tools: Tool[]; close(): Promise<void> }> {
  const tools = PLAIN_TOOLS.filter(({ name }) => names.includes(name))
  if (names.includes('scripts')) tools.push(...scriptTools(context.workspace))
  if (names.includes('workflows')) tools.push(...workflowTools(context))
  for (const server of names.flatMap((name) => serverOf(name) ?? [])) tools.push(...(await mcpTools(context, server)))
  const browser = names.includes('browser') ? browserTools(context) : undefined
  return { tools: [...tools, ...(browser?.tools ?? [])], close: async () => browser?.close() }
}
