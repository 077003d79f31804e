import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { workspaceWith } from '../processes/testing/workspace.ts'
import { describeServer, findMcpServer, MCP_FILE, readMcpConfig } from './config.ts'
import { writeMcpServer } from './config-writing.ts'

const configured = (source: string): string => workspaceWith({ [MCP_FILE]: source })

const SOURCE = `{
\t"mcpServers": {
\t\t"kit": {"command": "npx", "args": ["-y", 8], "note": "mine"},
\t\t"web": {"type": "http", "url": "https://kit.test/mcp"},
\t\t"bad": {"command": "a",
\t\t\t"args": "b"},
\t\t"empty": {}
\t},
\t"other": 1
}`
const FROM_WINDOWS = `\uFEFF${SOURCE.replaceAll('\n', '\r\n')}`

test.each([SOURCE, FROM_WINDOWS])('reads the servers that are right, and places the others (%#)', (source) => {
  const workspace = configured(source)
  expect(readMcpConfig(workspace)).toEqual({
    servers: { kit: { command: 'npx', args: ['-y', '8'], env: {} }, web: { url: 'https://kit.test/mcp', headers: {} } },
    problems: [
      { line: 6, server: 'bad', message: 'Server "bad": "args" needs a list.' },
      { line: 7, server: 'empty', message: 'Server "empty": It needs either a "command" or a "url".' },
    ],
  })
  expect(() => findMcpServer(workspace, 'bad')).toThrow('.mcp.json, line 6')
  expect(() => findMcpServer(workspace, 'kti')).toThrow('Did you mean "kit"?')
})

test.each([
  ['{\n"a": 1,\n"b": nope,\n"c": 2\n}', 3],
  ['{\n"a": 1\n"b": 2\n}', 3],
  ['{\n// note\n}', 2],
  ['{\n"a": {\n', 2],
  ['{\n"mcpServers": []}', 2],
  ['{\n"servers": {}}', 2],
])('places the fault in %j', (source, line) => {
  expect(readMcpConfig(configured(source)).problems).toMatchObject([{ line }])
})

test('adds and removes servers, and keeps the rest', () => {
  const workspace = configured(FROM_WINDOWS)
  writeMcpServer(workspace, 'kit', { command: 'node', args: [], env: {} })
  writeMcpServer(workspace, 'web', undefined)
  const written = fs.readFileSync(path.join(workspace, MCP_FILE), 'utf8')
  expect(written).toMatch(/^\uFEFF\{\r\n\t"/)
  expect(JSON.parse(written.slice(1))).toEqual({
    mcpServers: { kit: { command: 'node', note: 'mine' }, bad: { command: 'a', args: 'b' }, empty: {} },
    other: 1,
  })
})

test('makes the file, but never writes over one that does not parse', () => {
  const [fresh, server] = [workspaceWith(), { url: 'https://kit.test', headers: {} }]
  expect(readMcpConfig(fresh)).toEqual({ servers: {}, problems: [] })
  writeMcpServer(fresh, 'web', server)
  expect(findMcpServer(fresh, 'web')).toEqual(server)
  expect(() => writeMcpServer(configured('{'), 'web', server)).toThrow('line 1')
})

test('describes a server on one line', () => {
  const server = { command: 'npx', args: ['-y', 'a b\nc\u202e'], env: { KEY: '{secrets:key}' } }
  expect(describeServer(server)).toBe('KEY={secrets:key} npx -y "a b\\nc\\u{202e}"')
})
