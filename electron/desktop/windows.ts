import path from 'node:path'
import { BrowserWindow, type BrowserWindowConstructorOptions, nativeTheme, screen } from 'electron'
import type { ChangeEvent, Destination, FieldAction } from '#shared/api.ts'
import type { Service } from '../service/service.ts'
import { APP_ROOT } from '../workspace/home.ts'
import { PAGE } from './pages.ts'

const CRASH_MEMORY_MS = 60_000

export function assetFile(name: string): string {
  return path.join(APP_ROOT, 'assets', name)
}

export function openWindow(address: string, options: BrowserWindowConstructorOptions): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Stepwell',
    icon: assetFile('icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#18181c' : '#fbfbfc',
    useContentSize: true,
    autoHideMenuBar: true,
    webPreferences: {
      preload: path.join(APP_ROOT, 'out/preload/preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
    ...options,
  })
  // Runs and unsaved text are kept outside the page, so a page that crashed can simply be loaded again.
  const load = (page: string): unknown => window.loadURL(page).catch(() => undefined)
  let crashes: number[] = []
  function recover(): void {
    if (!hasPage(window)) return
    crashes = [...crashes.filter((at) => at > Date.now() - CRASH_MEMORY_MS), Date.now()]
    // A second crash may be the open workflow's doing, so that is left closed. After a third there is nothing to try.
    if (crashes.length > 2) window.close()
    else load(crashes.length > 1 && address === PAGE ? `${PAGE}?fresh` : address)
  }
  // Loading a page from inside this event crashes the main process too.
  window.webContents.on('render-process-gone', (_event, { reason }) => reason === 'clean-exit' || setTimeout(recover))
  load(address)
  return window
}

/** A closing window's page goes a moment before the window does. */
function hasPage(window: BrowserWindow): boolean {
  return !window.isDestroyed() && !window.webContents.isDestroyed()
}

export function send(window: BrowserWindow, event: ChangeEvent): void {
  if (hasPage(window)) window.webContents.send('change', event)
}

function bringForward(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore()
  window.show()
  window.focus()
}

/** The main window, and the small ones that each show a task. A closed window is destroyed, and holds no memory. */
export class Windows {
  readonly #appState: Service['appState']
  readonly #forTasks = new Map<string, BrowserWindow>()
  #main: BrowserWindow | undefined
  #destination: Destination | undefined

  constructor({ appState }: Service) {
    this.#appState = appState
  }

  get main(): BrowserWindow | undefined {
    return this.#main
  }

  /** On Linux a minimized window keeps the focus until another takes it. */
  get isInFront(): boolean {
    return this.#main?.isFocused() === true && !this.#main.isMinimized()
  }

  get tasksShown(): number {
    return this.#forTasks.size
  }

  show(destination?: Destination): void {
    this.#destination = destination ?? this.#destination
    if (!this.#main) this.#main = this.#openMain()
    else {
      bringForward(this.#main)
      this.tellMain({ topic: 'destination' })
    }
  }

  /** The page asks for this, since it may not have loaded when the destination was set. */
  takeDestination(): Destination | null {
    const destination = this.#destination ?? null
    this.#destination = undefined
    return destination
  }

  showTask(id: string): void {
    const open = this.#forTasks.get(id)
    if (open) bringForward(open)
    else {
      const window = openWindow(`${PAGE}?task=${encodeURIComponent(id)}`, {
        width: 480,
        height: 560,
        minWidth: 360,
        minHeight: 280,
      })
      window.removeMenu()
      window.on('closed', () => this.#forTasks.delete(id))
      this.#forTasks.set(id, window)
    }
  }

  /** The menu's commands are the main window's, and must not act there unseen. A task's window has only fields. */
  command(id: string, fieldAction: FieldAction | undefined): void {
    const focused = BrowserWindow.getFocusedWindow() ?? this.#main
    if (focused && focused !== this.#main && fieldAction) focused.webContents[fieldAction]()
    else if (focused && focused === this.#main && !focused.isMinimized()) send(focused, { topic: 'command', id })
    else this.show()
  }

  tell(event: ChangeEvent): void {
    for (const window of BrowserWindow.getAllWindows()) send(window, event)
  }

  tellMain(event: ChangeEvent): void {
    if (this.#main) send(this.#main, event)
  }

  #openMain(): BrowserWindow {
    const { isMaximized = false, ...bounds } = this.#appState.get('windowPlace') ?? {}
    const window = openWindow(PAGE, { width: 1280, height: 800, minWidth: 880, minHeight: 560 })
    if ('x' in bounds && isOnAScreen(bounds)) window.setBounds(bounds)
    if (isMaximized) window.maximize()
    const remember = (): void =>
      this.#appState.set('windowPlace', { ...window.getNormalBounds(), isMaximized: window.isMaximized() })
    // A kill, or Windows shutting down, closes no window.
    window.on('move', remember).on('resize', remember).on('close', remember)
    window.on('closed', () => {
      this.#main = undefined
    })
    return window
  }
}

/** The screen that it was on may have been unplugged. */
function isOnAScreen(bounds: Electron.Rectangle): boolean {
  const { x, y, width, height } = screen.getDisplayMatching(bounds).workArea
  return bounds.x < x + width && bounds.x + bounds.width > x && bounds.y < y + height && bounds.y + bounds.height > y
}
