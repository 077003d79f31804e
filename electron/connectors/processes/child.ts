import { type ChildProcess, spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import { homeFolder } from '../../workspace/home.ts'
import entryFile from './child-entry.ts?modulePath'
import { Channel, type Chunk, PROGRESS } from './chunks.ts'
import { smallEnvironment } from './environment.ts'
import type { Order, Outcome } from './jobs.ts'

const STDERR_KEPT = 8000
/** With less room for new values, the garbage of a large job is collected before it adds up. */
const FLAGS = ['--no-warnings', '--max-semi-space-size=16']

/** One child process, which does one job at a time. */
export class Child {
  isAlive = true
  readonly #process: ChildProcess
  readonly #channel = new Channel((chunk) => this.#send(chunk))
  #waiting: PromiseWithResolvers<Outcome> | undefined
  #onProgress: (() => void) | undefined
  #stderr = ''

  constructor() {
    this.#process = spawn(process.execPath, [...FLAGS, entryFile], {
      env: { ...smallEnvironment(), ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['pipe', 'ignore', 'pipe', 'ipc'],
      serialization: 'advanced',
      // Ctrl-C is for the parent, or a stopped run would look like a failed one.
      detached: process.platform !== 'win32',
      windowsHide: true,
    })
    this.#process
      .on('message', (message: Chunk | typeof PROGRESS) =>
        message === PROGRESS ? this.#onProgress?.() : this.#receive(message),
      )
      .on('error', ({ message }) => this.end(new Error(`Stepwell could not start a process for this: ${message}.`)))
      .on('close', (code, signal) => this.end(this.#crash(signal ?? `exit code ${code}`)))
    this.#process.stderr?.on('data', (chunk: Buffer) => {
      this.#stderr = `${this.#stderr}${chunk}`.slice(-STDERR_KEPT)
    })
  }

  get ranOutOfMemory(): boolean {
    return /out of memory/i.test(this.#stderr)
  }

  async ask(order: Order, onProgress?: () => void): Promise<Outcome> {
    this.#onProgress = onProgress
    this.#stderr = ''
    this.#waiting = Promise.withResolvers()
    this.#keepParentAlive(true)
    this.#channel.send({ ...order, home: homeFolder() }).catch((error) => this.end(error))
    try {
      return await this.#waiting.promise
    } finally {
      this.#waiting = undefined
      this.#keepParentAlive(false)
    }
  }

  /** The job under way, if there is one, fails with `reason`. */
  end(reason?: unknown): void {
    this.isAlive = false
    if (this.#process.pid !== undefined) this.#process.kill('SIGKILL')
    this.#channel.forget()
    this.#waiting?.reject(reason)
  }

  #receive(chunk: Chunk): void {
    const outcome = this.isAlive && this.#channel.receive<Outcome>(chunk)
    if (outcome) this.#waiting?.resolve(outcome)
  }

  /** A chunk fails to go only when the process has ended, and `close` then says why. */
  #send(chunk: Chunk): Promise<void> {
    return new Promise((resolve) => (this.isAlive ? this.#process.send(chunk, () => resolve()) : resolve()))
  }

  #keepParentAlive(keep: boolean): void {
    const { channel, stdin, stderr } = this.#process
    for (const handle of [this.#process, channel, stdin as Socket | null, stderr as Socket | null]) {
      handle?.[keep ? 'ref' : 'unref']()
    }
  }

  #crash(how: string): Error {
    const cause = this.ranOutOfMemory ? 'it ran out of memory' : /^\w*Error\b.*/m.exec(this.#stderr)?.[0]
    return new Error(`The process that did this work ended suddenly (${how})${cause ? `: ${cause}` : ''}.`)
  }
}
