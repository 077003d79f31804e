import path from 'node:path'
import { app, nativeTheme, session } from 'electron'
import type { Workspaces } from '#shared/api.ts'
import { CONNECTION_FOLDER } from '#shared/connections/connection.ts'
import { WORKFLOW_FOLDER } from '#shared/flow/file/name.ts'
import { followSystemProxy } from '../connectors/http/proxy-choice.ts'
import { MCP_FILE } from '../connectors/mcp/config.ts'
import { renewalsUnderWay } from '../connectors/sign-in/access.ts'
import { serviceCalls } from '../service/app/calls.ts'
import { openService } from '../service/service.ts'
import { settingsOrDefaults } from '../service/workflows/workspace-info.ts'
import { homeFolder } from '../workspace/home.ts'
import { isFolder } from '../workspace/paths.ts'
import { settingsFile } from '../workspace/settings.ts'
import { watchBelow } from '../workspace/watching.ts'
import { desktopCalls } from './calls.ts'
import { answerCalls } from './ipc.ts'
import { wasStartedAtLogin } from './login.ts'
import { AppMenu } from './menu.ts'
import { offerTakeOver } from './moves.ts'
import { NoticeWindow } from './notice-window.ts'
import { showNotifications } from './notifications.ts'
import { showOpened } from './opened-files.ts'
import { servePages } from './pages.ts'
import { startServer } from './server.ts'
import { offerTextMenu } from './text-menu.ts'
import { showTray } from './tray.ts'
import { Windows } from './windows.ts'

/** `place` is a folder or a workflow's file. Returns how to show another that is asked for later. */
export function startDesktop(place: string | undefined): (asked: string | undefined) => Promise<void> {
  followSystemProxy((address) => session.defaultSession.resolveProxy(address))
  const service = openService()
  const { supervisor, workspaces } = service
  const windows = new Windows(service)

  let stopWatchingWorkflows = (): unknown => undefined
  let shown: string | undefined
  /** The window holds nothing of its own, so it need only be loaded again. */
  function showAfresh(workspace: string): void {
    openWorkspace(workspace)
    windows.main?.reload()
  }
  function openWorkspace(chosen: string): Workspaces {
    const isNew = !workspaces.isKnown(chosen)
    shown = undefined
    const opened = workspaces.open(chosen)
    shown = opened.current
    if (isNew) void offerTakeOver(service, shown).then((isTaken) => isTaken && showAfresh(opened.current))
    stopWatchingWorkflows()
    const tell = (): void => windows.tell({ topic: 'workflows' })
    const stops = [WORKFLOW_FOLDER, CONNECTION_FOLDER, MCP_FILE].map((watched) =>
      watchBelow(opened.current, watched, tell),
    )
    stopWatchingWorkflows = () => stops.map((stop) => stop())
    return opened
  }
  const folder = place && isFolder(place) ? place : undefined
  openWorkspace(folder ?? workspaces.list().current)
  service.locator.on('moved', (from, to) => from === shown && isFolder(to) && showAfresh(to))

  nativeTheme.themeSource = settingsOrDefaults().appearance.theme
  const server = startServer(service)
  const stopWatchingSettings = watchBelow(homeFolder(), path.basename(settingsFile()), () => {
    nativeTheme.themeSource = settingsOrDefaults().appearance.theme
    void server.followSettings()
    windows.tell({ topic: 'settings' })
  })

  servePages()
  offerTextMenu()
  const menu = new AppMenu(windows)
  const notices = new NoticeWindow()
  const desktop = { service, windows, notices, menu, openWorkspace }
  const calls = { ...serviceCalls(service), ...server.calls }
  answerCalls(service, (caller) => ({ ...calls, ...desktopCalls(desktop, caller) }))
  if (!wasStartedAtLogin()) windows.show()

  const removeTray = showTray(service, windows)
  showNotifications(service, windows, notices)
  for (const topic of ['runs', 'streams', 'tasks'] as const) supervisor.on(topic, () => windows.tell({ topic }))
  supervisor.start()
  service.clusterWatcher.start()
  service.triggers.scheduler.start()
  service.phone.on('fault', () => windows.tell({ topic: 'settings' })).start()

  // With no listener Electron would quit here, and the engine has to stay.
  app.on('window-all-closed', () => undefined)
  // Agents, skills and modules are not watched, so look again when the person comes back from another editor.
  app.on('browser-window-focus', () => windows.tell({ topic: 'workflows' }))
  app.on('activate', () => windows.show())
  app.on('will-quit', (event) => {
    const renewing = renewalsUnderWay()
    if (renewing) {
      event.preventDefault()
      void renewing.then(() => app.quit())
      return
    }
    stopWatchingWorkflows()
    stopWatchingSettings()
    removeTray()
    void service.close()
  })

  const show = (asked: string | undefined): Promise<void> => showOpened(desktop, asked)
  if (place !== folder) void show(place)
  return show
}
