import { spawn } from 'node:child_process'
import type { Command } from 'commander'
import { signInSettingsOf } from '#shared/connections/connection.ts'
import { type SignInKind, signInSubject } from '#shared/connections/sign-in.ts'
import { Refusal } from '#shared/errors.ts'
import { own } from '#shared/value.ts'
import { counted } from '#shared/wording.ts'
import { readMcpConfig } from '../connectors/mcp/config.ts'
import { signOut } from '../connectors/sign-in/kept.ts'
import { listActions, refreshDescription } from '../service/connections/actions.ts'
import type { SignInTarget } from '../service/connections/sign-ins.ts'
import { connectionNames, findConnection } from '../workspace/connection-files.ts'
import { readSettings } from '../workspace/settings.ts'
import { hasDisplay } from './open-app.ts'
import { printJson, say } from './output.ts'
import type { Session } from './session.ts'

type Options = {
  device?: boolean
  browser: boolean
  signOut?: boolean
  allow?: boolean
  refresh?: boolean
  server?: boolean
  mail?: boolean
}

/** No shell reads the address. If this fails, the person still has it on the terminal. */
function openBrowser(url: string): void {
  const openers: Record<string, string[]> = { darwin: ['open'], win32: ['rundll32', 'url.dll,FileProtocolHandler'] }
  const [command = 'xdg-open', ...args] = openers[process.platform] ?? []
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env
  spawn(command, [...args, url], { env, stdio: 'ignore', detached: true })
    .on('error', () => undefined)
    .unref()
}

async function signIn(
  { service: { signIns, runs } }: Session,
  target: SignInTarget,
  options: Options,
): Promise<string[]> {
  const { url, code } = await signIns.start(target, options.device ?? (!hasDisplay() && 'if_offered'))
  say(code ? `On any device, open ${url} and type in the code ${code}` : `Sign in at this address:\n${url}`)
  if (!code && !hasDisplay()) {
    const { port } = new URL(new URL(url).searchParams.get('redirect_uri') ?? url)
    say(`From another machine, forward the way back first: ssh -L ${port}:127.0.0.1:${port} <this machine>`)
  } else if (!code && options.browser) openBrowser(url)
  const waiting = await signIns.finish(target)
  say(`Signed in to ${signInSubject(target)}.`)
  if (waiting.length > 0) say(`Going on with ${counted(waiting.length, 'run')} that waited for it.`)
  while (waiting.filter((run) => runs.goOn(run) === 'running').length > 0) await runs.nextLook()
  for (const run of waiting) say(`Run ${run}: ${runs.row(run).status}`)
  return waiting
}

function kindOf(workspace: string, name: string, { server, mail }: Options): SignInKind {
  if (server || mail) return server ? 'server' : 'mailbox'
  if (connectionNames(workspace).includes(name)) return 'connection'
  if (own(readMcpConfig(workspace).servers, name)) return 'server'
  return own(readSettings().email, name) ? 'mailbox' : 'connection'
}

export function addConnectCommand(program: Command, session: Session): void {
  program
    .command('connect')
    .description(
      'sign in to a connection, a remote MCP server or a mail account, or test a connection that takes no sign-in',
    )
    .argument('<name>')
    .option('--device', 'by a code that you type in on another device')
    .option('--no-browser', 'only print the address to sign in at')
    .option('--sign-out', 'forget its tokens')
    .option('--allow', 'let its secrets go where its file now says')
    .option('--refresh', 'fetch its OpenAPI description again, and do nothing else')
    .option('--server', 'the MCP server, where a connection has that name too')
    .option('--mail', 'the mail account, where something else has that name too')
    .action(async (name: string, options: Options) => {
      const { workspace, service } = session
      const target: SignInTarget = { workspace, kind: kindOf(workspace, name, options), name }
      let result: object = {}
      if (options.signOut) {
        if (!(await signOut(target))) throw new Refusal(`Nobody is signed in to ${signInSubject(target)}.`)
        say(`Signed out of ${signInSubject(target)}.`)
      } else {
        const connection = target.kind === 'connection' ? findConnection(workspace, name) : undefined
        if (connection && options.allow)
          service.connections.approve(workspace, name, service.connections.unapproved(workspace, name))
        if (options.refresh) {
          await refreshDescription(service.connections, workspace, name)
          const [{ operations = [], fault = undefined } = {}] = await listActions(workspace, name)
          if (fault) throw new Refusal(fault)
          say(`It has ${counted(operations.length, 'action')}.`)
          result = { actions: operations }
        } else if (!connection || signInSettingsOf(connection))
          result = { runs: await signIn(session, target, options) }
        else {
          const { message } = await service.connections.test(workspace, name)
          say(message)
          result = { message }
        }
      }
      if (session.wantsJson) printJson({ name, kind: target.kind, ...result })
    })
}
