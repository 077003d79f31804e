import type { Analysis, AnalysisMessage, AnalysisRequest, Drawing } from './analysis.ts'

let worker: Worker | undefined
const awaiting = new Set<(error: Error) => void>()

function startWorker(): Worker {
  const started = new Worker(new URL('./analysis.worker.ts', import.meta.url), { type: 'module' })
  started.onerror = (event) => {
    // The next question starts another.
    started.terminate()
    worker = undefined
    for (const reject of awaiting) reject(new Error(`The workflow could not be checked. ${event.message ?? ''}`.trim()))
    awaiting.clear()
  }
  return started
}

/** It takes a moment to load, so it is started before there is a question for it. */
export function ensureWorker(): Worker {
  worker ??= startWorker()
  return worker
}

/** The whole parse and the check, off the window's thread. `onDrawing` does not wait for the check. */
export function analyseInWorker(question: AnalysisRequest, onDrawing?: (drawing: Drawing) => void): Promise<Analysis> {
  const { port1, port2 } = new MessageChannel()
  ensureWorker().postMessage(question, [port2])
  return new Promise((resolve, reject) => {
    awaiting.add(reject)
    let drawing: Drawing | undefined
    port1.onmessage = ({ data }: MessageEvent<AnalysisMessage>) => {
      if ('drawing' in data) {
        drawing = data.drawing
        return onDrawing?.(drawing)
      }
      port1.close()
      awaiting.delete(reject)
      resolve({ document: undefined, layout: {}, ...(data.isDrawn && drawing), ...data.findings })
    }
  })
}
