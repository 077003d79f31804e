import {
  Client,
  ProtocolError,
  type RequestOptions,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  type StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client'
import { codeOf, isWithoutEffect, messageOf, present, Refusal, toFailure, withoutEffect } from '#shared/errors.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { excerpt } from '#shared/wording.ts'
import { fileFault } from '../../workspace/files.ts'
import { turnsDown } from '../http/faults.ts'
import { alreadyPermitted, type WebCall } from '../http/guard.ts'
import { Mask } from '../masking.ts'
import type { SignIn } from '../sign-in/kept.ts'
import { SharedWork, untilAborted } from '../waiting.ts'
import { MCP_FILE, type McpServer } from './config.ts'
import { httpTransport, STREAM_LOST } from './http.ts'
import { ResultValidator } from './numbers.ts'
import { StdioTransport } from './stdio.ts'

/** A server of a workspace, with its secrets filled in. */
export type McpTarget = { workspace: string; name: string; server: McpServer; signIn?: SignIn }

export type McpWork<T> = (client: Client, options: RequestOptions) => Promise<T>

/** The server has forgotten the session, and so did nothing. */
export class SessionLost extends Error {}

/** The longest that a timer can be. Time-outs are the step's business, not the SDK's. */
const NO_TIMEOUT = 2 ** 31 - 1
/** Long enough for npx to download a server. */
const START_MS = 300_000
/** How a server of a later revision may answer `initialize`. */
const NO_SUCH_REQUEST = [400, 404, 405]
const GOODBYE_MS = 300
const STDERR_SHOWN = 1000

/** One running server. */
export class McpSession {
  /** All that the server was ever given, since it may repeat in one call what it heard in another. */
  readonly mask = new Mask()
  readonly #target: McpTarget
  readonly #call: WebCall
  #client: Client | undefined
  #transport: StdioTransport | StreamableHTTPClientTransport | undefined
  readonly #started: SharedWork<void>
  readonly #ended = new AbortController()
  readonly #onClosed: () => void
  #refusal: Refusal | undefined
  #calls = 0
  #isRetired = false
  #closing: Promise<void> | undefined

  constructor(target: McpTarget, { guard, mask }: WebCall, onClosed: () => void) {
    this.#target = target
    this.#onClosed = onClosed
    this.mask.include(mask)
    this.#call = { guard: alreadyPermitted(guard), mask: this.mask, signal: this.#ended.signal }
    this.#started = new SharedWork((signal) => this.#start(signal))
  }

  /**
   * Up to 2025 a session begins with `initialize`, and some servers exit or fall silent on anything else. From
   * 2026-07-28 there is no such request. So it goes first, and a server that turns it down is asked what it speaks.
   */
  async #start(signal: AbortSignal): Promise<void> {
    try {
      await this.#connect('legacy', signal)
    } catch (error) {
      const isTurnedDown =
        error instanceof SdkHttpError
          ? NO_SUCH_REQUEST.includes(error.status)
          : error instanceof ProtocolError && error.code !== STREAM_LOST
      if (!isTurnedDown) throw error
      await this.#transport?.close()
      await this.#connect('auto', signal)
    }
  }

  async #connect(mode: 'legacy' | 'auto', signal: AbortSignal): Promise<void> {
    if (this.#closing) throw new SdkError(SdkErrorCode.ConnectionClosed, 'Closed')
    const { server, workspace, signIn } = this.#target
    const options = { jsonSchemaValidator: new ResultValidator(), versionNegotiation: { mode } }
    const client = new Client({ name: 'stepwell', version: '1' }, options)
    this.#client = client
    this.#transport =
      'url' in server ? httpTransport(server, signIn, this.#call) : new StdioTransport(server, workspace)
    client.onerror = (error) => this.#noteOverflow(error)
    await client.connect(this.#transport, { signal, timeout: START_MS })
    client.onclose = () => this.retire()
  }

  get isUsable(): boolean {
    return !this.#isRetired && !this.#started.hasFailed
  }

  /** Its errors are masked only where they are shortened: the caller masks the rest. */
  async use<T>(work: McpWork<T>, signal: AbortSignal): Promise<T> {
    const either = AbortSignal.any([signal, this.#ended.signal])
    let hasStarted = false
    this.#calls++
    try {
      await this.#started.wait(either)
      hasStarted = true
      return await untilAborted(work(present(this.#client), { signal, timeout: NO_TIMEOUT }), either)
    } catch (error) {
      const isAnswer = error instanceof ProtocolError && error.code !== STREAM_LOST
      const isHttp = 'url' in this.#target.server
      if (this.#started.hasFailed || (isHttp && !isAnswer && !signal.aborted)) this.#isRetired = true
      const isTurnedDown = isWithoutEffect(error) || (error instanceof SdkHttpError && turnsDown(error.status))
      throw this.#refusal ?? withoutEffect(this.#explain(error, hasStarted), !hasStarted || isTurnedDown)
    } finally {
      this.#calls--
      if (this.#isRetired) this.retire()
    }
  }

  /** Takes no new calls, and closes when those under way have finished. */
  retire(): void {
    this.#isRetired = true
    if (this.#calls === 0) void this.close()
  }

  close(): Promise<void> {
    this.#isRetired = true
    // Put off, since closing the transport comes back here through `onclose`.
    this.#closing ??= Promise.resolve()
      .then(() => this.#shutDown())
      .finally(this.#onClosed)
    return this.#closing
  }

  async #shutDown(): Promise<void> {
    const transport = this.#transport
    if (transport && !(transport instanceof StdioTransport)) {
      await untilAborted(transport.terminateSession(), AbortSignal.timeout(GOODBYE_MS)).catch(() => undefined)
    }
    this.#ended.abort(new SdkError(SdkErrorCode.ConnectionClosed, 'Closed'))
    await transport?.close().catch(() => undefined)
  }

  /** A reply past the limit reaches us only here, and over HTTP the SDK would ask for it again. */
  #noteOverflow(error: Error): void {
    if (error.cause instanceof Refusal) this.#refusal = error.cause
    else if (error.message.startsWith('ReadBuffer exceeded')) {
      this.#refusal = new Refusal(
        `The reply from the MCP server "${this.#target.name}" is larger than the ${megabytes(LIMITS.outputBytes)} that one step can give.`,
      )
    } else return
    void this.close()
  }

  #explain(error: unknown, hasStarted: boolean): unknown {
    if (error instanceof Refusal || !(error instanceof Error) || toFailure(error).code === 'signed_out') return error
    const { name, server } = this.#target
    const subject = `The MCP server "${name}"`
    if ('command' in server && 'syscall' in error && String(error.syscall).startsWith('spawn')) {
      const fault = codeOf(error) === 'ENOENT' ? 'was not found' : `cannot be run: ${fileFault(error)}`
      return new Refusal(`${subject} cannot start: the command "${server.command}" ${fault}. Check it in ${MCP_FILE}.`)
    }
    const said =
      error instanceof SyntaxError ? 'Its reply is not JSON.' : excerpt(this.mask.text(messageOf(error)), 500)
    if (error instanceof SdkHttpError) {
      const message = `${subject} answered with status ${error.status}: ${said.replace(/^Error POSTing to endpoint: ?/, '')}`
      const isSessionLost = hasStarted && (error.status === 404 || (error.status === 400 && /session/i.test(said)))
      return isSessionLost ? new SessionLost(message) : new Error(message)
    }
    const hasStopped =
      (error instanceof SdkError && [SdkErrorCode.ConnectionClosed, SdkErrorCode.NotConnected].includes(error.code)) ||
      (error instanceof ProtocolError && error.code === STREAM_LOST)
    if (hasStarted && !hasStopped) return new Error(`${subject} failed: ${said}`)
    const errorOutput = this.#transport instanceof StdioTransport ? this.#transport.errorOutput : ''
    const stderr = this.mask.text(errorOutput).trim().slice(-STDERR_SHOWN).toWellFormed()
    const what = hasStopped
      ? `stopped ${hasStarted ? 'before it answered' : 'as it started'}.`
      : `did not start: ${said}`
    return new Error(`${subject} ${what}${stderr && ` The end of its error output:\n${stderr}`}`)
  }
}
