import fs from 'node:fs'
import type { OutgoingHttpHeaders, ServerResponse } from 'node:http'
import { pipeline } from 'node:stream/promises'
import type { Answer } from '../../service/triggers/intake.ts'

/** An address may hold a token, and a reply what a stranger typed. A reply's own headers go over these. */
const GUARDS = {
  'cache-control': 'no-store',
  'content-security-policy': 'sandbox allow-forms allow-downloads',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
}

export function send(response: ServerResponse, status: number, text = '', headers: OutgoingHttpHeaders = {}): void {
  response.statusCode = status
  const all = { ...GUARDS, 'content-type': 'text/plain; charset=utf-8', ...headers }
  for (const [name, value] of Object.entries(all)) response.setHeader(name, value)
  response.end(text)
}

export async function sendReply(
  response: ServerResponse,
  { status, headers, body }: Extract<Answer, { kind: 'reply' }>,
): Promise<void> {
  if (typeof body === 'string') return send(response, status, body, headers)
  const name = encodeURIComponent(body.name).replace(/['()]/g, escape)
  response.writeHead(status, { ...GUARDS, 'content-disposition': `attachment; filename*=UTF-8''${name}`, ...headers })
  // It fails where the caller leaves, and has closed the connection by then.
  await pipeline(fs.createReadStream(body.path), response).catch(() => undefined)
}
