import { Menu, type MenuItemConstructorOptions } from 'electron'
import type { MenuEntry } from '#shared/api.ts'

const SEPARATOR: MenuItemConstructorOptions = { type: 'separator' }

/** The window's own list of commands, with what the system expects around it. */
export function setAppMenu(entries: MenuEntry[], run: (id: string) => void): void {
  const commands = (name: MenuEntry['menu']): MenuItemConstructorOptions[] =>
    entries
      .filter(({ menu }) => menu === name)
      // The page handles the keys itself, since only it knows whether a field has the focus.
      .map(({ id, label, keys }) => ({
        label,
        accelerator: keys?.replace('Mod', 'CmdOrCtrl'),
        registerAccelerator: false,
        click: () => run(id),
      }))
  const isMac = process.platform === 'darwin'

  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? [{ role: 'appMenu' } as const] : []),
      {
        label: 'File',
        submenu: [...commands('File'), SEPARATOR, { role: 'close' }, ...(isMac ? [] : [{ role: 'quit' } as const])],
      },
      {
        label: 'Edit',
        submenu: [
          ...commands('Edit'),
          SEPARATOR,
          { role: 'cut' },
          { role: 'copy' },
          { role: 'paste' },
          { role: 'selectAll' },
        ],
      },
      {
        label: 'View',
        submenu: [
          ...commands('View'),
          SEPARATOR,
          { role: 'resetZoom' },
          { role: 'zoomIn' },
          { role: 'zoomOut' },
          { role: 'togglefullscreen' },
        ],
      },
      { label: 'Run', submenu: commands('Run') },
    ]),
  )
}
