import { codeOf } from '#shared/errors.ts'
import { logError } from '../service/app/log.ts'
import { endWithLauncher } from './launcher.ts'
import { runCommand } from './program.ts'

/** Runs a command as a process of its own. */
export async function main(): Promise<void> {
  endWithLauncher()
  process.on('uncaughtExceptionMonitor', (error) => logError('Uncaught in a command', error))
  // A reader such as `head` may leave early, which is no reason to break a run off.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error) => {
      if (codeOf(error) !== 'EPIPE') throw error
    })
  }
  process.exitCode = await runCommand(process.argv.slice(2))
}
