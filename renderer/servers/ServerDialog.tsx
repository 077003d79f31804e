import { type ReactNode, useState } from 'react'
import type { McpServer } from '#shared/api.ts'
import { linesOf } from '#shared/value.ts'
import { announce, call } from '../core/api.ts'
import { currentWorkspace } from '../core/location.ts'
import { Segments } from '../ui/choices.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { TextFields } from '../ui/TextFields.tsx'
import type { ListedServer } from './server-tools.ts'

const TRANSPORTS = [
  { value: 'program', label: 'A program on this machine' },
  { value: 'address', label: 'An address' },
] as const

// biome-ignore lint/suspicious/noTemplateCurlyInString: .mcp.json names variables so
const VARIABLES = '${NAME} stands for a secret or an environment variable.'
const NAME = { name: { label: 'Name', placeholder: 'files', help: 'What steps and permission rules call it.' } }
const FIELDS = {
  program: {
    command: { label: 'Program', placeholder: 'npx' },
    args: { label: 'Arguments', look: 'lines', help: 'One on each line, with no quotes.' },
    env: {
      label: 'Environment',
      look: 'lines',
      placeholder: 'TOKEN={secrets:shop_token}',
      help: `NAME=value, one on each line. ${VARIABLES}`,
    },
  },
  address: {
    url: { label: 'Address', placeholder: 'https://example.com/mcp' },
    headers: {
      label: 'Headers',
      look: 'lines',
      placeholder: 'Authorization: Bearer {secrets:shop_token}',
      help: `Name: value, one on each line. ${VARIABLES}`,
    },
  },
} as const

function readPairs(text: string, mark: string): Record<string, string> {
  return Object.fromEntries(
    linesOf(text).map((line, index) => {
      const at = line.indexOf(mark)
      if (at < 1) throw new Error(`Line ${index + 1} needs a name, then "${mark}", then its value.`)
      return [line.slice(0, at).trim(), line.slice(at + 1).trim()]
    }),
  )
}

function writePairs(pairs: Record<string, string>, mark: string): string {
  return Object.entries(pairs)
    .map((pair) => pair.join(mark))
    .join('\n')
}

interface ServerDialogProps {
  /** Left out for a new one. */
  listed?: ListedServer
  taken: readonly string[]
  onClose(): void
}

export function ServerDialog({ listed, taken, onClose }: ServerDialogProps): ReactNode {
  const {
    command = '',
    args = [],
    env = {},
    url = '',
    headers = {},
  } = { ...listed?.server } as Partial<Extract<McpServer, { url: string }> & Extract<McpServer, { command: string }>>
  const [transport, setTransport] = useState<keyof typeof FIELDS>(url ? 'address' : 'program')
  const [typed, setTyped] = useState({
    name: listed?.name ?? '',
    command,
    url,
    args: args.join('\n'),
    env: writePairs(env, '='),
    headers: writePairs(headers, ': '),
  })

  async function save(): Promise<void> {
    const name = typed.name.trim()
    if (!listed && taken.includes(name)) throw new Error(`There is already a server called ${name}.`)
    const server: McpServer =
      transport === 'address'
        ? { url: typed.url.trim(), headers: readPairs(typed.headers, ':') }
        : {
            command: typed.command.trim(),
            args: typed.args === args.join('\n') ? args : linesOf(typed.args),
            env: readPairs(typed.env, '='),
          }
    await call('servers.set', { workspace: currentWorkspace(), name, server })
    announce({ topic: 'workflows' })
  }

  return (
    <FormDialog
      title={listed ? `The server ${listed.name}` : 'Add an MCP server'}
      size="medium"
      action="Save"
      onSubmit={save}
      onClose={onClose}
    >
      {!listed && <TextFields fields={NAME} typed={typed} onChange={setTyped} />}
      <div>
        <Segments label="It is" value={transport} choices={TRANSPORTS} onChange={setTransport} />
      </div>
      <TextFields fields={FIELDS[transport]} typed={typed} onChange={setTyped} />
    </FormDialog>
  )
}
