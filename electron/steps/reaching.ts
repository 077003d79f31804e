import type { StepContext } from '#shared/run/context.ts'
import type { SecretMention } from '#shared/secrets.ts'
import type { Json } from '#shared/value.ts'
import type { Site } from '../connectors/http/auth.ts'
import { admit, askingOnce, parseAddress, type WebCall } from '../connectors/http/guard.ts'
import { withMaskedErrors } from '../connectors/masking.ts'
import { type Revealed, reveal } from '../connectors/revealing.ts'

// What the steps that go out on the web do first.

export interface Reach<T> {
  /** With its secrets in it, so never to be recorded. */
  revealed: T
  call: WebCall & { willResume(): boolean }
  /** Asks permission for the user's own secrets to go to something other than a host. */
  permitSecrets(recipient: string, shortName: string): Promise<void>
}

export async function prepareCall<T extends Json>(
  context: StepContext,
  value: T,
  mentions: readonly SecretMention[] = context.secrets,
): Promise<Reach<T>> {
  const { workspace } = context
  return callWith(context, await reveal(value, mentions, { workspace, settings: context.settings() }))
}

export function callWith<T>(context: StepContext, { value: revealed, mask, usersOwn }: Revealed<T>): Reach<T> {
  const settings = context.settings()
  async function permitSecrets(recipient: string, shortName?: string): Promise<void> {
    for (const key of usersOwn) await context.permitSecret(key, recipient, shortName)
  }
  async function permit(host: string): Promise<void> {
    await context.permit({ kind: 'web', target: host })
    await permitSecrets(host)
  }
  const call = {
    guard: askingOnce({ web: settings.web, permit }),
    mask,
    signal: context.signal,
    willResume: () => context.willResume,
  }
  return { revealed, call, permitSecrets }
}

/** Asks about a site's hosts before anything is sent, so that no question comes in the middle of a call. */
export function admitSite({ url, auth }: Site, call: WebCall): Promise<void> {
  return withMaskedErrors(call, async () => {
    for (const address of auth?.type === 'oauth2' ? [url, auth.token_url] : [url])
      await admit(parseAddress(address), call.guard)
  })
}
