import { Writable } from 'node:stream'
import { text } from 'node:stream/consumers'
import type { Command } from 'commander'
import { Refusal } from '#shared/errors.ts'
import { isSecretName, SECRET_NAME_HELP, secretVariable } from '#shared/secrets.ts'
import { listSecrets, removeSecret, type SecretName, setSecret } from '../workspace/secrets.ts'
import { hasKeyboard, readKeyboard } from './keyboard.ts'
import { print, printJson, say, table } from './output.ts'
import type { Session } from './session.ts'

const USER_HELP = 'your own, which every workspace can ask for, in place of this workspace’s'

/** Never from an argument, which the shell's history and other users' process lists would keep. */
async function readValue(name: string): Promise<string> {
  if (!hasKeyboard()) return (await text(process.stdin)).replace(/\r?\n$/, '')
  process.stderr.write(`The value of ${name}: `)
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() })
  const terminal = readKeyboard({ output: nowhere, terminal: true })
  try {
    return await terminal.question('')
  } finally {
    terminal.close()
    say('')
  }
}

export function addSecretCommands(program: Command, session: Session): void {
  const secret = program.command('secret').description('set, list and remove secrets in the system keychain')
  const named = (key: string, { user }: { user?: boolean }): SecretName =>
    user ? { key } : { key, workspace: session.recognisedWorkspace }
  function done({ key, workspace }: SecretName, what: string): void {
    if (session.wantsJson) printJson({ name: key, scope: workspace ? 'workspace' : 'user' })
    say(`${key} is ${what} for ${workspace ?? 'you'}.`)
  }

  secret
    .command('set')
    .description('set a secret to what is typed, or comes on standard input')
    .argument('<name>')
    .option('--user', USER_HELP)
    // Commander's own refusal would print the value.
    .allowExcessArguments()
    .action(async (key: string, options, { args }: Command) => {
      if (args.length > 1)
        throw new Refusal('Give only the name. Type the value when asked, or pipe it in, so that no history keeps it.')
      if (!isSecretName(key)) throw new Refusal(SECRET_NAME_HELP)
      const name = named(key, options)
      if (!(await setSecret(name, await readValue(key)))) {
        throw new Refusal(
          `No system keychain took the secret, and it is never written to a file. Set ${secretVariable(key)} instead.`,
        )
      }
      done(name, 'set')
    })

  secret
    .command('list')
    .description('list the names of the secrets that this workspace can use')
    .action(() => {
      const listed = listSecrets(session.recognisedWorkspace).map(({ name, scope }) => ({ name, scope }))
      if (session.wantsJson) printJson(listed)
      else if (listed.length === 0) say('No secret is set.')
      else print(table([['Name', 'From'], ...listed.map(({ name, scope }) => [name, scope])]))
    })

  secret
    .command('rm')
    .description('remove a secret')
    .argument('<name>')
    .option('--user', USER_HELP)
    .action(async (key: string, options) => {
      const name = named(key, options)
      if (!(await removeSecret(name)))
        throw new Refusal(`${name.workspace ? 'This workspace has' : 'You have'} no secret "${key}".`)
      done(name, 'removed')
    })
}
