import type { ServerResponse } from 'node:http'
import { type Seen, startServer } from '../connectors/http/testing/servers.ts'
import { TestWorkspace } from './workspace.ts'

type Entry = { id: string; [key: string]: unknown }

export function inLine(...nodes: Entry[]): { mode: string; nodes: Entry[]; edges: object[] } {
  return { mode: 'bypass', nodes, edges: nodes.slice(1).map(({ id }, index) => ({ from: nodes[index]?.id, to: id })) }
}

/** A workspace that may reach a server of its own. `post` is a step that sends its input there, to a path like its id. */
export async function withServer(
  answer: (request: Seen, response: ServerResponse) => unknown = (_, response) => response.end('ok'),
): Promise<{ space: TestWorkspace; requests: Seen[]; post(id: string, rest?: object, path?: string): Entry }> {
  const { url, requests } = await startServer(answer)
  const space = new TestWorkspace()
  space.settings({ mode: 'bypass', web: { allow_private: true } })
  const post = (id: string, rest = {}, path = id): Entry => ({
    id,
    type: 'api_call',
    method: 'POST',
    url: `${url}/${path}`,
    ...rest,
  })
  return { space, requests, post }
}
