import { textsIn } from '#shared/expr/template.ts'
import type { SignedIn } from '../http/auth.ts'
import { accessToken, signedOut } from '../sign-in/access.ts'
import { readKept, type SignIn } from '../sign-in/kept.ts'
import type { McpServer } from './config.ts'

/** A remote server is signed in to, unless its entry, as it is written, has credentials of its own. */
export function serverSignIn(workspace: string, name: string, server: McpServer): SignIn | undefined {
  if (!('url' in server) || Object.keys(server.headers).some((header) => /^authorization$/i.test(header.trim())))
    return undefined
  const url = URL.parse(server.url)
  if (!url || url.username || textsIn(server).some(([, text]) => /\$\{|\{secrets:/.test(text))) return undefined
  return { kind: 'server', name, workspace, recipient: url.origin + url.pathname }
}

/** Many servers need no sign-in, so one is asked for only once the server has asked. */
export function serverAuth(signIn: SignIn): SignedIn {
  return {
    type: 'signed_in',
    async token(call, refusal) {
      const kept = await readKept(signIn).catch(() => undefined)
      if (kept?.recipient === signIn.recipient) return accessToken(signIn, call, refusal?.token)
      if (!refusal || !/\bbearer\b/i.test(refusal.challenge)) return undefined
      throw signedOut(
        signIn,
        kept
          ? `Its sign-in was for ${kept.recipient}, and it now leads to ${signIn.recipient}.`
          : 'The server asks for a sign-in.',
      )
    },
  }
}
