import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { Refusal } from '#shared/errors.ts'

const NO_BROWSER =
  'Browsing needs Google Chrome, Microsoft Edge or Chromium, and none was found. Install one of them and run this again.'

const PROGRAMS = ['google-chrome', 'google-chrome-stable', 'microsoft-edge', 'chromium', 'chromium-browser']
const WINDOWS_PROGRAMS = ['chrome.exe', 'msedge.exe']

function within(folders: (string | undefined)[], files: string[]): string[] {
  // A relative folder on the PATH would let a workspace supply the browser.
  const whole = folders.filter((folder): folder is string => folder !== undefined && path.isAbsolute(folder))
  return files.flatMap((file) => whole.map((folder) => path.join(folder, file)))
}

/** An app started from the desktop may lack the shell's PATH. */
function usualPlaces(): string[] {
  if (process.platform === 'darwin') {
    const apps = ['Google Chrome', 'Microsoft Edge', 'Chromium'].map((app) => `${app}.app/Contents/MacOS/${app}`)
    return within(['/Applications', path.join(os.homedir(), 'Applications')], apps)
  }
  if (process.platform === 'win32') {
    const folders = ['LOCALAPPDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)'].map((name) => process.env[name])
    const apps = [
      'Google/Chrome/Application/chrome',
      'Microsoft/Edge/Application/msedge',
      'Chromium/Application/chrome',
    ]
    return within(
      folders,
      apps.map((app) => `${app}.exe`),
    )
  }
  return ['/opt/google/chrome/chrome', '/opt/microsoft/msedge/msedge', ...within(['/usr/bin', '/snap/bin'], PROGRAMS)]
}

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK)
    return fs.statSync(file).isFile()
  } catch {
    return false
  }
}

export function findBrowser(places = usualPlaces()): string {
  const programs = process.platform === 'win32' ? WINDOWS_PROGRAMS : PROGRAMS
  const found = [...within(process.env.PATH?.split(path.delimiter) ?? [], programs), ...places].find(isProgram)
  if (!found) throw new Refusal(NO_BROWSER)
  return found
}
