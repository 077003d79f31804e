import { type BrowserWindow, screen } from 'electron'
import type { ShownNotice } from '#shared/api.ts'
import { PAGE } from './pages.ts'
import { openWindow, send } from './windows.ts'

const MOST_SHOWN = 3
const WIDTH = 380
const NOTICE_HEIGHT = 104
const MARGIN = 12

export interface Notice extends ShownNotice {
  open(): void
}

/** The corner in which the system's own notifications come. */
function placeFor(count: number): Electron.Rectangle {
  const { x, y, width, height } = screen.getPrimaryDisplay().workArea
  const size = { width: WIDTH, height: count * NOTICE_HEIGHT }
  const top = process.platform === 'win32' ? y + height - size.height - MARGIN : y + MARGIN
  return { ...size, x: x + width - WIDTH - MARGIN, y: top }
}

/** Stands in for the system's notifications where it shows none. It is open only while it has something to tell. */
export class NoticeWindow {
  #notices: Notice[] = []
  #window: BrowserWindow | undefined

  /** The latest comes first. */
  get shown(): ShownNotice[] {
    return this.#notices.map(({ key, title, body }) => ({ key, title, body }))
  }

  show(notice: Notice): void {
    this.#set([notice, ...this.#without(notice.key)].slice(0, MOST_SHOWN))
  }

  close(key: string): void {
    const others = this.#without(key)
    if (others.length < this.#notices.length) this.#set(others)
  }

  open(key: string): void {
    this.#notices.find((notice) => notice.key === key)?.open()
    this.close(key)
  }

  #without(key: string): Notice[] {
    return this.#notices.filter((notice) => notice.key !== key)
  }

  #set(notices: Notice[]): void {
    this.#notices = notices
    if (notices.length === 0) {
      this.#window?.destroy()
      this.#window = undefined
      return
    }
    this.#window ??= this.#openWindow()
    this.#window.setBounds(placeFor(notices.length))
    send(this.#window, { topic: 'notices' })
  }

  #openWindow(): BrowserWindow {
    // It must never take the keys from what the person is typing in.
    const window = openWindow(`${PAGE}?notices`, {
      ...placeFor(1),
      ...(process.platform === 'darwin' && { type: 'panel' }),
      show: false,
      frame: false,
      focusable: false,
      resizable: false,
      alwaysOnTop: true,
      skipTaskbar: true,
      acceptFirstMouse: true,
    })
    window.removeMenu()
    window.webContents.once('did-finish-load', () => window.showInactive())
    window.on('closed', () => {
      if (this.#window !== window) return
      this.#window = undefined
      this.#notices = []
    })
    return window
  }
}
