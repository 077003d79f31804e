import { app, clipboard, Notification } from 'electron'
import type { ApiState, SERVER_CALLS } from '#shared/api/server.ts'
import type { Handlers } from '#shared/api.ts'
import { ApiSwitch } from '../server/switch.ts'
import { apiToken, renewToken } from '../server/token.ts'
import type { Service } from '../service/service.ts'
import { settingsOrDefaults } from '../service/workflows/workspace-info.ts'

interface AppServer {
  calls: Handlers<keyof typeof SERVER_CALLS>
  followSettings(): Promise<ApiState>
}

/** The HTTP API of the app, for whichever workspace is open. */
export function startServer(service: Service): AppServer {
  const api = new ApiSwitch({ service, workspace: () => service.workspaces.list().current })
  const followSettings = (): Promise<ApiState> => api.follow(settingsOrDefaults().api)
  app.on('will-quit', () => api.close())
  // At start nobody is looking at Settings, and other programs would find no one there.
  void followSettings().then(({ problem }) => {
    if (problem) new Notification({ title: 'Stepwell’s HTTP API is not running', body: problem }).show()
  })
  return {
    followSettings,
    calls: {
      'server.state': followSettings,
      'server.tokenEnd': () => apiToken().slice(-4),
      'server.renewToken': () => void renewToken(),
      'server.copy': async ({ what }) =>
        clipboard.writeText(what === 'token' ? apiToken() : ((await followSettings()).address ?? '')),
    },
  }
}
