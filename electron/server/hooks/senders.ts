import { createHmac, hash, timingSafeEqual } from 'node:crypto'
import type { Verification } from '#shared/triggers/hook.ts'
import { isObject, type Json, jsonOf } from '#shared/value.ts'

const WINDOW_MINUTES = 5

export interface RequestHead {
  /** Empty where there is none. */
  header(name: string): string
  query: URLSearchParams
}

export interface Sender {
  /** Why the request is not this sender's, or undefined if it is. `raw` is the body as it came. */
  fault(head: RequestHead, secret: string, raw: Uint8Array): string | undefined
  /** Otherwise it is judged by its head, before its body is read. */
  signsBody: boolean
  /** What a repeat of the delivery has too. */
  keyOf(head: RequestHead, body: Json, raw: Uint8Array): string | undefined
  /** The caller chose that key, and may have used it for something else. */
  isKeyChosen?: true
  /** The body without the sender's wrapping and credentials, where it has any. */
  unwrap?(body: Json, isForm: boolean): Json
  /** The answer to a request that only tries the address. */
  handshake?(head: RequestHead, body: Json): string | undefined
  /** It takes nothing but an empty 200 as the acknowledgement of a form. */
  wantsBareOk?: true
}

function isAmong(expected: string, given: readonly string[]): boolean {
  const digest = hash('sha256', expected, 'buffer')
  return given.some((one) => timingSafeEqual(digest, hash('sha256', one, 'buffer')))
}

function mac(key: string | Uint8Array, lead: string, raw: Uint8Array, encoding: 'hex' | 'base64' = 'hex'): string {
  return createHmac('sha256', key).update(lead).update(raw).digest(encoding)
}

/** The time is judged only once the signature has vouched for it. */
function signatureFault(header: string, given: string, expected: string, time?: string): string | undefined {
  if (given === '') return `It has no ${header} header. Check the kind of sender, and that the sender has the secret.`
  if (!isAmong(expected, given.split(/ +/)))
    return 'Its signature does not match. The sender has another secret, or the body was changed on the way.'
  if (time === undefined || Math.abs(Date.now() / 1000 - Number(time)) <= WINDOW_MINUTES * 60) return undefined
  return `It was signed more than ${WINDOW_MINUTES} minutes from now. It is a replay, or this computer’s clock is wrong.`
}

function textAt(body: Json, key: string): string | undefined {
  const value = isObject(body) ? body[key] : undefined
  return typeof value === 'string' && value !== '' ? value : undefined
}

/** For a delivery with no id. The signature's header will not do, since it still passes with something added. */
function keyOfSigned(time: string, raw: Uint8Array): string {
  return `${time} ${hash('sha256', raw)}`
}

function stripeTime(signature: string): string {
  return /(?:^|, *)t=([^, ]*)/.exec(signature)?.[1] ?? ''
}

/** As a form, these senders put their JSON in one field. */
function payloadOf(body: Json, isForm: boolean): Json {
  return (isForm && jsonOf(textAt(body, 'payload') ?? '')) || body
}

export const SENDERS: Record<Verification, Sender> = {
  token: {
    signsBody: false,
    fault({ header, query }, secret) {
      const given = [...query.getAll('token'), ...(/^Bearer +(.+)$/i.exec(header('authorization'))?.slice(1) ?? [])]
      if (given.length === 0) return 'It has no token.'
      // A plus that was pasted into an address arrives as a space.
      return isAmong(secret, [...given, ...given.map((one) => one.replaceAll(' ', '+'))])
        ? undefined
        : 'Its token is wrong.'
    },
    keyOf: ({ header }) => header('idempotency-key') || undefined,
    isKeyChosen: true,
  },

  github: {
    signsBody: true,
    fault: ({ header }, secret, raw) =>
      signatureFault('X-Hub-Signature-256', header('x-hub-signature-256'), `sha256=${mac(secret, '', raw)}`),
    keyOf: ({ header }) => header('x-github-delivery') || undefined,
    unwrap: payloadOf,
    handshake: ({ header }) => (header('x-github-event') === 'ping' ? 'pong' : undefined),
  },

  stripe: {
    signsBody: true,
    fault({ header }, secret, raw) {
      const given = header('stripe-signature')
      const time = stripeTime(given)
      return signatureFault('Stripe-Signature', given.replaceAll(',', ' '), `v1=${mac(secret, `${time}.`, raw)}`, time)
    },
    keyOf: ({ header }, body, raw) => textAt(body, 'id') ?? keyOfSigned(stripeTime(header('stripe-signature')), raw),
  },

  slack: {
    signsBody: true,
    fault({ header }, secret, raw) {
      const time = header('x-slack-request-timestamp')
      const expected = `v0=${mac(secret, `v0:${time}:`, raw)}`
      return signatureFault('X-Slack-Signature', header('x-slack-signature'), expected, time)
    },
    keyOf: ({ header }, body, raw) =>
      textAt(body, 'event_id') ?? textAt(body, 'trigger_id') ?? keyOfSigned(header('x-slack-request-timestamp'), raw),
    unwrap(body, isForm) {
      const payload = payloadOf(body, isForm)
      if (!isObject(payload)) return payload
      // Its older proof of the sender.
      const { token: _, ...rest } = payload
      return rest
    },
    handshake(_, body) {
      if (textAt(body, 'type') === 'url_verification') return textAt(body, 'challenge')
      return textAt(body, 'ssl_check') && ''
    },
    wantsBareOk: true,
  },

  standard: {
    signsBody: true,
    fault({ header }, secret, raw) {
      const time = header('webhook-timestamp')
      const key = Buffer.from(secret.replace(/^whsec_/, ''), 'base64')
      // Anyone could sign with an empty key.
      if (key.length === 0) return 'The secret is not base64, as a Standard Webhooks secret is.'
      const expected = `v1,${mac(key, `${header('webhook-id')}.${time}.`, raw, 'base64')}`
      return signatureFault('webhook-signature', header('webhook-signature'), expected, time)
    },
    keyOf: ({ header }, _, raw) => header('webhook-id') || keyOfSigned(header('webhook-timestamp'), raw),
  },
}
