import { Refusal } from '#shared/errors.ts'
import { isObject, type Json, type JsonObject } from '#shared/value.ts'
import { writeInWorkspace } from '../../workspace/agent-files.ts'
import { MCP_FILE, type McpServer, parseServer, problemText, readMcpFile } from './config.ts'

/** Adds, replaces or (with undefined) removes one server. */
export function writeMcpServer(workspace: string, name: string, server: McpServer | undefined): void {
  const file = readMcpFile(workspace)
  if ('line' in file) throw new Refusal(problemText(file))
  const entries = new Map(Object.entries(file.entries))
  if (server) entries.set(name, entryFor(name, server, entries.get(name)))
  else if (!entries.delete(name)) return
  const root = { ...file.root, mcpServers: Object.fromEntries(entries) }
  writeInWorkspace(workspace, MCP_FILE, writtenLike(file.source, root))
}

function entryFor(name: string, server: McpServer, before: Json | undefined): JsonObject {
  if (name.trim() === '') throw new Refusal('A server needs a name.')
  const isSameKind = isObject(before) && 'url' in before === 'url' in server && !('fault' in parseServer(before))
  const entry: JsonObject = { ...(isSameKind && before), ...server }
  const parsed = parseServer(entry)
  if ('fault' in parsed) throw new Refusal(`Server "${name}": ${parsed.fault}`)
  for (const [key, value] of Object.entries(server)) if (Object.keys(value).length === 0) delete entry[key]
  return entry
}

/** With the byte-order mark, indentation and line ends that the file had. */
function writtenLike(source: string, root: JsonObject): string {
  const json = `${JSON.stringify(root, null, /^[ \t]+(?=")/m.exec(source)?.[0] ?? 2)}\n`
  return (
    (source.startsWith('\uFEFF') ? '\uFEFF' : '') + (source.includes('\r\n') ? json.replaceAll('\n', '\r\n') : json)
  )
}
