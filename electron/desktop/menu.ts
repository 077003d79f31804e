import { dialog, Menu, type MenuItemConstructorOptions } from 'electron'
import type { MenuEntry } from '#shared/api.ts'
import { messageOf } from '#shared/errors.ts'
import { counted } from '#shared/wording.ts'
import { logFile } from '../service/log.ts'
import type { Service } from '../service/service.ts'
import { homeFolder } from '../workspace/home.ts'
import { openOwnFile, openWithSystem } from './opening.ts'
import type { Windows } from './windows.ts'

const SEPARATOR: MenuItemConstructorOptions = { type: 'separator' }

/** These work with no window, and with one that will not load. */
function helpItem(label: string, open: () => Promise<void>): MenuItemConstructorOptions {
  return { label, click: () => open().catch((error) => dialog.showMessageBox({ message: messageOf(error) })) }
}

export function quitLabel({ runs }: Service): string {
  const [running, waiting] = [runs.running().length, runs.countWaiting()]
  const underWay = [running > 0 && `${counted(running, 'run')} under way`, waiting > 0 && `${waiting} waiting`].filter(
    Boolean,
  )
  return underWay.length > 0 ? `Quit (${underWay.join(', ')}: kept for the next start)` : 'Quit'
}

/** The window's own list of commands, with what the system expects around it. */
export class AppMenu {
  readonly #service: Service
  readonly #windows: Windows
  #entries: MenuEntry[] = []
  #quit: string | undefined

  constructor(service: Service, windows: Windows) {
    this.#service = service
    this.#windows = windows
  }

  setEntries(entries: MenuEntry[]): void {
    this.#entries = entries
    this.#quit = undefined
    this.refresh()
  }

  /** Setting the menu closes it under the pointer, so it is set only when it differs. */
  refresh(): void {
    const quit = quitLabel(this.#service)
    if (quit === this.#quit) return
    this.#quit = quit
    const isMac = process.platform === 'darwin'
    const roles = (...names: MenuItemConstructorOptions['role'][]): MenuItemConstructorOptions[] => [
      SEPARATOR,
      ...names.map((role) => ({ role })),
    ]
    Menu.setApplicationMenu(
      Menu.buildFromTemplate([
        ...(isMac ? [{ role: 'appMenu' } as const] : []),
        {
          label: 'File',
          submenu: [
            ...this.#commands('File'),
            ...roles('close'),
            ...(isMac ? [] : [{ role: 'quit', label: quit } as const]),
          ],
        },
        { label: 'Edit', submenu: [...this.#commands('Edit'), ...roles('cut', 'copy', 'paste')] },
        { label: 'Canvas', submenu: this.#commands('Canvas') },
        {
          label: 'View',
          submenu: [...this.#commands('View'), ...roles('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen')],
        },
        { label: 'Run', submenu: this.#commands('Run') },
        ...(isMac ? [{ role: 'windowMenu' } as const] : []),
        {
          role: 'help',
          submenu: [
            helpItem('Open the log', () => openOwnFile(logFile())),
            helpItem('Show Stepwell’s folder', () => openWithSystem(homeFolder())),
            ...(isMac ? [] : roles('about')),
          ],
        },
      ]),
    )
  }

  #commands(name: MenuEntry['menu']): MenuItemConstructorOptions[] {
    const windows = this.#windows
    return this.#entries
      .filter(({ menu }) => menu === name)
      .map(({ id, label, keys, isEnabled }) => ({
        label,
        enabled: isEnabled,
        // The page handles the keys itself, since only it knows whether a field has the focus. macOS ignores
        // `registerAccelerator`, so a key that could be typed is not shown there.
        accelerator:
          process.platform === 'darwin' && !keys?.startsWith('Mod') ? undefined : keys?.replace('Mod', 'CmdOrCtrl'),
        registerAccelerator: false,
        click: () => (windows.main ? windows.tellMain({ topic: 'command', id }) : windows.show()),
      }))
  }
}
