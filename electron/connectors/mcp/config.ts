import fs from 'node:fs'
import { z } from 'zod'
import type { McpServer } from '#shared/api.ts'
import { messageOf, Refusal } from '#shared/errors.ts'
import { parseYaml } from '#shared/flow/file/yaml.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { listOf, text } from '#shared/schema/schemas.ts'
import { isObject, type Json, type JsonObject, type KeyPath, own } from '#shared/value.ts'
import { suggestion } from '#shared/wording.ts'
import { decode, fileFault } from '../../workspace/files.ts'
import { fileInWorkspace } from '../../workspace/paths.ts'
import { jsonFault } from './json-fault.ts'

export const MCP_FILE = '.mcp.json'

export type { McpServer }
export type StdioServer = Extract<McpServer, { command: string }>
export type HttpServer = Extract<McpServer, { url: string }>

/** Without `server`, it is the whole file that is wrong. */
export type McpProblem = { line: number; server?: string; message: string }
export type McpConfig = { servers: Record<string, McpServer>; problems: McpProblem[] }

// Unknown keys are passed over, since other tools read this file too.
const texts = z.record(z.string(), text, 'needs names with values.').default({})
const stdioServer = z.object({
  command: text.refine((command) => command.trim() !== '', 'needs a program to run.'),
  args: listOf(text).default([]),
  env: texts,
})
const httpServer = z.object({
  url: text.refine(
    (url) => /^(https?:\/\/|\{secrets:|\$\{)/i.test(url),
    'needs an address that starts with https:// or http://.',
  ),
  headers: texts,
})

export function parseServer(entry: Json): McpServer | { at: KeyPath; fault: string } {
  if (!isObject(entry) || 'command' in entry === 'url' in entry) {
    return { at: [], fault: 'It needs either a "command" or a "url".' }
  }
  if (entry.type === 'sse') {
    return { at: ['type'], fault: 'The old SSE transport is not supported. Use its streamable HTTP address.' }
  }
  const result = ('url' in entry ? httpServer : stdioServer).safeParse(entry)
  if (result.success) return result.data
  const [issue] = result.error.issues
  const at = (issue?.path ?? []) as KeyPath
  return { at, fault: `"${at.findLast((key) => typeof key === 'string')}" ${issue?.message}` }
}

function readSource(workspace: string): string {
  const { file } = fileInWorkspace(workspace, MCP_FILE)
  const stats = fs.statSync(file, { throwIfNoEntry: false })
  if (!stats) return ''
  if (!stats.isFile()) throw new Refusal('It is not an ordinary file.')
  if (stats.size > LIMITS.fileBytes) throw new Refusal(`It is larger than ${megabytes(LIMITS.fileBytes)}.`)
  const source = decode(fs.readFileSync(file), 'utf-8', { keepMark: true })
  if (source === undefined) throw new Refusal('It is not UTF-8 text. Save it as UTF-8.')
  return source
}

type McpFile = { source: string; root: JsonObject; entries: JsonObject }

/** JSON is YAML too, and that parser knows where each key stands. */
function lineOf(source: string, at: KeyPath): number {
  return parseYaml(source).placeOf(at).line
}

export function readMcpFile(workspace: string): McpFile | McpProblem {
  let source: string
  try {
    source = readSource(workspace)
  } catch (error) {
    return { line: 1, message: error instanceof Refusal ? messageOf(error) : `It cannot be read: ${fileFault(error)}.` }
  }
  const json = source.trim() === '' ? '{}' : source.replace(/^\uFEFF/, '')
  const fault = jsonFault(json)
  if (fault) return fault
  const root: Json = JSON.parse(json)
  const entries = isObject(root) && (root.mcpServers ?? {})
  if (isObject(root) && isObject(entries)) return { source, root, entries }
  return { line: lineOf(source, ['mcpServers']), message: 'It needs "mcpServers", with a name for each server.' }
}

/** The servers as written, with no secret filled in. One that is wrong never hides the others. */
export function readMcpConfig(workspace: string): McpConfig {
  const file = readMcpFile(workspace)
  if ('line' in file) return { servers: {}, problems: [file] }
  const servers: [string, McpServer][] = []
  const problems: McpProblem[] = []
  if ('servers' in file.root && !('mcpServers' in file.root)) {
    problems.push({ line: lineOf(file.source, ['servers']), message: 'Servers go under "mcpServers", not "servers".' })
  }
  for (const [name, entry] of Object.entries(file.entries)) {
    const parsed = parseServer(entry)
    if ('fault' in parsed) {
      const line = lineOf(file.source, ['mcpServers', name, ...parsed.at])
      problems.push({ line, server: name, message: `Server "${name}": ${parsed.fault}` })
    } else servers.push([name, parsed])
  }
  return { servers: Object.fromEntries(servers), problems }
}

export function problemText({ line, message }: McpProblem): string {
  return `${MCP_FILE}, line ${line}: ${message}`
}

export function findMcpServer(workspace: string, name: string): McpServer {
  const { servers, problems } = readMcpConfig(workspace)
  const found = own(servers, name)
  if (found) return found
  const problem = problems.find(({ server = name }) => server === name)
  if (problem) throw new Refusal(problemText(problem))
  throw new Refusal(`There is no server "${name}" in ${MCP_FILE}.${suggestion(name, Object.keys(servers))}`)
}

/** One line for an approval. Give it the server as written, before secrets are filled in. */
export function describeServer(server: McpServer): string {
  // Nothing may hide in it: invisible characters are spelled out, and the environment can change what a program does.
  const spelledOut = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`
  const quoted = (word: string): string =>
    /^[\w@%+=:,./{}?&~-]+$/.test(word) ? word : JSON.stringify(word).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, spelledOut)
  if ('url' in server) return quoted(server.url)
  const variables = Object.entries(server.env).map(([name, value]) => `${quoted(name)}=${quoted(value)}`)
  return [...variables, ...[server.command, ...server.args].map(quoted)].join(' ')
}
