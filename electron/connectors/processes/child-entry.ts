import { enableCompileCache, flushCompileCache } from 'node:module'
import { Worker } from 'node:worker_threads'
import { Refusal, toFailure } from '#shared/errors.ts'
import { Channel, type Chunk, PROGRESS } from './chunks.ts'
import { JOBS, type Order, type Outcome } from './jobs.ts'

enableCompileCache()

// Standard input closes however the parent dies. It takes a thread to notice, as this one may be deep inside SQLite.
// That thread watches memory too, since a limit on the heap counts neither buffers nor WebAssembly.
const WATCHDOG = `
  const end = () => process.kill(process.pid, 'SIGKILL')
  const input = new (process.getBuiltinModule('node:net').Socket)({ fd: 0, writable: false })
  input.on('error', () => {}).on('close', end).resume()
  let timer
  process.getBuiltinModule('node:worker_threads').parentPort.on('message', (most) => {
    clearInterval(timer)
    if (most) timer = setInterval(() => {
      if (process.memoryUsage.rss() <= most) return
      try { process.getBuiltinModule('node:fs').writeSync(2, 'out of memory') } finally { end() }
    }, 25)
  })
`
const watchdog = new Worker(WATCHDOG, { eval: true })
watchdog.unref()

/** `home` is Stepwell's own folder, as the parent has it now. */
type Sent = Order & { home: string }

async function carryOut({ job, input, memory, home }: Sent): Promise<Outcome> {
  process.env.STEPWELL_HOME = home
  watchdog.postMessage(memory)
  try {
    const work: (input: never, progress: () => void) => unknown = await JOBS[job]()
    // The cache is otherwise written at the exit, and this process is killed.
    flushCompileCache()
    return { output: await work(input as never, () => process.send?.(PROGRESS)) }
  } catch (error) {
    return { failure: toFailure(error), isRefusal: error instanceof Refusal }
  } finally {
    watchdog.postMessage(undefined)
  }
}

const channel = new Channel((chunk) => new Promise((resolve) => process.send?.(chunk, () => resolve())))

process.on('message', async (chunk: Chunk) => {
  const order = channel.receive<Sent>(chunk)
  if (order) await channel.send(await carryOut(order))
})
