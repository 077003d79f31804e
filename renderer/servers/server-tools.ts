import { create } from 'zustand'
import type { McpServers, McpTool } from '#shared/api.ts'
import { type Failure, toFailure } from '#shared/errors.ts'
import { call } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'

export type ListedServer = McpServers['servers'][number]

interface Listing {
  tools?: McpTool[]
  failure?: Failure
  isBusy?: boolean
}

const useListings = create<Record<string, Listing>>(() => ({}))

/** A server's tools, once the person has agreed to start it with this very command. */
export function useServerTools(server: ListedServer | undefined): Listing & { list(): Promise<void> } {
  const workspace = useWorkspace()
  const key = JSON.stringify([workspace, server?.name, server?.command])
  async function list(): Promise<void> {
    if (!server) return
    useListings.setState({ [key]: { isBusy: true } })
    const listing = await call('servers.tools', { workspace, name: server.name, command: server.command }).then(
      (tools) => ({ tools }),
      (error) => ({ failure: toFailure(error) }),
    )
    useListings.setState({ [key]: listing })
  }
  return { ...useListings((listings) => listings[key]), list }
}
