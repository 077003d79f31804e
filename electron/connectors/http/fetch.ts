import { isWithoutEffect } from '#shared/errors.ts'
import { withLongIntegersQuoted } from '../long-integers.ts'
import { credentialsFor, type Site } from './auth.ts'
import { chunksOf } from './body.ts'
import { discard, send } from './client.ts'
import { askingOnce, parseAddress, type WebCall } from './guard.ts'

const WITHOUT_BODY = new Set([204, 205, 304])

export interface FetchCall extends WebCall {
  /** Hears of each POST that may have been carried out, since an SDK's errors do not say. */
  onPosted?(): void
}

/**
 * A `fetch` for the SDKs. The site's headers and auth go to its origin alone, wherever the SDK is told to go.
 * Its replies and errors are not masked: that is for the connector which uses it.
 */
export function guardedFetch(site: Site, call: FetchCall, { staysAtOrigin = false } = {}): typeof fetch {
  const guard = askingOnce(call.guard)
  return async (input, init) => {
    const signal = init?.signal ? AbortSignal.any([call.signal, init.signal]) : call.signal
    const url = parseAddress(input instanceof Request ? input.url : String(input))
    // A Request refuses an address with a login in it.
    const asked = new Request(input instanceof Request ? input : url.origin, { ...init, signal: null })
    const request = {
      url,
      method: asked.method,
      headers: Object.fromEntries(asked.headers),
      body: asked.body ? new Uint8Array(await asked.arrayBuffer()) : undefined,
      // Worked out for each request, since a token may run out during a long wait.
      credentials: await credentialsFor(site, { guard, mask: call.mask, signal }),
      staysAtOrigin,
    }
    const isPost = request.method === 'POST'
    const reply = await send(request, guard, signal).catch((error: unknown) => {
      if (isPost && !isWithoutEffect(error)) call.onPosted?.()
      throw error
    })
    if (isPost && !reply.isTurnedDown) call.onPosted?.()
    const { status, headers } = reply
    if (!WITHOUT_BODY.has(status))
      return new Response(ReadableStream.from(withLongIntegersQuoted(chunksOf(reply))), { status, headers })
    discard(reply)
    return new Response(null, { status, headers })
  }
}
