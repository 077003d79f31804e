import { homedir } from 'node:os'
import path from 'node:path'

/** The project's folder, or the packaged app's. This file and its bundle both lie two folders below it. */
export const APP_ROOT = path.resolve(import.meta.dirname, '../..')

let known: { variable: string | undefined; folder: string } | undefined

/** Stepwell's own folder. It is worked out without Electron, so that the app and the commands agree. */
export function homeFolder(): string {
  const { STEPWELL_HOME } = process.env
  // Every permission asks for it, and reading the environment is slow.
  if (!known || known.variable !== STEPWELL_HOME)
    known = { variable: STEPWELL_HOME, folder: STEPWELL_HOME ? path.resolve(STEPWELL_HOME) : usualFolder() }
  return known.folder
}

function usualFolder(): string {
  const { APPDATA, XDG_CONFIG_HOME } = process.env
  if (process.platform === 'darwin') return path.join(homedir(), 'Library/Application Support/Stepwell')
  if (process.platform === 'win32') return path.join(APPDATA || path.join(homedir(), 'AppData/Roaming'), 'Stepwell')
  return path.join(XDG_CONFIG_HOME || path.join(homedir(), '.config'), 'stepwell')
}

export function starterFolder(): string {
  return path.join(homeFolder(), 'Starter')
}
