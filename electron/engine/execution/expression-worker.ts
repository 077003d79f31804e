import { parentPort, workerData } from 'node:worker_threads'
import { messageOf } from '#shared/errors.ts'
import { compile, evaluate, type Scope } from '#shared/expr/expression.ts'
import type { Json } from '#shared/value.ts'

export type Assignment = { source: string; scope: Omit<Scope, 'steps'>; steps: Map<string, Json> }
export type Finding = { value: Json } | { error: string }

function work({ source, scope, steps }: Assignment): Finding {
  try {
    return {
      value: evaluate(compile(source), {
        ...scope,
        steps: { get: (id) => steps.get(id), names: () => [...steps.keys()] },
      }),
    }
  } catch (error) {
    return { error: messageOf(error) }
  }
}

// It works once it is told to, so that its own loading is not counted against the expression.
parentPort?.once('message', () => parentPort?.postMessage(work(workerData))).postMessage('loaded')
