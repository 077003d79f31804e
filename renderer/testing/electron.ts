import { EventEmitter } from 'node:events'
import { type LoadedPage, loadPage } from './dom.ts'

// Stands in for the module `electron`, so that electron/desktop runs as it is. A window is a page of jsdom.

const nothing = (): void => undefined

export const app = new EventEmitter()

let answerCall: (event: object, channel: string, input: unknown) => Promise<never>
export const ipcMain = {
  handle(_name: string, handler: typeof answerCall): void {
    answerCall = handler
  },
}

const windows = new Set<BrowserWindow>()

export class BrowserWindow extends EventEmitter {
  static getAllWindows = (): BrowserWindow[] => [...windows]
  static getFocusedWindow = (): BrowserWindow | null => [...windows].at(-1) ?? null
  static fromWebContents = (contents: unknown): BrowserWindow | undefined =>
    windows.values().find(({ webContents }) => webContents === contents)

  page: LoadedPage
  readonly webContents = Object.assign(new EventEmitter(), {
    isDestroyed: () => this.isDestroyed(),
    send: (_name, event) => this.page.tell(event),
  })
  isDestroyed = (): boolean => !windows.has(this)
  isFocused = (): boolean => true
  isMinimized = (): boolean => false
  show = nothing
  focus = nothing
  removeMenu = nothing

  async loadURL(url: string): Promise<void> {
    const event = { sender: this.webContents, senderFrame: { url } }
    this.page?.close()
    this.page = loadPage(url, (channel, input) => answerCall(event, channel, input))
    windows.add(this)
  }

  reload(): Promise<void> {
    return this.loadURL(this.page.window.location.href)
  }

  close(): void {
    windows.delete(this)
    this.page.close()
    this.emit('closed')
  }
}

export class Menu {
  static #ofApp: Menu
  static buildFromTemplate = (items: object[]): Menu => Object.assign(new Menu(), { items })
  static getApplicationMenu = (): Menu => Menu.#ofApp
  static setApplicationMenu(menu: Menu): void {
    Menu.#ofApp = menu
  }

  items = []
  getMenuItemById(id: string): object | undefined {
    return this.items.flatMap(({ submenu = [] }) => submenu).find((item) => item.id === id)
  }
}

export class Tray extends EventEmitter {
  setImage = nothing
  setToolTip = nothing
  destroy = nothing
  setContextMenu(): void {}
}

export class Notification extends EventEmitter {
  static isSupported = (): boolean => true
  show = nothing
  close = nothing
}

let copied = ''
export const clipboard = {
  readText: (): string => copied,
  writeText(text: string): void {
    copied = text
  },
}

/** A test that comes to one of these says what it does, with `vi.spyOn`. */
const unexpected = (): never => {
  throw new Error('The app turned to the desktop, and the test did not expect it.')
}
export const dialog = { showOpenDialog: unexpected, showSaveDialog: unexpected, showMessageBox: unexpected }
export const shell = { openPath: unexpected }

export const nativeTheme = {}
export const protocol = { handle: nothing }
export const session = {
  defaultSession: {
    setPermissionRequestHandler: nothing,
    setPermissionCheckHandler: nothing,
    setSpellCheckerLanguages: nothing,
    setSpellCheckerEnabled: nothing,
  },
}
