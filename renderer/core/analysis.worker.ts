import './no-eval.ts'
import { messageOf } from '#shared/errors.ts'
import { unreadable } from '#shared/flow/check/check.ts'
import { type Analysis, type AnalysisRequest, analyse } from './analysis.ts'

addEventListener('message', async ({ data, ports: [port] }: MessageEvent<AnalysisRequest>) => {
  const failed = (error: unknown): Analysis => ({
    ...unreadable(messageOf(error)),
    document: undefined,
    layout: {},
    modules: [],
  })
  port?.postMessage(await analyse(data).catch(failed))
})
