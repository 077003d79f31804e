import './no-eval.ts'
import { messageOf } from '#shared/errors.ts'
import { unreadable } from '#shared/flow/check/check.ts'
import { type Analysis, analyse, type Question } from './analysis.ts'

addEventListener('message', async ({ data, ports: [port] }: MessageEvent<Question>) => {
  const failed = (error: unknown): Analysis => ({
    ...unreadable(messageOf(error)),
    document: undefined,
    layout: {},
    modules: [],
  })
  port?.postMessage(await analyse(data).catch(failed))
})
