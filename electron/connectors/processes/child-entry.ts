import { Worker } from 'node:worker_threads'
import { Refusal, toFailure } from '#shared/errors.ts'
import { type Chunk, gatherChunks, sendInChunks } from './chunks.ts'
import { JOBS, type Order, type Outcome } from './jobs.ts'

// Standard input closes however the parent dies. It takes a thread to notice, as this one may be deep inside SQLite.
const WATCHDOG = `
  const input = new (process.getBuiltinModule('node:net').Socket)({ fd: 0, writable: false })
  input.on('error', () => {}).on('close', () => process.kill(process.pid, 'SIGKILL')).resume()
`
new Worker(WATCHDOG, { eval: true }).unref()

async function carryOut({ job, input }: Order): Promise<Outcome> {
  try {
    const work = await JOBS[job]()
    return { output: await work(input as never) }
  } catch (error) {
    return { failure: toFailure(error), isRefusal: error instanceof Refusal }
  }
}

function send(chunk: Chunk): Promise<void> {
  return new Promise((resolve) => process.send?.(chunk, () => resolve()))
}

process.on(
  'message',
  gatherChunks(async (order: Order) => sendInChunks(await carryOut(order), send)),
)
