import type { ReactNode } from 'react'
import { textOf } from '#shared/flow/canvas/model.ts'
import type { KeyPath } from '#shared/value.ts'
import { useEntry } from '../../controls/binding.ts'
import { type ControlProps, Typed } from '../../controls/controls.tsx'
import { ValueControl } from '../../controls/ValueControl.tsx'
import { useCall } from '../../core/api.ts'
import { useWorkspace } from '../../core/location.ts'
import { showInStudio } from '../../core/studio-section.ts'
import { Failure } from '../../runs/Failure.tsx'
import { type ListedServer, useServerTools } from '../../servers/server-tools.ts'
import { Button } from '../../ui/Button.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { ParameterFields } from './arguments.tsx'
import { NameChoice } from './pickers.tsx'
import { parametersOf } from './tool-schema.ts'

// An MCP step's tool and its arguments.

function useServer(path: KeyPath): { server: ListedServer | undefined; hasNone: boolean } {
  const servers = useCall('servers.list', { workspace: useWorkspace() }, 'workflows').data?.servers
  const name = useEntry(path).server
  return { server: servers?.find((server) => server.name === name), hasNone: servers?.length === 0 }
}

export function ToolControl({ setting, path, binding }: ControlProps): ReactNode {
  const { server, hasNone } = useServer(path)
  const { tools, failure, isBusy, list } = useServerTools(server)
  const name = textOf(binding.value)
  if (tools) {
    return (
      <NameChoice
        wording={{ label: setting.label }}
        binding={binding}
        names={tools.map((tool) => tool.name)}
        help={tools.find((tool) => tool.name === name)?.description}
      />
    )
  }
  return (
    <>
      {hasNone && (
        <Notice action={<Button onClick={() => showInStudio('servers')}>Add a server</Button>}>
          This workspace has no MCP server yet.
        </Notice>
      )}
      {server && (
        <Notice
          action={
            <Button disabled={isBusy} onClick={list}>
              {isBusy ? 'Starting…' : 'Start it and list its tools'}
            </Button>
          }
        >
          Listing its tools {'url' in server.server ? 'connects to' : 'runs'} <code>{server.command}</code>
        </Notice>
      )}
      {failure && <Failure failure={failure} />}
      <Typed wording={setting} binding={binding} look="mono" />
    </>
  )
}

export function ToolArgumentsControl(props: ControlProps): ReactNode {
  const name = useEntry(props.path).tool
  const tool = useServerTools(useServer(props.path).server).tools?.find((listed) => listed.name === name)
  return tool ? (
    <ParameterFields {...props} parameters={parametersOf(tool.inputSchema)} />
  ) : (
    <ValueControl {...props} setting={{ ...props.setting, control: 'entries' }} />
  )
}
