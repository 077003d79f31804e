import type { SignInName, SignInPrompt } from '#shared/connections/sign-in.ts'
import { Refusal } from '#shared/errors.ts'
import { connectionSignIn } from '../../connectors/connections/sites.ts'
import type { Guard } from '../../connectors/http/guard.ts'
import { MAIL_GUARD, mailAccount, mailSignIn } from '../../connectors/mail/account.ts'
import { Mask } from '../../connectors/masking.ts'
import { findMcpServer } from '../../connectors/mcp/config.ts'
import { serverSignIn } from '../../connectors/mcp/sign-in.ts'
import type { ClientSource } from '../../connectors/sign-in/grants.ts'
import type { Client, SignIn } from '../../connectors/sign-in/kept.ts'
import { readSettings } from '../../workspace/settings.ts'
import { guardOf } from '../app/probes.ts'
import type { Tasks } from '../runs/tasks.ts'
import type { Connections } from './connections.ts'

/** Long enough to find a password and a second factor. */
const PATIENCE_MS = 15 * 60_000

export type SignInTarget = SignInName & { workspace: string }
type Prepared = { signIn: SignIn; source: ClientSource; mask: Mask; guard?: Guard }

const sourceOf = (client: Client): ClientSource => ({ redirect_uri: client.redirect_uri, find: async () => client })

/** Signing in at a person's request, outside any run. */
export class SignIns {
  readonly #connections: Connections
  readonly #tasks: Tasks
  readonly #underWay = new Map<string, { stop: AbortController; done: Promise<string[]> }>()

  constructor(connections: Connections, tasks: Tasks) {
    this.#connections = connections
    this.#tasks = tasks
  }

  async #prepare({ workspace, kind, name }: SignInTarget): Promise<Prepared> {
    if (kind === 'server') {
      const server = findMcpServer(workspace, name)
      const signIn = serverSignIn(workspace, name, server)
      if (!signIn || !('url' in server))
        throw new Refusal(
          `The MCP server "${name}" takes no sign-in: it is a program, or its entry has credentials or variables.`,
        )
      const { serverClient } = await import('../../connectors/mcp/discovery.ts')
      return { signIn, source: serverClient(workspace, name, server.url), mask: new Mask() }
    }
    if (kind === 'mailbox') {
      const { value: account, mask } = await mailAccount(readSettings(), name)
      const signIn = mailSignIn(account)
      if (!signIn) throw new Refusal(`The mail account "${name}" takes no sign-in, since it has no "oauth".`)
      return { signIn, source: sourceOf(signIn.client), mask, guard: MAIL_GUARD }
    }
    const { value: connection, mask } = await this.#connections.reveal(workspace, name)
    const signIn = connectionSignIn(workspace, name, connection)
    if (!signIn)
      throw new Refusal(
        `The connection "${name}" takes no sign-in. For one, its "auth" needs "type: oauth2" and "grant: code".`,
      )
    return { signIn, source: sourceOf(signIn.client), mask }
  }

  #key({ workspace, kind, name }: SignInTarget): string {
    return JSON.stringify([workspace, kind, name])
  }

  /** Says where the person has to go. It takes the place of one that is under way. `byDevice` may be a mere wish. */
  async start(target: SignInTarget, byDevice: boolean | 'if_offered' = false): Promise<SignInPrompt> {
    await this.cancel(target)
    const { signIn, source, mask, guard = guardOf(readSettings()) } = await this.#prepare(target)
    const { askToSignIn } = await import('../../connectors/sign-in/grants.ts')
    const stop = new AbortController()
    const prompted = Promise.withResolvers<SignInPrompt>()
    const done = askToSignIn(signIn, source, {
      guard,
      mask,
      signal: AbortSignal.any([stop.signal, AbortSignal.timeout(PATIENCE_MS)]),
      byDevice: byDevice === 'if_offered' ? signIn.client?.device_url !== undefined : byDevice,
      prompt: prompted.resolve,
    }).then(() => this.#tasks.signedIn(signIn))
    done.catch(prompted.reject)
    this.#underWay.set(this.#key(target), { stop, done })
    return prompted.promise
  }

  /** Waits for the person, and gives the runs that go on now. */
  finish(target: SignInTarget): Promise<string[]> {
    return this.#underWay.get(this.#key(target))?.done ?? Promise.reject(new Refusal('No sign-in is under way.'))
  }

  async cancel(target: SignInTarget): Promise<void> {
    const earlier = this.#underWay.get(this.#key(target))
    earlier?.stop.abort()
    await earlier?.done.catch(() => undefined)
  }

  close(): void {
    for (const { stop } of this.#underWay.values()) stop.abort()
  }
}
