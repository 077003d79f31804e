import { hash } from 'node:crypto'
import { formatDuration } from '#shared/duration.ts'
import type { Json } from '#shared/value.ts'
import type { Site } from '../http/auth.ts'
import type { HttpReply } from '../http/client.ts'
import type { WebCall } from '../http/guard.ts'
import { withMaskedErrors } from '../masking.ts'

const PATIENCE_MS = 20_000

/** A service's address with its secrets filled in, and what a call there is made with. */
export type Endpoint = Omit<WebCall, 'signal'> & { site: Site }

/** It stands for an address that holds a secret. */
export function idOf(...parts: string[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 32)
}

export function addressAt({ site }: Endpoint, path: string): string {
  return `${site.url.replace(/\/+$/, '')}/${path}`
}

export interface Exchange<T> {
  path: string
  /** With neither it is a GET. */
  json?: Json
  body?: string
  /** How long the server may be silent. */
  patience?: number
  /** A long reply calls `heard` for each piece. */
  read(reply: HttpReply, heard: () => void): Promise<T>
}

/** A connection that died while the computer slept gives no error, so silence is one. Errors are masked. */
export async function exchange<T>(endpoint: Endpoint, request: Exchange<T>, stop: AbortSignal): Promise<T> {
  const { site, guard, mask } = endpoint
  const { path, read, patience = PATIENCE_MS, ...content } = request
  const { replyTo } = await import('../http/api-call.ts')
  const silence = new AbortController()
  const fault = new Error(`${URL.parse(site.url)?.host} did not answer within ${formatDuration(patience)}.`)
  const timer = setTimeout(() => silence.abort(fault), patience)
  const call = { guard, mask, signal: AbortSignal.any([stop, silence.signal]) }
  const method = Object.keys(content).length > 0 ? 'POST' : 'GET'
  try {
    return await withMaskedErrors(call, async () =>
      read(await replyTo({ ...site, ...content, method, url: addressAt(endpoint, path) }, call), () => timer.refresh()),
    )
  } finally {
    clearTimeout(timer)
  }
}
