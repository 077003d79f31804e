import type { McpServers, McpTool } from '#shared/api.ts'
import type { SignInState } from '#shared/connections/sign-in.ts'
import { formatDuration } from '#shared/duration.ts'
import { messageOf, Refusal, toFailure } from '#shared/errors.ts'
import { imapServerOf, smtpServerOf } from '#shared/mail/account.ts'
import { INBOX } from '#shared/mail/message.ts'
import { findRule, formatEffect } from '#shared/permissions/effects.ts'
import type { UserSettings } from '#shared/settings.ts'
import type { Guard } from '../../connectors/http/guard.ts'
import { mailAccount, mailSignIn } from '../../connectors/mail/account.ts'
import { Mask } from '../../connectors/masking.ts'
import { describeServer, findMcpServer, problemText, readMcpConfig } from '../../connectors/mcp/config.ts'
import { serverSignIn } from '../../connectors/mcp/sign-in.ts'
import { revealServer, variablesIn } from '../../connectors/mcp/variables.ts'
import { spelledOutIn } from '../../connectors/revealing.ts'
import { signInState } from '../../connectors/sign-in/access.ts'
import { readSettings } from '../../workspace/settings.ts'

// Trying a server or an account at a person's own request, outside any run.

/** A server's first start may have to download it. */
const PATIENCE_MS = 120_000
const CARD_PATIENCE_MS = 20_000

export async function patiently<T>(work: (signal: AbortSignal) => Promise<T>, ms = PATIENCE_MS): Promise<T> {
  const signal = AbortSignal.timeout(ms)
  return work(signal).catch((error) => {
    throw signal.aborted ? new Error(`It did not answer within ${formatDuration(ms)}.`) : error
  })
}

function refuseIfDenied({ permissions }: UserSettings, kind: 'mcp' | 'web', target: string): void {
  const rule = findRule(permissions.deny, { kind, target }, true)
  if (rule)
    throw new Refusal(`The rule ${rule} in Settings denies it.`, {
      code: 'permission_refused',
      details: { effect: formatEffect({ kind, target }) },
    })
}

/** The person has asked for the call, so only what the settings refuse outright stands in its way. */
export function guardOf(settings: UserSettings): Guard {
  return { web: settings.web, permit: async (host) => refuseIfDenied(settings, 'web', host) }
}

/** The secrets are named too, since agreeing to the command is agreeing to hand them over. */
function commandOf(server: Parameters<typeof describeServer>[0]): string {
  const secrets = 'url' in server ? spelledOutIn(server.headers).map(({ key }) => ` with {secrets:${key}}`) : []
  const variables = variablesIn(server).flatMap(({ path, key }) => (path[0] === 'headers' ? ` with ${key}` : []))
  return describeServer(server) + [...secrets, ...variables].join('')
}

export async function listServers(workspace: string): Promise<McpServers> {
  const { servers, problems } = readMcpConfig(workspace)
  return {
    servers: await Promise.all(
      Object.entries(servers).map(async ([name, server]) => {
        const signIn = serverSignIn(workspace, name, server)
        return { name, server, command: commandOf(server), signIn: signIn && (await signInState(signIn)) }
      }),
    ),
    problems: problems.map(problemText),
  }
}

export async function listTools(workspace: string, name: string, agreed: string): Promise<McpTool[]> {
  const settings = readSettings()
  const written = findMcpServer(workspace, name)
  if (commandOf(written) !== agreed)
    throw new Refusal(`The server "${name}" has changed in .mcp.json. Look at its command again.`)
  refuseIfDenied(settings, 'mcp', `${name}:`)
  const { value: server, mask } = await revealServer(written, { workspace, settings })
  const guard = guardOf(settings)
  const { listMcpTools } = await import('../../connectors/mcp/pool.ts')
  return patiently((signal) =>
    listMcpTools({ workspace, name, server, signIn: serverSignIn(workspace, name, written) }, { guard, mask, signal }),
  )
}

export async function testMail(name: string): Promise<void> {
  const { value: account, mask } = await mailAccount(readSettings(), name)
  const { testMailAccount } = await import('../../connectors/mail/smtp.ts')
  const { openFolder, withImap } = await import('../../connectors/mail/imap.ts')
  await patiently(async (signal) => {
    if (imapServerOf(account)) await withImap(account, { mask, signal }, (client) => openFolder(client, INBOX))
    if (smtpServerOf(account) || !imapServerOf(account)) await testMailAccount(account, { mask, signal })
  })
}

export async function mailSignInState(name: string): Promise<SignInState | null> {
  const signIn = mailSignIn((await mailAccount(readSettings(), name)).value)
  return signIn ? signInState(signIn) : null
}

export async function fetchAgentCard(url: string): Promise<string> {
  const call = { guard: guardOf(readSettings()), mask: new Mask() }
  const { cardText } = await import('../../connectors/a2a/card.ts')
  return patiently((signal) => cardText({ url }, { ...call, signal }), CARD_PATIENCE_MS).catch((error) => {
    throw new Refusal(messageOf(error), toFailure(error))
  })
}
