import { actionOf, serverOf, type ToolName } from '#shared/agents/tools.ts'
import type { StepContext } from '#shared/run/context.ts'
import type { Tool } from '../../agents/tool-loop.ts'
import { operationTool } from './actions.ts'
import { browserTools } from './browser.ts'
import { listFilesTool, readFileTool, searchFilesTool, writeFileTool } from './files.ts'
import { mcpTools } from './mcp.ts'
import { scriptTools } from './scripts.ts'
import { webFetchTool } from './web.ts'
import { workflowTools } from './workflows.ts'

// An agent's tools. Each runs the executor of the step that does the same, so the two cannot come to differ.

interface Toolbox {
  tools: Tool[]
  close?(): Promise<void>
}

/** In the order in which a model is offered them, which saved tests hold. `names` are all the tools of the step. */
const openers: Record<
  ToolName | 'mcp' | 'action',
  (context: StepContext, names: string[]) => Toolbox | Promise<Toolbox>
> = {
  read_file: () => ({ tools: [readFileTool] }),
  list_files: () => ({ tools: [listFilesTool] }),
  search_files: () => ({ tools: [searchFilesTool] }),
  write_file: () => ({ tools: [writeFileTool] }),
  web_fetch: () => ({ tools: [webFetchTool] }),
  scripts: ({ workspace }) => ({ tools: scriptTools(workspace) }),
  workflows: (context) => ({ tools: workflowTools(context) }),
  async mcp(context, names) {
    const tools: Tool[] = []
    for (const server of names.flatMap((name) => serverOf(name) ?? [])) tools.push(...(await mcpTools(context, server)))
    return { tools }
  },
  async action(context, names) {
    const tools: Tool[] = []
    for (const action of names.map(actionOf)) if (action) tools.push(await operationTool(context, ...action))
    return { tools }
  },
  browser: browserTools,
}

export async function openToolbox(context: StepContext, names: string[]): Promise<Required<Toolbox>> {
  const wanted = new Set(names.map((name) => (serverOf(name) ? 'mcp' : actionOf(name) ? 'action' : name)))
  const opened: Toolbox[] = []
  for (const [name, open] of Object.entries(openers)) if (wanted.has(name)) opened.push(await open(context, names))
  return {
    tools: opened.flatMap(({ tools }) => tools),
    async close() {
      for (const { close } of opened) await close?.()
    },
  }
}
