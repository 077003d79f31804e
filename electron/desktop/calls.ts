import { type BrowserWindow, clipboard } from 'electron'
import type { DESKTOP_CALLS, Handlers, Workspaces } from '#shared/api.ts'
import { receiptMarkdown } from '#shared/run/receipt-text.ts'
import { logFile } from '../service/app/log.ts'
import { runsAsCsv } from '../service/runs/export.ts'
import { valuesAt } from '../service/runs/step-values.ts'
import type { Service } from '../service/service.ts'
import { homeFolder } from '../workspace/home.ts'
import { settingsFile } from '../workspace/settings.ts'
import { askForWorkspace, openFile, saveCsvAs, saveFileAs } from './files.ts'
import { setStartsAtLogin, startsAtLogin } from './login.ts'
import type { AppMenu } from './menu.ts'
import type { NoticeWindow } from './notice-window.ts'
import { openOwnFile, openWithSystem } from './opening.ts'
import type { Windows } from './windows.ts'

export interface Desktop {
  service: Service
  windows: Windows
  notices: NoticeWindow
  menu: AppMenu
  openWorkspace(folder: string): Workspaces
}

export function desktopCalls(
  { service, windows, notices, menu, openWorkspace }: Desktop,
  caller: BrowserWindow | null,
): Handlers<keyof typeof DESKTOP_CALLS> {
  const { appState, runs, workspaces } = service
  return {
    async 'desktop.openWorkspace'({ workspace }) {
      const folder = workspace || (await askForWorkspace(service, caller))
      return folder ? openWorkspace(folder) : workspaces.list()
    },
    'desktop.showWorkspace': ({ workspace }) => openWithSystem(workspace),
    'desktop.showSettingsFile': () => openOwnFile(settingsFile()),
    'desktop.showHome': () => openWithSystem(homeFolder()),
    'desktop.showLog': () => openOwnFile(logFile()),
    async 'desktop.copyReceipt'({ run, format }) {
      const receipt = await runs.changes.receipt(run)
      return clipboard.writeText(format === 'json' ? JSON.stringify(receipt, null, 2) : receiptMarkdown(receipt))
    },
    'desktop.exportRuns': ({ workspace, filter }) =>
      saveCsvAs(service, 'runs.csv', runsAsCsv(service, workspace, filter), caller),
    'desktop.copyValue': ({ run, path, side }) =>
      clipboard.writeText(valuesAt(runs.read(run).run, path)[side]?.text ?? ''),
    'desktop.openFile': async ({ file, run }) => openFile(await runs.files.open(file, run)),
    'desktop.saveFileAs': async ({ file, run }) => saveFileAs(service, await runs.files.open(file, run), caller),
    'desktop.useClipboard': ({ action }) => caller?.webContents[action](),
    'desktop.setMenu': ({ entries }) => menu.setEntries(entries),
    'desktop.takeDestination': () => windows.takeDestination(),
    'desktop.startsAtLogin'({ set }) {
      if (set !== undefined) setStartsAtLogin(set)
      return startsAtLogin()
    },
    'desktop.recall': ({ name }) => appState.get(name) ?? null,
    'desktop.remember': ({ name, text }) => appState.set(name, text),
    'desktop.closeWindow': () => caller?.close(),
    'desktop.notices': () => notices.shown,
    'desktop.openNotice': ({ key }) => notices.open(key),
    'desktop.closeNotice': ({ key }) => notices.close(key),
  }
}
