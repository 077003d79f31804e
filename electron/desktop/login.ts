import fs from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import { app } from 'electron'
import { APP_ROOT } from '../workspace/home.ts'
import { writeWhole } from '../workspace/writing.ts'

/** Starts the app in the tray, with no window. */
const IN_TRAY_FLAG = '--in-tray'

function launchArguments(): string[] {
  return [...(app.isPackaged ? [] : [APP_ROOT]), IN_TRAY_FLAG]
}

// Electron has no login items on Linux, whose desktops read this file.
function autostartFile(): string {
  return path.join(process.env.XDG_CONFIG_HOME || path.join(homedir(), '.config'), 'autostart/stepwell.desktop')
}

/** A desktop entry unescapes its line once, and then each argument again. */
function quoted(word: string): string {
  return `"${word.replace(/["`$\\]/g, '\\$&')}"`.replaceAll('\\', '\\\\').replaceAll('%', '%%')
}

export function startsAtLogin(): boolean {
  return process.platform === 'linux'
    ? fs.existsSync(autostartFile())
    : app.getLoginItemSettings({ args: launchArguments() }).openAtLogin
}

export async function setStartsAtLogin(openAtLogin: boolean): Promise<void> {
  if (process.platform !== 'linux') app.setLoginItemSettings({ openAtLogin, args: launchArguments() })
  else if (!openAtLogin) await fs.promises.rm(autostartFile(), { force: true })
  else {
    const command = [process.env.APPIMAGE ?? process.execPath, ...launchArguments()].map(quoted).join(' ')
    writeWhole(autostartFile(), `[Desktop Entry]\nType=Application\nName=Stepwell\nExec=${command}\n`)
  }
}

export function wasStartedAtLogin(): boolean {
  return (
    process.argv.includes(IN_TRAY_FLAG) ||
    (process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin)
  )
}
