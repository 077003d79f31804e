import os from 'node:os'
import path from 'node:path'

const HARMLESS =
  /^(HOME|USER|LOGNAME|LANG|LANGUAGE|LC_[A-Z]+|TZ|TMPDIR|TEMP|TMP|PATHEXT|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|USERPROFILE|APPDATA|LOCALAPPDATA|PROGRAMFILES|PROGRAMDATA|(HTTPS?|ALL|NO)_PROXY)$/i

/** An app started from the desktop, or a command started by cron, lacks the folders that a shell's profile adds. */
function searchPath(): string {
  const usual = ['/opt/homebrew/bin', '/usr/local/bin', path.join(os.homedir(), '.local/bin')]
  return [process.env.PATH, ...(process.platform === 'win32' ? [] : usual)].filter(Boolean).join(path.delimiter)
}

/** What a program needs to find its way, and none of the keys and secrets that this process may have been given. */
export function smallEnvironment(): NodeJS.ProcessEnv {
  const harmless = Object.entries(process.env).filter(([name]) => HARMLESS.test(name))
  return { ...Object.fromEntries(harmless), PATH: searchPath() }
}
