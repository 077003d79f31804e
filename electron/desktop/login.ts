import fs from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import { app } from 'electron'
import { APP_ROOT } from '../workspace/home.ts'
import { writeWhole } from '../workspace/writing.ts'

// Electron's login items serve only Windows. Linux has none, and on macOS they take no arguments and need a signed
// app. Both of those start what a file in the user's folder names.

/** Starts the app in the tray, with no window. */
const IN_TRAY_FLAG = '--in-tray'
const LABEL = 'app.stepwell.desktop'

function launchArguments(): string[] {
  // Chromium's sandbox does not start for root.
  return [...(app.isPackaged ? [] : [APP_ROOT]), ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), IN_TRAY_FLAG]
}

function loginFile(): string {
  return process.platform === 'darwin'
    ? path.join(homedir(), `Library/LaunchAgents/${LABEL}.plist`)
    : path.join(process.env.XDG_CONFIG_HOME || path.join(homedir(), '.config'), 'autostart/stepwell.desktop')
}

/** A desktop entry unescapes its line once, and then each argument again. */
function quoted(word: string): string {
  return `"${word.replace(/["`$\\]/g, '\\$&')}"`.replaceAll('\\', '\\\\').replaceAll('%', '%%')
}

function desktopEntry(command: string[]): string {
  return `[Desktop Entry]\nType=Application\nName=Stepwell\nExec=${command.map(quoted).join(' ')}\n`
}

/** Without `ProcessType`, launchd would slow the app down as it does work in the background. */
function launchAgent(command: string[]): string {
  const words = command.map((word) => `<string>${word.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</string>`)
  return `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key><string>${LABEL}</string>
  <key>ProgramArguments</key><array>${words.join('')}</array>
  <key>RunAtLoad</key><true/>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`
}

/** The Dock's own Open at Login makes such an item. */
function hasMacItem(): boolean {
  return process.platform === 'darwin' && app.getLoginItemSettings().openAtLogin
}

export function startsAtLogin(): boolean {
  if (process.platform === 'win32') return app.getLoginItemSettings({ args: launchArguments() }).openAtLogin
  if (!fs.existsSync(loginFile())) return hasMacItem()
  // A desktop's own settings switch an entry off with one of these lines.
  return !/^(Hidden=true|X-GNOME-Autostart-enabled=false)$/m.test(fs.readFileSync(loginFile(), 'utf8'))
}

export function setStartsAtLogin(openAtLogin: boolean): void {
  if (process.platform === 'win32') app.setLoginItemSettings({ openAtLogin, args: launchArguments() })
  else if (openAtLogin) {
    const command = [process.env.APPIMAGE ?? process.execPath, ...launchArguments()]
    writeWhole(loginFile(), process.platform === 'darwin' ? launchAgent(command) : desktopEntry(command))
  } else {
    fs.rmSync(loginFile(), { force: true })
    if (hasMacItem()) app.setLoginItemSettings({ openAtLogin })
  }
}

export function hasLoginFlag(): boolean {
  return process.argv.includes(IN_TRAY_FLAG)
}

export function wasStartedAtLogin(): boolean {
  return hasLoginFlag() || (process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin)
}
