import { APICallError, StreamProviderError } from 'ai'
import { messageOf } from '#shared/errors.ts'
import { isObject, type JsonObject, jsonOf } from '#shared/value.ts'
import { retryAfterMs } from '../connectors/http/headers.ts'

/** A provider's failure, whichever way it came and however it was wrapped. */
export interface ProviderError {
  /** Undefined if nothing answered, and 200 for a failure in the stream that names no status. */
  status: number | undefined
  /** Whether the reply had begun. */
  isInStream: boolean
  /** Its words, and those of the service behind it. */
  said: string
  /** Its codes and types, and the names of the quotas that were passed. */
  codes: string
  /** Whether a gateway passes it on from the service behind it. */
  isPassedOn: boolean
  /** How long it asks to be left alone, or 0. */
  waitMs: number
}

/** Where providers and gateways put a cause, the outer ones first. Any may hold JSON as text. */
const NESTING = ['message', 'msg', 'error', 'detail', 'details', 'violations', 'metadata', 'raw']

function unwrap(value: unknown, found: { words: string[]; objects: JsonObject[] }): typeof found {
  if (typeof value === 'string') {
    const inner = /^\s*[[{]/.test(value) ? jsonOf(value) : undefined
    if (inner) unwrap(inner, found)
    else found.words.push(value.trim())
  } else if (Array.isArray(value)) {
    for (const item of value) unwrap(item, found)
  } else if (isObject(value)) {
    found.objects.push(value)
    for (const key of NESTING) unwrap(value[key], found)
  }
  return found
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 }

/** Of `6s`, `1m2.5s` or `250ms`. */
function durationMs(text: string): number {
  const parts = [...text.matchAll(/([\d.]+) ?(ms|s|m|h)/g)]
  return parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0) || 0
}

const WAIT_IN_WORDS = /(?:try again|retry) (?:in|after) ((?:[\d.]+(?:ms|s|m|h))+\b|[\d.]+ (?:second|minute|hour))/i

export function readError(error: unknown): ProviderError {
  const request = APICallError.isInstance(error) ? error : undefined
  const inStream = StreamProviderError.isInstance(error) ? error : undefined
  // A proxy's page of HTML says less than its status does.
  const body = request?.responseBody?.trimStart().startsWith('<') ? undefined : request?.responseBody
  const given = body ?? inStream?.data ?? (error instanceof Error ? undefined : error)
  const { words, objects } = unwrap(given, { words: [], objects: [] })
  const all = (...keys: string[]): string[] =>
    objects.flatMap((object) => keys.map((key) => object[key])).filter((value) => typeof value === 'string')
  const said = [...new Set(words.filter(Boolean))].join(': ') || messageOf(error)
  const headers = request?.responseHeaders ?? {}
  return {
    status: request ? request.statusCode : (inStream?.statusCode ?? 200),
    isInStream: !request || (request.statusCode !== undefined && request.statusCode < 300),
    said,
    codes: all('code', 'type', 'status', 'reason', 'quotaId').join(' '),
    isPassedOn: all('provider_name', 'raw').length > 0,
    waitMs: Math.ceil(
      Number(headers['retry-after-ms']) ||
        retryAfterMs(headers['retry-after']) ||
        Math.max(durationMs(all('retryDelay')[0] ?? ''), durationMs(WAIT_IN_WORDS.exec(said)?.[1] ?? '')),
    ),
  }
}
