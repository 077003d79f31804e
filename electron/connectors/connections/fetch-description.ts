import { present, Refusal, StepwellError, toFailure } from '#shared/errors.ts'
import { writeWhole } from '../../workspace/writing.ts'
import { replyTo } from '../http/api-call.ts'
import type { Site } from '../http/auth.ts'
import { failureOf, readText } from '../http/body.ts'
import { discard } from '../http/client.ts'
import { parseAddress, type WebCall } from '../http/guard.ts'
import { withMaskedErrors } from '../masking.ts'
import { asJsonAside, descriptionInJson } from './description-files.ts'
import { fetchedFile, type NamedConnection, unusable } from './descriptions.ts'

async function textAt(
  { connection }: NamedConnection,
  url: string,
  call: WebCall,
  signedIn: (url: string) => Promise<{ site: Site; call: WebCall }>,
): Promise<string> {
  const reply = await replyTo({ url }, call)
  if (reply.status < 400) return readText(reply)
  const isOwn = parseAddress(url).origin === URL.parse(connection.base_url ?? '')?.origin
  if (!isOwn || (reply.status !== 401 && reply.status !== 403)) throw await failureOf(reply, call.mask)
  discard(reply)
  const again = await signedIn(url)
  return withMaskedErrors(again.call, async () => {
    const second = await replyTo(again.site, again.call)
    if (second.status >= 400) throw await failureOf(second, again.call.mask)
    return again.call.mask.text(await readText(second))
  })
}

/**
 * Fetches a connection's description, and keeps it if it can be read. It is asked for with the credentials only if the
 * connection's own origin wants them.
 */
export async function fetchDescription(
  named: NamedConnection,
  call: WebCall,
  signedIn: (url: string) => Promise<{ site: Site; call: WebCall }>,
): Promise<void> {
  const url = present(named.connection.openapi)
  const text = await textAt(named, url, call, signedIn).catch((error: unknown) => {
    const failure = toFailure(error)
    if (!(error instanceof Error) || failure.code === 'signed_out' || call.signal.aborted) throw error
    const reason = failure.message.replace(/\.?$/, '.')
    const said = `The description of the connection "${named.name}" was not fetched. ${reason}`
    if (error instanceof Refusal) throw new Refusal(said, failure)
    throw new StepwellError(`${said} Try again later, or check its address in Studio › Connections.`)
  })
  try {
    const json = await asJsonAside(text, call.signal)
    descriptionInJson(json)
    writeWhole(fetchedFile(named.workspace, url), json)
  } catch (error) {
    throw unusable(named, error)
  }
}
