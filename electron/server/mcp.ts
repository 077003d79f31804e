import { Transform } from 'node:stream'
import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server'
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio'
import { Refusal } from '#shared/errors.ts'
import { WORKFLOW_FOLDER } from '#shared/flow/file/name.ts'
import type { Rules } from '#shared/permissions/decide.ts'
import { nextWake, openTasks } from '#shared/run/queries.ts'
import { fromToolArguments } from '#shared/schema/input-schema.ts'
import { type JsonObject, toText } from '#shared/value.ts'
import { excerpt, suggestion } from '#shared/wording.ts'
import manifest from '../../package.json' with { type: 'json' }
import { quotingLongIntegers } from '../connectors/long-integers.ts'
import { faultText, type Service } from '../service/service.ts'
import { WorkspaceCheck } from '../service/workflows/checking.ts'
import { watchBelow } from '../workspace/watching.ts'
import { workflowNames } from '../workspace/workflow-files.ts'
import { GET_RUN, toolResult, workflowTools } from './mcp-tools.ts'

/** Well within the minute after which clients give up. */
const STAYS_FOR_MS = 20_000
const PROGRESS_EVERY_MS = 1000

export interface McpOffer {
  service: Service
  workspace: string
  /** For every run that a tool starts. */
  rules: Rules
}

/** One client's calls, which this process drives as the `run` command would. */
class ToolCalls {
  readonly #offer: McpOffer
  isClosed = false

  constructor(offer: McpOffer) {
    this.#offer = offer
  }

  async call(name: string, given: JsonObject, context: ServerContext): Promise<CallToolResult> {
    const names = workflowNames(this.#offer.workspace)
    if (name !== GET_RUN.name && !names.includes(name)) {
      const message = `There is no workflow "${excerpt(name)}".${suggestion(name, names)}`
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, message)
    }
    try {
      return await (name === GET_RUN.name ? this.#getRun(given, context) : this.#run(name, given, context))
    } catch (error) {
      return { content: [{ type: 'text', text: faultText(error) }], isError: true }
    }
  }

  async #run(name: string, given: JsonObject, context: ServerContext): Promise<CallToolResult> {
    const { service, workspace, rules } = this.#offer
    const { workflow } = await new WorkspaceCheck(workspace).one({ name })
    const inputs = fromToolArguments(workflow?.inputs ?? [], given)
    const run = await service.runs.start({ workspace, name, origin: 'mcp', rules, ...inputs })
    try {
      return await this.#follow(run, context)
    } finally {
      // Cancelling is the client's Stop. One that only goes away leaves the run for the app to take up.
      if (context.mcpReq.signal.aborted && !this.isClosed) service.runs.stop(run)
    }
  }

  #getRun(given: JsonObject, context: ServerContext): Promise<CallToolResult> {
    const { service, workspace } = this.#offer
    const run = toText(given.run ?? '')
    if (service.runs.row(run).workspace !== workspace) throw new Refusal(`Run ${run} is in another workspace.`)
    return this.#follow(run, context)
  }

  async #follow(id: string, { mcpReq }: ServerContext): Promise<CallToolResult> {
    const { runs } = this.#offer.service
    const progressToken = mcpReq._meta?.progressToken
    const began = Date.now()
    for (let toldAt = began; ; await runs.nextLook()) {
      if (this.isClosed || mcpReq.signal.aborted) throw new Refusal('The call was cancelled.')
      if (runs.goOn(id) !== 'running') {
        const { run } = runs.read(id)
        const wakeAt = run.status === 'waiting' ? nextWake(run) : undefined
        const isDueSoon = openTasks(run).length === 0 && wakeAt !== undefined && wakeAt <= began + STAYS_FOR_MS
        if (run.status !== 'running' && !isDueSoon) return toolResult(runs.receipt(id), wakeAt)
      }
      if (progressToken === undefined || Date.now() - toldAt < PROGRESS_EVERY_MS) continue
      toldAt = Date.now()
      const last = runs.read(id).log.at(-1)
      const message = last && [last.step, excerpt(last.message, 200)].filter(Boolean).join(': ')
      // The protocol wants a number that always grows, and a run has no total: these are its seconds.
      const params = { progressToken, progress: (toldAt - began) / 1000, message }
      await mcpReq.notify({ method: 'notifications/progress', params })
    }
  }
}

/** Offers the workflows as tools on standard input and output, until the client leaves or `ended` resolves. */
export async function serveMcp(offer: McpOffer, ended: Promise<void>): Promise<void> {
  const calls = new ToolCalls(offer)
  let server: Server | undefined
  const quote = quotingLongIntegers()
  const input = process.stdin.pipe(new Transform({ transform: (chunk, _, pass) => pass(null, quote(chunk)) }))
  // The plain server, since the list of tools is read from the disk each time that it is asked for.
  const connection = serveStdio(
    () => {
      const { name, version, productName: title } = manifest
      server = new Server({ name, version, title }, { capabilities: { tools: { listChanged: true } } })
      server.setRequestHandler('tools/list', async () => ({
        tools: [...(await workflowTools(offer.workspace)), GET_RUN],
      }))
      server.setRequestHandler('tools/call', ({ params }, context) =>
        calls.call(params.name, (params.arguments ?? {}) as JsonObject, context),
      )
      return server
    },
    { transport: new StdioServerTransport(input), onerror: (error) => console.error(error.message) },
  )
  const stopWatching = watchBelow(offer.workspace, WORKFLOW_FOLDER, () => {
    server?.sendToolListChanged().catch(() => undefined)
  })

  await new Promise<void>((resolve) => {
    const leave = (): void => {
      calls.isClosed = true
      resolve()
    }
    process.stdin.once('end', leave).once('close', leave)
    process.stdout.once('error', leave)
    void ended.then(leave)
  })
  stopWatching()
  process.stdin.unpipe(input)
  await connection.close()
}
