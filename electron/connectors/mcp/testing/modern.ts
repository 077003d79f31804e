import { McpServer } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { z } from 'zod'

export function greeter(): McpServer {
  const server = new McpServer({ name: 'greeter', version: '1' })
  // Over HTTP, such an argument has to be repeated in a header.
  const inputSchema = z.object({ name: z.string().meta({ 'x-mcp-header': 'Name' }) })
  server.registerTool('greet', { inputSchema }, ({ name }) => ({ content: [{ type: 'text', text: `Hello, ${name}` }] }))
  return server
}

if (process.argv[2] === 'stdio') serveStdio(greeter, { legacy: 'reject' })
