import type { RunFiles } from '#shared/files/access.ts'
import type { Json } from '#shared/value.ts'
import type { Arrival } from '../../service/triggers/intake.ts'
import { type Body, bodyOf, storeFile } from './bodies.ts'
import { send, sendReply } from './responses.ts'
import { SENDERS } from './senders.ts'
import { type Admitted, headOf, recordOfPairs } from './visit.ts'

/** With no `files`, it has only what is text. */
async function dataOf(body: Body, files?: Pick<RunFiles, 'write'>): Promise<Json> {
  if (body.kind === 'text') return body.data
  if (body.kind === 'file') return files ? storeFile(files, body.file) : null
  const pairs: [string, Json][] = []
  for (const [name, value] of body.parts) {
    if (typeof value === 'string') pairs.push([name, value])
    else if (files) pairs.push([name, await storeFile(files, value)])
  }
  return recordOfPairs(pairs)
}

/** Starts the run, or finds the one that an earlier try started. */
export async function deliver({ intake, hook }: Admitted, arrival: Arrival): Promise<string> {
  const { run, isRepeat } = await intake.deliver(hook, arrival)
  intake.note(hook, { run, outcome: isRepeat ? 'It came before, so it started nothing.' : 'It started a run.' })
  return run
}

/** In a function of its own, so that the body is let go while the caller waits. Undefined for a handshake. */
async function start(visit: Admitted): Promise<{ run: string; isForm: boolean } | undefined> {
  const { intake, hook, response } = visit
  const sender = SENDERS[hook.verify]
  const body = await bodyOf(visit)
  const isForm = body.kind === 'fields'
  const hasFiles = body.kind === 'file' || (isForm && body.parts.some(([, value]) => typeof value !== 'string'))
  const read = async (files?: Pick<RunFiles, 'write'>): Promise<{ input: string; data: Json }> => {
    const sent = await dataOf(body, files)
    const data = sender.unwrap?.(sent, isForm) ?? sent
    return { input: body.kind === 'text' && data === sent ? body.text : JSON.stringify(data), data }
  }
  const plain = await read()
  const handshake = sender.handshake?.(visit, plain.data)
  if (handshake !== undefined) {
    intake.note(hook, { outcome: 'The sender tried the address, and was answered.' })
    send(response, 200, handshake)
    return undefined
  }
  const run = await deliver(visit, {
    key: sender.keyOf(visit, plain.data, await visit.raw()),
    input: sender.isKeyChosen && !hasFiles ? plain.input : undefined,
    size: plain.input.length,
    async load(files) {
      const { input, data } = hasFiles ? await read(files) : plain
      return { input, trigger: { ...headOf(visit), body: data } }
    },
  })
  return { run, isForm }
}

export async function answerWebhook(visit: Admitted): Promise<void> {
  const { intake, hook, response, patience, hasLeft } = visit
  const started = await start(visit)
  if (!started || hasLeft()) return
  visit.letBodyGo()
  const { run, isForm } = started
  const answer = await intake.answerOf(hook, run, patience.replyMs, hasLeft)
  if (answer.kind === 'reply') await sendReply(response, answer)
  else if (answer.kind === 'failed') send(response, 500)
  else if (isForm && SENDERS[hook.verify].wantsBareOk) send(response, 200)
  else send(response, 202, JSON.stringify({ run }), { 'content-type': 'application/json' })
}
