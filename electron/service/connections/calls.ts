import type { CONNECTION_CALLS } from '#shared/api/connections.ts'
import type { Handlers } from '#shared/api.ts'
import { signOut } from '../../connectors/sign-in/kept.ts'
import type { Service } from '../service.ts'
import { listActions, refreshDescription, suggestAddress } from './actions.ts'
import { listApps } from './apps.ts'

export function connectionCalls({ connections, signIns, tasks }: Service): Handlers<keyof typeof CONNECTION_CALLS> {
  return {
    'connections.list': ({ workspace }) => connections.list(workspace),
    'connections.save': ({ workspace, name, written, ...how }) => connections.save(workspace, name, written, how),
    'connections.apps': ({ workspace }) => listApps(workspace),
    async 'connections.rename'({ workspace, name, to }) {
      await connections.rename(workspace, name, to)
      // Runs that wait for its sign-in ask again, by its new name.
      if (to !== name) tasks.signedIn({ workspace, kind: 'connection', name })
    },
    'connections.remove': ({ workspace, name }) => connections.remove(workspace, name),
    'connections.approve': ({ workspace, name, approvals }) => connections.approve(workspace, name, approvals),
    'connections.test': ({ workspace, name }) => connections.test(workspace, name),
    'connections.tables': ({ workspace, name }) => connections.tables(workspace, name),
    'connections.actions': ({ workspace, name }) => listActions(workspace, name),
    'connections.refresh': ({ workspace, name, ifMissing }) =>
      refreshDescription(connections, workspace, name, ifMissing),
    'connections.suggestAddress': ({ workspace, name, openapi }) => suggestAddress(workspace, name, openapi),
    'signIns.start': (target) => signIns.start(target),
    'signIns.finish': async (target) => void (await signIns.finish(target)),
    'signIns.cancel': (target) => signIns.cancel(target),
    'signIns.signOut': async (target) => void (await signOut(target)),
  }
}
