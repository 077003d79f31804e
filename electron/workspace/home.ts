import { homedir } from 'node:os'
import path from 'node:path'

/** The project's folder, or the packaged app's. This file and its bundle both lie two folders below it. */
export const APP_ROOT = path.resolve(import.meta.dirname, '../..')

/** Stepwell's own folder. It is worked out without Electron, so that the app and the commands agree. */
export function homeFolder(): string {
  const { STEPWELL_HOME, APPDATA, XDG_CONFIG_HOME } = process.env
  if (STEPWELL_HOME) return path.resolve(STEPWELL_HOME)
  if (process.platform === 'darwin') return path.join(homedir(), 'Library/Application Support/Stepwell')
  if (process.platform === 'win32') return path.join(APPDATA || path.join(homedir(), 'AppData/Roaming'), 'Stepwell')
  return path.join(XDG_CONFIG_HOME || path.join(homedir(), '.config'), 'stepwell')
}

export function starterFolder(): string {
  return path.join(homeFolder(), 'Starter')
}
