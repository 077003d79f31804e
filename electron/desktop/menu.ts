import { dialog, Menu, type MenuItemConstructorOptions } from 'electron'
import type { MenuEntry } from '#shared/api.ts'
import { messageOf } from '#shared/errors.ts'
import { logFile } from '../service/app/log.ts'
import { homeFolder } from '../workspace/home.ts'
import { openOwnFile, openWithSystem } from './opening.ts'
import type { Windows } from './windows.ts'

const SEPARATOR: MenuItemConstructorOptions = { type: 'separator' }

/** These work with no window, and with one that will not load. */
function helpItem(label: string, open: () => Promise<void>): MenuItemConstructorOptions {
  return { label, click: () => open().catch((error) => dialog.showMessageBox({ message: messageOf(error) })) }
}

/** The window's own list of commands, with what the system expects around it. */
export class AppMenu {
  readonly #windows: Windows
  #entries: MenuEntry[] = []

  constructor(windows: Windows) {
    this.#windows = windows
    this.#build()
  }

  /** Electron never frees a menu, so it is built again only for commands that it lacks. */
  setEntries(entries: MenuEntry[]): void {
    this.#entries = entries
    for (const { id, isEnabled } of entries) {
      const item = Menu.getApplicationMenu()?.getMenuItemById(id)
      if (item) item.enabled = isEnabled
      else this.#build()
    }
  }

  #build(): void {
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
            ...(isMac ? [] : [{ role: 'quit', label: 'Quit (runs are kept for the next start)' } as const]),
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
    return this.#entries
      .filter(({ menu }) => menu === name)
      .map(({ id, label, keys, fieldAction, isEnabled }) => ({
        id,
        label,
        enabled: isEnabled,
        // The page handles the keys itself, since only it knows whether a field has the focus. macOS ignores
        // `registerAccelerator`, so a key that could be typed is not shown there.
        accelerator:
          process.platform === 'darwin' && !keys?.startsWith('Mod') ? undefined : keys?.replace('Mod', 'CmdOrCtrl'),
        registerAccelerator: false,
        click: () => this.#windows.command(id, fieldAction),
      }))
  }
}
