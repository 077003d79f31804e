import { nearestValue } from '../flow/check/fixes.ts'
import { namedValues, pick, plainText, required } from '../schema/setting.ts'
import { own } from '../value.ts'
import { suggestion } from '../wording.ts'
import { allButReads, defineStep, none } from './definition.ts'

export const mcpCall = defineStep({
  label: 'Call an MCP tool',
  description: 'Calls a tool of one of the workspace’s MCP servers.',
  group: 'Apps and services',
  icon: 'Plug',
  idPrefix: 'tool',
  settings: {
    server: required(
      pick({ label: 'Server', help: 'Add one in Studio, under MCP servers.' }, (_, { servers }) =>
        Object.keys(servers),
      ),
    ),
    tool: required(plainText({ label: 'Tool' }, 'tool')),
    arguments: { ...namedValues({ label: 'Arguments' }), control: 'tool-arguments', takesSecrets: true },
  },
  summary: ({ server, tool }) => server && [server, tool].filter(Boolean).join(': '),
  input: 'ignores',
  output: 'new',
  touches: 'world',
  changes: allButReads,
  sourceFiles: none,
  effects: ({ server, tool }) => (server && tool ? [{ kind: 'mcp', target: `${server}:${tool}` }] : []),
  check({ server }, { info: { servers, serversFault }, complain }) {
    if (server === undefined || own(servers, server) === null) return
    complain(
      ['server'],
      own(servers, server) ??
        serversFault ??
        `There is no server "${server}" in .mcp.json.${suggestion(server, Object.keys(servers))}`,
      own(servers, server) ? undefined : nearestValue(Object.keys(servers)),
    )
  },
})
