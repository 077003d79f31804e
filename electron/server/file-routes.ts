import { createReadStream } from 'node:fs'
import { Readable } from 'node:stream'
import { Hono } from 'hono'
import { Refusal } from '#shared/errors.ts'
import { fileTooLarge, isHash, LARGEST_FILE, safeName, UNKNOWN_TYPE } from '#shared/files/record.ts'
import { type ApiEnv, type Exchange, mediaTypeOf, refuse } from './requests.ts'

/** What curl and scripts call a body when they are not told, which says nothing of it. */
const NO_TYPE = ['text/plain', 'application/x-www-form-urlencoded']

async function* bodyOf({ req, env }: Exchange, name: string): AsyncGenerator<Uint8Array> {
  let size = 0
  // Not destroyed on the way out, so that a refusal still reaches the sender.
  for await (const chunk of env.incoming.iterator({ destroyOnReturn: false })) {
    size += chunk.length
    if (Math.max(size, Number(req.header('content-length') ?? 0)) > LARGEST_FILE) refuse(413, fileTooLarge(name))
    yield chunk
  }
}

export const fileRoutes = new Hono<ApiEnv>()
  .post('/files', async (exchange) => {
    const name = safeName(exchange.req.query('name') || refuse(400, 'Give the file’s name, as ?name=scan.png.'))
    const { type, essence } = mediaTypeOf(exchange)
    if (type === 'multipart' || (exchange.req.header('content-encoding') ?? 'identity') !== 'identity')
      refuse(415, 'Send the file’s own bytes as the whole body, as curl does with --data-binary @scan.png.')
    const file = { name, type: NO_TYPE.includes(essence) ? undefined : essence, bytes: bodyOf(exchange, name) }
    return exchange.json(await exchange.env.service.runs.files.uploads.write(file), 201)
  })

  .get('/runs/:run/files/:hash', async (exchange) => {
    const { run, hash } = exchange.req.param()
    const missing = (): never => refuse(404, 'That run has no such file.')
    if (!isHash(hash)) missing()
    const { path, size } = await exchange.env.service.runs.files
      .open({ $file: hash, name: hash, type: UNKNOWN_TYPE, size: 0 }, run)
      .catch((error: unknown) => (error instanceof Refusal ? missing() : Promise.reject(error)))
    const headers = {
      'content-type': UNKNOWN_TYPE,
      'content-length': String(size),
      'content-disposition': 'attachment',
    }
    return new Response(Readable.toWeb(createReadStream(path)), { headers })
  })
