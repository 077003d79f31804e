import { Hono } from 'hono'
import { z } from 'zod'
import { present, Refusal } from '#shared/errors.ts'
import { timestamp } from '#shared/moment.ts'
import { hasEnded } from '#shared/run/events.ts'
import { type RunLog, readOn } from '#shared/run/log.ts'
import { flag, group, keysAndValues, text } from '#shared/schema/schemas.ts'
import { excerpt, suggestion } from '#shared/wording.ts'
import { workflowNames } from '../workspace/workflow-files.ts'
import { offeredWorkflows } from './offers.ts'
import {
  type ApiEnv,
  bodyOf,
  countOf,
  type Exchange,
  flagOf,
  jsonIn,
  leaving,
  mediaTypeOf,
  refuse,
  textOf,
  workspaceOf,
} from './requests.ts'
import { streamChanges } from './streaming.ts'

const USUAL_LIMIT = '100'
const STOP_WAIT_MS = 10_000

const runRequest = group({
  workflow: text,
  input: z.string('needs text.').default(''),
  inputs: keysAndValues.default({}),
  cluster: flag.optional(),
})

function keyOf({ req }: Exchange): string | undefined {
  return req.header('idempotency-key') || undefined
}

function runOf({ req, env }: Exchange): string {
  try {
    return env.service.runs.row(present(req.param('run'))).id
  } catch (error) {
    if (error instanceof Refusal) refuse(404, error.message)
    throw error
  }
}

/** Resolves once the run has ended or is waiting. A caller who leaves does not stop it. */
async function rest(exchange: Exchange, run: string, giveUpAt = Number.POSITIVE_INFINITY): Promise<void> {
  const { runs } = exchange.env.service
  const left = leaving(exchange)
  while (!left.aborted && runs.goOn(run) === 'running' && Date.now() < giveUpAt) await runs.nextLook()
  if (left.aborted) refuse(408, 'The request was broken off. The run goes on.')
}

/** The reply to whatever sets a run going: its id at once, or with `wait` its receipt. */
export async function setGoing(exchange: Exchange, start: () => Promise<string>): Promise<Response> {
  const waits = flagOf(exchange, 'wait')
  const run = await start()
  exchange.header('Location', `/v1/runs/${run}`)
  if (!waits) return exchange.json({ run }, 202)
  await rest(exchange, run)
  return receiptReply(exchange, run)
}

function receiptReply(exchange: Exchange, run: string): Response {
  return exchange.json<object>(exchange.env.service.runs.receipt(run))
}

function watchRun(exchange: Exchange): Response {
  const { runs } = exchange.env.service
  const run = runOf(exchange)
  let told = countOf(exchange.req.header('last-event-id') ?? '0', 'Last-Event-ID')
  let reading: RunLog | undefined
  return streamChanges(exchange, 'runs', async (stream, left) => {
    for (let hasMore = true; hasMore; ) {
      const update = runs.follow(run, reading?.length ?? 0)
      reading = present(readOn(reading, update.events))
      hasMore = update.hasMore
    }
    for (const { at, step, type, message } of present(reading).log.slice(told)) {
      const data = JSON.stringify({ time: timestamp(at), step, type, message })
      await stream.writeSSE({ id: String(++told), data })
    }
    if (left.aborted || !hasEnded(present(reading).run.status)) return false
    await stream.writeSSE({ event: 'receipt', data: JSON.stringify(runs.receipt(run)) })
    return true
  })
}

export const runRoutes = new Hono<ApiEnv>()
  .get('/workflows', async (exchange) => exchange.json<object>(await offeredWorkflows(workspaceOf(exchange))))

  .get('/runs', (exchange) => {
    const { workflow, limit = USUAL_LIMIT } = exchange.req.query()
    const heads = exchange.env.service.runs.heads(workspaceOf(exchange), workflow, countOf(limit, 'limit'))
    return exchange.json<object>(heads)
  })

  .post('/runs', async (exchange) => {
    const workspace = workspaceOf(exchange)
    const { workflow, input, inputs, cluster } = await bodyOf(exchange, runRequest)
    const [name, names] = [workflow.replace(/^\//, ''), workflowNames(workspace)]
    if (!names.includes(name)) refuse(404, `There is no workflow "${excerpt(name)}".${suggestion(name, names)}`)
    const request = { workspace, name, origin: 'api' as const, input, inputs, cluster }
    if (cluster) await exchange.env.service.clusters.connect(workspace)
    return setGoing(exchange, () => exchange.env.service.runs.start(request, keyOf(exchange)))
  })

  .get('/runs/:run', async (exchange) => {
    const run = runOf(exchange)
    if (flagOf(exchange, 'wait')) await rest(exchange, run)
    return receiptReply(exchange, run)
  })

  .get('/runs/:run/events', watchRun)

  .post('/runs/:run/stop', async (exchange) => {
    const run = runOf(exchange)
    exchange.env.service.runs.stop(run)
    await rest(exchange, run, Date.now() + STOP_WAIT_MS)
    return receiptReply(exchange, run)
  })

  .post('/webhooks/:worker', async (exchange) => {
    const workspace = workspaceOf(exchange)
    const body = await textOf(exchange)
    if (body !== '' && /(^|\+)json$/.test(mediaTypeOf(exchange).subtype)) jsonIn(body)
    const { triggers } = exchange.env.service
    const key = keyOf(exchange)
    return setGoing(exchange, () => triggers.receiveWebhook(workspace, exchange.req.param('worker'), body, key))
  })
