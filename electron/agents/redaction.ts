import type { Reply } from '#shared/run/model-calls.ts'
import { redactSecrets } from '#shared/secret-looks.ts'
import { isObject, isSame, type Json, jsonOf, mapValues } from '#shared/value.ts'

// Takes secrets out of what a step handles, before any of it is stored.

/** A JSON string, and the plain value that it may be the key of. One that is never closed is still read only once. */
const IN_JSON = /("[^"\\\n]*(?:\\.[^"\\\n]*)*"?)(?:(\s*:\s*)("[^"\\\n]*(?:\\.[^"\\\n]*)*"?|-?\d[\d.eE+-]*))?/g

function redactUnder(key: string, value: string | number): string | number {
  const lead = `${key}: `
  const whole = redactSecrets(`${lead}${value}`)
  return whole === `${lead}${value}` ? value : whole.slice(redactSecrets(lead).length)
}

function redactLiteral(literal: string, key = ''): string {
  const value = jsonOf(`[${literal}]`)
  const [read] = Array.isArray(value) ? value : []
  if (typeof read !== 'string' && typeof read !== 'number') return literal
  const redacted = redactUnder(key, read)
  return redacted === read ? literal : JSON.stringify(redacted)
}

/** JSON in the text stays JSON, and an escape such as `\n` hides no secret. */
export function redactText(text: string): string {
  return redactSecrets(
    text.replace(
      IN_JSON,
      (_, first: string, colon = '', value = '') =>
        redactLiteral(first) + colon + redactLiteral(value, first.slice(1, -1)),
    ),
  )
}

/** Some secrets are known only by the key that they stand under. */
export function redactData<T extends Json>(data: T, key = ''): T {
  if (Array.isArray(data)) return data.map((item) => redactData(item)) as T
  if (isObject(data)) return mapValues(data, redactData) as T
  if (typeof data === 'number') return redactUnder(key, data) as T
  return (typeof data === 'string' ? redactUnder(key, redactText(data)) : data) as T
}

/** The value with no secret in it, and marked if it had one, for the guardrail that goes on to judge it. */
export function withoutSecrets<T extends { [key: string]: Json | undefined }>(value: T): T & { redacted?: true } {
  const redacted = redactData(value as Json)
  return isSame(redacted, value as Json) ? value : { ...(redacted as T), redacted: true }
}

/** How providers mark reasoning that they take back only as they gave it. */
const SIGNED = /"\w*(signature|encrypted\w*|redactedData)":"[^"]|"reasoning\.encrypted"/i

/** The arguments of its tool calls have to be carried out as they are, and signed reasoning sent back as it is. */
export function redactReply(reply: Reply): Reply {
  const parts = reply.parts?.map((part) => {
    const { type, text, providerOptions } = part
    const isSigned = SIGNED.test(JSON.stringify(providerOptions ?? {}))
    return {
      ...part,
      ...(typeof text === 'string' && (type === 'text' || !isSigned) && { text: redactText(text) }),
      ...(providerOptions && !isSigned && { providerOptions: redactData(providerOptions) }),
    }
  })
  const reasoning = reply.reasoning && redactText(reply.reasoning)
  return { ...reply, ...withoutSecrets({ text: reply.text }), ...(reasoning && { reasoning }), ...(parts && { parts }) }
}
