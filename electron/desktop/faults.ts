import { app } from 'electron'
import { logError } from '../service/app/log.ts'

/** Sends to the log whatever goes wrong in any of the app's processes with no one to catch it. */
export function logUncaught(): void {
  // Electron's own answer is a message box, which would hold every run up until someone closed it.
  for (const event of ['uncaughtException', 'unhandledRejection']) {
    process.on(event, (error) => console.error(logError('Uncaught', error)))
  }
  process.on('warning', (warning) => logError('Warning', warning))
  app.on('render-process-gone', (_event, _contents, { reason, exitCode }) => {
    if (reason !== 'clean-exit') logError('The window ended', `${reason}, code ${exitCode}`)
  })
  app.on('child-process-gone', (_event, { type, reason, exitCode }) => {
    if (reason !== 'clean-exit') logError(`The ${type} process ended`, `${reason}, code ${exitCode}`)
  })
  app.on('web-contents-created', (_event, contents) => {
    contents.on('console-message', ({ level, message, sourceId, lineNumber }) => {
      if (level === 'error') logError('In the window', `${message}\nat ${sourceId}:${lineNumber}`)
    })
  })
}
