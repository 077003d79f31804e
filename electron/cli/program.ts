import { Command, CommanderError } from 'commander'
import { codeOf, Refusal } from '#shared/errors.ts'
import { suggestion } from '#shared/wording.ts'
import manifest from '../../package.json' with { type: 'json' }
import { logError } from '../service/app/log.ts'
import { faultText } from '../service/service.ts'
import { openable } from '../service/workflows/opened-files.ts'
import { addComposeCommand } from './compose-command.ts'
import { addDebugCommands } from './debug-commands.ts'
import { addImportCommand } from './import-command.ts'
import { endWithLauncher } from './launcher.ts'
import { addListingCommands } from './listing-commands.ts'
import { addMovedCommand } from './moved-command.ts'
import { openApp } from './open-app.ts'
import { EXIT, printJson, say } from './output.ts'
import { addRunCommands } from './run-commands.ts'
import { addSecretCommands } from './secret-commands.ts'
import { addServeCommand } from './serve-command.ts'
import { addServerCommands } from './server-commands.ts'
import { Session } from './session.ts'
import { addWorkerCommands } from './worker-commands.ts'

const EXIT_HELP = `
Exit codes: 0 done; 1 failed, stopped or rejected; 2 nothing was done; 3 waiting.`

export async function main(args: string[]): Promise<void> {
  endWithLauncher()
  const program = new Command('stepwell')
  const session = new Session(program)
  program
    .description(`${manifest.description}\nWith no command, it opens the app.`)
    .version(manifest.version)
    .option('-C <folder>', 'the workspace (default: the current folder)')
    .option('--json', 'print one JSON value')
    .argument('[folder]', 'a workspace, or a workflow’s file, to open in the app')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => undefined })
    .addHelpText('after', EXIT_HELP)
    .helpCommand(true)
    .exitOverride()
    .action(async (folder: string | undefined = program.opts().C) => {
      const place = folder && openable(folder)
      if (folder !== undefined && (!place || program.args.length > 1)) {
        throw new Refusal(
          `There is no command or folder "${folder}".${suggestion(
            folder,
            program.commands.map((command) => command.name()),
          )}`,
        )
      }
      process.exitCode = await openApp(session, place)
    })
  addRunCommands(program, session)
  addDebugCommands(program, session)
  addListingCommands(program, session)
  addComposeCommand(program, session)
  addImportCommand(program, session)
  addSecretCommands(program, session)
  addWorkerCommands(program, session)
  addMovedCommand(program, session)
  addServeCommand(program, session)
  addServerCommands(program, session)
  // Last, or every command would inherit it.
  program.allowExcessArguments()

  process.on('uncaughtExceptionMonitor', (error) => logError('Uncaught in a command', error))
  // A reader such as `head` may leave early, which is no reason to break a run off.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error) => {
      if (codeOf(error) !== 'EPIPE') throw error
    })
  }

  try {
    await program.parseAsync(args, { from: 'user' })
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return
    if (!(error instanceof Refusal || error instanceof CommanderError)) logError('A command', error)
    const isUnknownTopic = error instanceof CommanderError && error.code === 'commander.help'
    const message = (isUnknownTopic ? 'There is no such command.' : faultText(error)).replace(
      /^error: (.)/,
      (_, first: string) => first.toUpperCase(),
    )
    if (args.includes('--json')) printJson({ error: message })
    say(message)
    process.exitCode = EXIT.refused
  } finally {
    await session.close()
  }
}
