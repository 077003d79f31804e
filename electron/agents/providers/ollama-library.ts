import { z } from 'zod'
import type { Library } from './define.ts'
import { linesOf } from './lines.ts'

const SUGGEST_MS = 5000

const recommended = z.object({
  recommendations: z.array(
    z.object({ model: z.string(), description: z.string().default(''), vram_bytes: z.number().default(0) }),
  ),
})

const pulling = z.object({
  status: z.string().optional(),
  error: z.string().optional(),
  digest: z.string().optional(),
  total: z.number().default(0),
  completed: z.number().default(0),
})

export const ollamaLibrary: Library = {
  // Ollama keeps this list up to date by itself. Versions from before May 2026 have none.
  async suggest(request) {
    const reply = await request('/api/experimental/model-recommendations', { signal: AbortSignal.timeout(SUGGEST_MS) })
    const { recommendations = [] } = recommended.safeParse(await reply.json().catch(() => undefined)).data ?? {}
    return recommendations
      .filter(({ model }) => !/[:-]cloud$/.test(model))
      .map(({ model, description, vram_bytes }) => ({ name: model, description, memory: vram_bytes }))
  },

  async pull(request, model, signal, onProgress) {
    const reply = await request('/api/pull', { method: 'POST', body: JSON.stringify({ model }), signal })
    // A model comes as several files, each with a count of its own.
    const files = new Map<string, z.output<typeof pulling>>()
    const sum = (key: 'completed' | 'total'): number => files.values().reduce((bytes, file) => bytes + file[key], 0)
    for await (const line of linesOf(reply)) {
      const said = pulling.parse(line.startsWith('{') ? JSON.parse(line) : { error: `status ${reply.status}` })
      if (said.error) throw new Error(said.error)
      if (said.status === 'success') return
      if (said.digest) files.set(said.digest, said)
      onProgress(sum('completed'), sum('total'))
    }
    throw new Error('the connection ended early')
  },
}
