import { Command, CommanderError } from 'commander'
import { Refusal } from '#shared/errors.ts'
import { suggestion } from '#shared/wording.ts'
import manifest from '../../package.json' with { type: 'json' }
import { logError } from '../service/app/log.ts'
import { faultText } from '../service/service.ts'
import { openable } from '../service/workflows/opened-files.ts'
import { addComposeCommand } from './compose-command.ts'
import { addConnectCommand } from './connect-command.ts'
import { addDebugCommands } from './debug-commands.ts'
import { addImportCommand } from './import-command.ts'
import { addListingCommands } from './listing-commands.ts'
import { addMovedCommand } from './moved-command.ts'
import { openApp } from './open-app.ts'
import { EXIT, printJson, say } from './output.ts'
import { addRunCommands } from './run-commands.ts'
import { addRunnerCommand } from './runner-command.ts'
import { addSecretCommands } from './secret-commands.ts'
import { addServeCommand } from './serve-command.ts'
import { addServerCommands } from './server-commands.ts'
import { Session } from './session.ts'
import { addStateCommand } from './state-command.ts'
import { addTriggerCommands } from './trigger-commands.ts'
import { addUndoCommand } from './undo-command.ts'

const EXIT_HELP = `
Exit codes: 0 done; 1 failed, stopped or rejected; 2 nothing was done; 3 waiting.`

/** Gives the exit code. */
export async function runCommand(args: string[]): Promise<number> {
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
      session.exitCode = await openApp(session, place)
    })
  addRunCommands(program, session)
  addDebugCommands(program, session)
  addUndoCommand(program, session)
  addListingCommands(program, session)
  addStateCommand(program, session)
  addComposeCommand(program, session)
  addImportCommand(program, session)
  addSecretCommands(program, session)
  addConnectCommand(program, session)
  addTriggerCommands(program, session)
  addMovedCommand(program, session)
  addServeCommand(program, session)
  addRunnerCommand(program, session)
  addServerCommands(program, session)
  // Last, or every command would inherit it.
  program.allowExcessArguments()

  try {
    await program.parseAsync(args, { from: 'user' })
    return session.exitCode
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return EXIT.done
    if (!(error instanceof Refusal || error instanceof CommanderError)) logError('A command', error)
    const isUnknownTopic = error instanceof CommanderError && error.code === 'commander.help'
    const message = (isUnknownTopic ? 'There is no such command.' : faultText(error)).replace(
      /^error: (.)/,
      (_, first: string) => first.toUpperCase(),
    )
    if (args.includes('--json')) printJson({ error: message })
    say(message)
    return EXIT.refused
  } finally {
    await session.close()
  }
}
