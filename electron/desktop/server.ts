import { app, clipboard, Notification } from 'electron'
import type { ApiState, SERVER_CALLS } from '#shared/api/server.ts'
import type { Handlers } from '#shared/api.ts'
import { Refusal } from '#shared/errors.ts'
import { HOOK_SECRET_PREFIX } from '#shared/triggers/hook.ts'
import { PortSwitch } from '../server/switch.ts'
import { apiToken, renewToken } from '../server/token.ts'
import type { Service } from '../service/service.ts'
import { triggerSecret } from '../service/triggers/context.ts'
import { settingsOrDefaults } from '../service/workflows/workspace-info.ts'
import { loadTrigger, triggerNames } from '../workspace/trigger-files.ts'

interface AppServer {
  calls: Handlers<keyof typeof SERVER_CALLS>
  followSettings(): Promise<unknown>
}

/** A hook's secret has to be given to its sender. No other leaves the keychain this way. */
function hookSecret(workspace: string, key: string): Promise<string> {
  const isNamed = (name: string): boolean => loadTrigger(workspace, name).source?.hook?.secret === key
  if (!key.startsWith(HOOK_SECRET_PREFIX) && !triggerNames(workspace).some(isNamed))
    throw new Refusal('Save the worker first, and then its secret can be copied.')
  return triggerSecret(workspace, key)
}

/** The HTTP API of the app, for whichever workspace is open, and its hooks port, for all. The code of each loads once it is on. */
export function startServer(service: Service): AppServer {
  const workspace = (): string => service.workspaces.list().current
  const api = new PortSwitch(async (port) =>
    (await import('../server/listening.ts')).listen({ service, workspace }, port),
  )
  const hooks = new PortSwitch(async (port) =>
    (await import('../server/hooks/listener.ts')).listenForHooks(service.triggers.hooks.intake(workspace, true), port),
  )
  const followApi = (): Promise<ApiState> => api.follow(settingsOrDefaults().api)
  const followHooks = (): Promise<ApiState> => hooks.follow(settingsOrDefaults().hooks)
  app.on('will-quit', () => {
    api.close()
    hooks.close()
  })
  // At start nobody is looking at Settings, and other programs would find no one there.
  const tellOfProblem =
    (title: string) =>
    ({ problem }: ApiState): void => {
      if (problem) new Notification({ title, body: problem }).show()
    }
  void followApi().then(tellOfProblem('Stepwell’s HTTP API is not running'))
  void followHooks().then(tellOfProblem('Stepwell is not taking webhooks and forms'))
  return {
    followSettings: () => Promise.all([followApi(), followHooks()]),
    calls: {
      'server.state': followApi,
      'server.tokenEnd': () => apiToken().slice(-4),
      'server.renewToken': () => void renewToken(),
      'server.copy': async ({ what }) =>
        clipboard.writeText(what === 'token' ? apiToken() : ((await followApi()).address ?? '')),
      'hooks.state': async () => ({ ...(await followHooks()), settings: settingsOrDefaults().hooks }),
      'hooks.copy': async ({ workspace, address, secret }) => {
        const value = secret === undefined ? undefined : await hookSecret(workspace, secret)
        const token = value === undefined ? '' : `?token=${encodeURIComponent(value.trim())}`
        await clipboard.writeText(address === undefined ? (value ?? '') : `${address}${token}`)
      },
    },
  }
}
