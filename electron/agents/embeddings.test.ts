import { expect, test, vi } from 'vitest'
import { secretVariable } from '#shared/secrets.ts'
import { startServer } from '../connectors/http/testing/servers.ts'
import { TestWorkspace } from '../testing/workspace.ts'
import { readSettings } from '../workspace/settings.ts'
import { embedOnce } from './embeddings.ts'
import { findModel } from './models.ts'

const VECTORS = [[1], [2]]
const OPENAI = { data: VECTORS.map((embedding, index) => ({ index, embedding })), usage: { prompt_tokens: 2 } }
const GOOGLE = { embeddings: VECTORS.map((values) => ({ values })) }

function embedAt(type: string, base_url: string) {
  new TestWorkspace().settings({ providers: { acme: { type, base_url } } })
  vi.stubEnv(secretVariable('acme_api_key'), 'key')
  const model = findModel('acme/m', readSettings())
  return embedOnce(model, ['a', 'b'], new AbortController().signal)
}

test.each([
  ['openai', '/embeddings', OPENAI],
  ['openai-compatible', '/embeddings', OPENAI],
  ['openrouter', '/embeddings', OPENAI],
  ['mistral', '/embeddings', OPENAI],
  ['ollama', '/v1/embeddings', OPENAI],
  ['azure', '/openai/v1/embeddings', OPENAI],
  ['google', '/models/m:batchEmbedContents', GOOGLE],
])('%s is asked for vectors at %s', async (type, path, reply) => {
  const { url } = await startServer((request, response) =>
    response
      .writeHead(request.url.split('?')[0] === path ? 200 : 404, { 'content-type': 'application/json' })
      .end(JSON.stringify(reply)),
  )
  const { value, vectors, usage } = await embedAt(type, url)
  expect([value.fault, vectors, usage.input > 0]).toEqual([undefined, VECTORS, true])
})

test('a provider with no embedding models is refused before any call', async () => {
  const { url, requests } = await startServer((_, response) => response.end())
  await expect(embedAt('anthropic', url)).rejects.toThrow('has no embedding models')
  expect(requests).toEqual([])
})
