import path from 'node:path'
import { app, dialog } from 'electron'
import { startDesktop } from './desktop/desktop.ts'
import { logUncaught } from './desktop/faults.ts'
import { registerAppScheme, stayOffline } from './desktop/pages.ts'
import { logError } from './service/log.ts'
import { faultText } from './service/service.ts'
import { homeFolder } from './workspace/home.ts'
import { isFolder, workspaceAt } from './workspace/paths.ts'

// In a checkout the first folder among the arguments is the app itself.
const folders = process.argv.slice(1).filter((word) => !word.startsWith('-') && isFolder(word))
const folder = folders.slice(app.isPackaged ? 0 : 1).map(workspaceAt)[0]

// The lock on a single instance goes by this folder, so there is one app for each run database.
app.setPath('userData', path.join(homeFolder(), 'window'))
registerAppScheme()
stayOffline()
logUncaught()
// Windows shows no notification from a program that has no such id.
if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? 'app.stepwell.desktop' : process.execPath)

if (app.requestSingleInstanceLock({ folder })) {
  app
    .whenReady()
    .then(() => startDesktop(folder))
    .catch((error) => {
      logError('Starting', error)
      dialog.showErrorBox('Stepwell cannot start', faultText(error))
      app.exit(1)
    })
} else app.quit()
