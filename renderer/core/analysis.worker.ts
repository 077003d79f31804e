import './no-eval.ts'
import { messageOf } from '#shared/errors.ts'
import { unreadable } from '#shared/flow/check/check.ts'
import { type AnalysisMessage, type AnalysisRequest, analyse } from './analysis.ts'

addEventListener('message', async ({ data, ports: [port] }: MessageEvent<AnalysisRequest>) => {
  const send = (message: AnalysisMessage): void => port?.postMessage(message)
  try {
    const { document, layout: _, ...findings } = await analyse(data, (drawing) => send({ drawing }))
    send({ findings, isDrawn: document !== undefined })
  } catch (error) {
    send({
      findings: {
        problems: unreadable(messageOf(error)).problems,
        effects: [],
        named: { modules: [], operations: [] },
      },
      isDrawn: false,
    })
  }
})
