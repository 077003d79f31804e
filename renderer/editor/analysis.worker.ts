import '../no-eval.ts'
import { messageOf } from '#shared/errors.ts'
import { unreadable } from '#shared/flow/check.ts'
import { type Analysis, analyse, parsedOnce, type Question } from './analysis.ts'

addEventListener('message', async ({ data, ports: [port] }: MessageEvent<Question | string>) => {
  const failed = (error: unknown): Analysis => ({
    ...unreadable(messageOf(error)),
    document: undefined,
    layout: {},
    modules: [],
  })
  if (typeof data === 'string') parsedOnce(data)
  else port?.postMessage(await analyse(data).catch(failed))
})
