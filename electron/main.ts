import path from 'node:path'
import { app, dialog } from 'electron'
import { isObject } from '#shared/value.ts'
import { startDesktop } from './desktop/desktop.ts'
import { logUncaught } from './desktop/faults.ts'
import { hasLoginFlag } from './desktop/login.ts'
import { registerAppScheme, stayOffline } from './desktop/pages.ts'
import { logError } from './service/app/log.ts'
import { faultText } from './service/service.ts'
import { openable } from './service/workflows/opened-files.ts'
import { homeFolder } from './workspace/home.ts'
import { adoptShellPath } from './workspace/shell-path.ts'

// In a checkout the first folder among the arguments is the app itself.
const places = process.argv.slice(1).flatMap((word) => (word.startsWith('-') ? [] : (openable(word) ?? [])))
const place = places[app.isPackaged ? 0 : 1]

// The lock on a single instance goes by this folder, so there is one app for each run database.
app.setPath('userData', path.join(homeFolder(), 'window'))
registerAppScheme()
stayOffline()
logUncaught()
// Windows shows no notification from a program that has no such id.
if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? 'app.stepwell.desktop' : process.execPath)

if (app.requestSingleInstanceLock({ place })) {
  // With a terminal, the PATH is the shell's already.
  if (process.platform !== 'win32' && !process.env.TERM && (app.isPackaged || hasLoginFlag())) void adoptShellPath()
  const started = app
    .whenReady()
    .then(() => startDesktop(place))
    .catch((error) => {
      logError('Starting', error)
      dialog.showErrorBox('Stepwell cannot start', faultText(error))
      app.exit(1)
    })
  const show = (asked: unknown): unknown =>
    started.then((open) => open?.(typeof asked === 'string' ? asked : undefined))
  app.on('second-instance', (_event, _arguments, _folder, given) => show(isObject(given) && given.place))
  // macOS gives a file by this event alone, and may do so before the app is ready.
  app.on('open-file', (event, file) => {
    event.preventDefault()
    show(file)
  })
} else app.quit()
