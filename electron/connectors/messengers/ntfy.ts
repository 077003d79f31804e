import { createInterface } from 'node:readline'
import { Readable } from 'node:stream'
import { z } from 'zod'
import { Refusal } from '#shared/errors.ts'
import type { Feed } from '#shared/triggers/records.ts'
import { type JsonObject, jsonOf } from '#shared/value.ts'
import type { HttpReply } from '../http/client.ts'
import { type Messenger, TOKEN } from './messenger.ts'
import { addressAt, type Endpoint, exchange, idOf } from './requests.ts'

/** The server says something every 45 seconds. */
const LONGEST_SILENCE_MS = 120_000
const NOTE = /^\s*([a-z]{5})[\s:,.]+(\S.*)$/is

const event = z.object({
  id: z.string(),
  event: z.string(),
  topic: z.string(),
  title: z.string().optional(),
  message: z.string().default(''),
})

export function ntfyMessenger(server: Endpoint, topic: string): Messenger {
  // A button posts its token to a topic of its own, so that the phone is not notified of its own presses.
  const answers = `${topic}-answers`
  const id = idOf(addressAt(server, topic))

  async function accepted(reply: HttpReply, refusal: string): Promise<HttpReply> {
    if (reply.status < 400) return reply
    const { failureOf } = await import('../http/body.ts')
    const failure = await failureOf(reply, server.mask)
    throw [401, 403].includes(reply.status) ? new Refusal(`${reply.url.host} ${refusal}`) : failure
  }

  async function idIn(reply: HttpReply, refusal: string): Promise<string> {
    const { readText } = await import('../http/body.ts')
    const { data } = event.safeParse(jsonOf(await readText(await accepted(reply, refusal))))
    if (!data) throw new Refusal(`${reply.url.host} does not answer as an ntfy server does. Check its address.`)
    return data.id
  }

  const unusable = `needs an access token that may write ${topic}, and read both it and ${answers}.`
  const publish = (message: JsonObject, signal: AbortSignal): Promise<string> =>
    exchange(server, { path: '', json: { topic, ...message }, read: (reply) => idIn(reply, unusable) }, signal)
  const reply = (text: string, signal: AbortSignal): Promise<string> =>
    publish({ title: 'Stepwell', message: text, priority: 2 }, signal)

  const feed: Feed = {
    id,
    read(keep, signal, waits) {
      async function read(stream: HttpReply, heard: () => void): Promise<void> {
        const { chunksOf } = await import('../http/body.ts')
        const input = Readable.from(chunksOf(await accepted(stream, unusable)))
        for await (const line of createInterface({ input })) {
          heard()
          const { data } = event.safeParse(jsonOf(line))
          // Stepwell's own messages all have a title.
          const isPersons = data?.event === 'message' && data.title === undefined
          keep(isPersons ? [{ id: data.id, body: { topic: data.topic, text: data.message } }] : [])
        }
      }
      // All that the server still has, so that nothing is missed after any break. The inbox knows what it has had.
      const path = `${topic},${answers}/json?since=all${waits ? '' : '&poll=1'}`
      return exchange(server, { path, patience: LONGEST_SILENCE_MS, read }, signal)
    },
  }

  return {
    id,
    feed,
    mostButtons: 3,
    noteHelp: (code) => `To add a note, first send “${code} your note” to this topic.`,
    send({ title, lines, buttons = [] }, signal) {
      // A button has no access token in it, since everyone who reads the topic would get that.
      const url = addressAt(server, answers)
      const actions = buttons.map(({ label, token }) => ({ action: 'http', label, url, body: token, clear: true }))
      return publish({ title, message: lines.join('\n') || title, actions }, signal)
    },
    actOf(body) {
      const text = String(body.text)
      if (body.topic === answers) return TOKEN.test(text) ? { token: text, from: 'ntfy', reply } : undefined
      const [, code, note] = NOTE.exec(text) ?? []
      return code && note ? { code: code.toLowerCase(), note, from: 'ntfy', reply } : undefined
    },
    async tryWayBack(signal) {
      const refusal = `lets no button answer. Allow that there with: ntfy access everyone ${answers} write-only`
      const asPhone = { ...server, site: { url: server.site.url } }
      await exchange(asPhone, { path: answers, body: 'A test', read: (sent) => idIn(sent, refusal) }, signal)
    },
  }
}
