import { setTimeout as sleep } from 'node:timers/promises'
import {
  type JSONRPCMessage,
  ReadBuffer,
  SdkError,
  SdkErrorCode,
  serializeMessage,
  type Transport,
} from '@modelcontextprotocol/client'
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio'
import { execa, type ResultPromise } from 'execa'
import { LIMITS } from '#shared/limits.ts'
import { quotingLongIntegers } from '../long-integers.ts'
import { smallEnvironment } from '../processes/environment.ts'
import type { StdioServer } from './config.ts'

const GRACE_MS = 300
const STDERR_KEPT = 32_000

// With `cleanup`, execa would answer a signal to this process before the service has closed.
const OPTIONS = { extendEnv: false, buffer: false, reject: false, killDescendants: true, cleanup: false } as const

/** The SDK's own ends only the process that it started, which is often just `npx` or a shell. This ends the tree. */
export class StdioTransport implements Transport {
  onclose?: () => void
  onerror?: (error: Error) => void
  onmessage?: (message: JSONRPCMessage) => void
  /** The end of what the server has written there. */
  errorOutput = ''
  readonly #server: StdioServer
  readonly #workspace: string
  readonly #unread = new ReadBuffer({ maxBufferSize: LIMITS.outputBytes })
  #running: ResultPromise<typeof OPTIONS> | undefined
  #closing: Promise<void> | undefined

  constructor(server: StdioServer, workspace: string) {
    this.#server = server
    this.#workspace = workspace
  }

  async start(): Promise<void> {
    const { command, args, env } = this.#server
    const place = {
      cwd: this.#workspace,
      env: { ...getDefaultEnvironment(), ...smallEnvironment(), ...env },
    }
    const running = execa(command, args, { ...OPTIONS, ...place })
    if (running.pid === undefined) throw (await running).cause
    this.#running = running
    const quote = quotingLongIntegers()
    running.stdout.on('data', (chunk: Buffer) => this.#read(quote(chunk)))
    running.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.errorOutput = (this.errorOutput + text).slice(-STDERR_KEPT)
    })
    void running.then(() => this.onclose?.())
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const input = this.#running?.stdin
    if (!input?.writable) throw new SdkError(SdkErrorCode.NotConnected, 'Not connected')
    // A write fails only when the server has ended, and `onclose` tells of that.
    await new Promise((resolve) => input.write(serializeMessage(message), resolve))
  }

  close(): Promise<void> {
    this.#closing ??= this.#end()
    return this.#closing
  }

  async #end(): Promise<void> {
    const running = this.#running
    if (!running) return
    running.stdin.end()
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      await Promise.race([running, sleep(GRACE_MS, undefined, { ref: false })])
      running.kill(signal)
    }
    // A process that has left the tree may hold the pipes open for ever.
    for (const pipe of [running.stdout, running.stderr]) pipe.destroy()
    await running
  }

  #read(chunk: Buffer): void {
    try {
      this.#unread.append(chunk)
    } catch (error) {
      this.onerror?.(error as Error)
      return
    }
    for (;;) {
      try {
        const message = this.#unread.readMessage()
        if (message === null) return
        this.onmessage?.(message)
      } catch (error) {
        // A line that is no message does not spoil those after it.
        this.onerror?.(error as Error)
      }
    }
  }
}
