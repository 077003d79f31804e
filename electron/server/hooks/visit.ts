import type { IncomingMessage, ServerResponse } from 'node:http'
import { isNamedAsSecret } from '#shared/run/subject.ts'
import type { JsonObject } from '#shared/value.ts'
import type { Mask } from '../../connectors/masking.ts'
import type { Hook, Intake } from '../../service/triggers/intake.ts'
import type { RequestHead } from './senders.ts'

export interface Patience {
  /** For the next bytes of a request. */
  stallMs: number
  /** For a run's reply. Tunnels give up after about 100 seconds. */
  replyMs: number
}

/** One request to the hooks port. */
export interface Visit extends RequestHead {
  request: IncomingMessage
  response: ServerResponse
  intake: Intake
  patience: Patience
  /** The caller has gone, or the port has closed, after which the database may be closed too. */
  hasLeft(): boolean
  /** The body as it came. It is read once. */
  raw(): Promise<Buffer>
  /** For a caller that stays long after its body is dealt with. */
  letBodyGo(): void
}

/** A visit whose sender is proven. `mask` hides the secret. */
export interface Admitted extends Visit {
  hook: Hook
  mask: Mask
}

/** A name that comes several times has a list. */
export function recordOfPairs<T>(pairs: Iterable<[string, T]>): Record<string, T | T[]> {
  const named = Array.from(Map.groupBy(pairs, ([name]) => name))
  return Object.fromEntries(
    named.map(([name, all]) => {
      const values = all.map(([, value]) => value)
      return [name, values.length === 1 ? (values[0] as T) : values]
    }),
  )
}

/** What a run reads as `trigger`, but for the body. */
export function headOf({ request, query, mask }: Admitted, ownKeys: readonly string[] = []): JsonObject {
  const headers = Object.entries(request.headers).filter(([name]) => !isNamedAsSecret(name) && !/jwt|hmac/.test(name))
  const asked = query.entries().filter(([name]) => name !== 'token' && !ownKeys.includes(name))
  return {
    method: request.method ?? 'GET',
    // A proxy may repeat the address, with its token, in a header.
    query: mask.json(recordOfPairs(asked)),
    headers: Object.fromEntries(headers.map(([name, value]) => [name, mask.text(String(value))])),
  }
}
