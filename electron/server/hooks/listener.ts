import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http'
import { HTTPException } from 'hono/http-exception'
import { Refusal } from '#shared/errors.ts'
import type { HookAccess } from '#shared/triggers/hook.ts'
import { own } from '#shared/value.ts'
import { Mask } from '../../connectors/masking.ts'
import { logError } from '../../service/app/log.ts'
import { faultText } from '../../service/service.ts'
import { type Hook, type Intake, TriggerRefusal } from '../../service/triggers/intake.ts'
import { type Listening, openPort } from '../port.ts'
import { refuse } from '../requests.ts'
import { BodyReader } from './bodies.ts'
import { answerForm, refuseForm } from './form-route.ts'
import { send } from './responses.ts'
import { SENDERS } from './senders.ts'
import type { Admitted, Patience, Visit } from './visit.ts'
import { answerWebhook } from './webhook-route.ts'

// The port is open to strangers. It has two routes, and a refusal says nothing but its status: the reason goes to the
// trigger's list of deliveries.

const PATIENCE: Patience = { stallMs: 15_000, replyMs: 60_000 }
const MOST_CONNECTIONS = 2000
const RETRY_AFTER_SECONDS = 30

interface Route {
  methods: string[]
  answer(visit: Admitted): Promise<void>
  refuse(response: ServerResponse, status: number): void
}

function refusePlainly(response: ServerResponse, status: number): void {
  send(response, status, status === 500 ? '' : STATUS_CODES[status])
}

const ROUTES: Record<HookAccess['route'], Route> = {
  hooks: { methods: ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'], answer: answerWebhook, refuse: refusePlainly },
  forms: { methods: ['GET', 'HEAD', 'POST'], answer: answerForm, refuse: refuseForm },
}

function statusOf(error: unknown): number {
  if (error instanceof HTTPException) return error.status
  if (error instanceof TriggerRefusal && error.reason === 'busy') return 429
  if (error instanceof TriggerRefusal && error.reason === 'reused-key') return 422
  // It is off or cannot run, which another try may find mended.
  return error instanceof Refusal ? 503 : 500
}

const masks = new Map<string, Mask>()

function maskOf(secret: string): Mask {
  const mask = masks.get(secret) ?? new Mask([secret])
  masks.set(secret, mask)
  return mask
}

/** The one among them whose secret the sender has. Otherwise it fails as the first does. */
async function admit(visit: Visit, hooks: readonly Hook[]): Promise<Admitted> {
  const faults: unknown[] = []
  for (const hook of hooks) {
    try {
      const [sender, secret] = [SENDERS[hook.verify], (await visit.intake.secretOf(hook)).trim()]
      const raw = sender.signsBody ? await visit.raw() : Buffer.alloc(0)
      const fault = secret === '' ? 'The secret is blank.' : sender.fault(visit, secret, raw)
      return fault ? refuse(401, fault) : { ...visit, hook, mask: maskOf(secret) }
    } catch (error) {
      faults.push(error)
    }
  }
  throw faults[0]
}

function placeOf(path: string): { route: string; name: string } | undefined {
  const [, route, name] = /^\/(\w+)\/([^/]+)\/?$/.exec(path) ?? []
  try {
    return route && name ? { route, name: decodeURIComponent(name) } : undefined
  } catch {
    return undefined
  }
}

async function serve(visit: Visit, path: string, isClosed: () => boolean): Promise<void> {
  const { request, response, intake } = visit
  const place = placeOf(path)
  const route = place && own(ROUTES, place.route)
  if (!route) return refusePlainly(response, 404)
  if (!route.methods.includes(request.method ?? ''))
    return send(response, 405, STATUS_CODES[405], { allow: route.methods.join(', ') })
  let hook: Hook | undefined
  try {
    const hooks = intake.find(place.name).filter((one) => one.route === place.route)
    hook = hooks[0]
    if (!hook) return route.refuse(response, 404)
    const admitted = await admit(visit, hooks)
    hook = admitted.hook
    await route.answer(admitted)
  } catch (error) {
    if (isClosed()) return
    const status = statusOf(error)
    if (status === 500) logError('The hooks port', error)
    const isSample = hook?.isListening && error instanceof TriggerRefusal && error.reason === 'off'
    if (hook) intake.note(hook, { outcome: faultText(error), ...(!isSample && { isRefused: true }) })
    if (response.headersSent) return void response.destroy()
    if (status === 408) response.setHeader('connection', 'close')
    if (status === 429 || status === 503) response.setHeader('retry-after', RETRY_AFTER_SECONDS)
    route.refuse(response, status)
  }
}

/** Offers webhooks and forms, and nothing else, under any `Host`. */
export function listenForHooks(intake: Intake, port: number, patience = PATIENCE): Promise<Listening> {
  const closing = new AbortController()
  const bodies = new BodyReader()
  const isClosed = (): boolean => closing.signal.aborted

  function visit(request: IncomingMessage, response: ServerResponse): void {
    const [, path = '', query] = /^([^?]*)(.*)/s.exec(request.url ?? '') ?? []
    const dealtWith = Promise.withResolvers<void>()
    let raw: Promise<Buffer> | undefined
    function letBodyGo(): void {
      raw = undefined
      dealtWith.resolve()
    }
    const asked: Visit = {
      request,
      response,
      intake,
      patience,
      query: new URLSearchParams(query),
      header: (name) => String(request.headers[name] ?? ''),
      hasLeft: () => isClosed() || response.destroyed,
      raw: () => (raw ??= bodies.read(request, patience.stallMs, dealtWith.promise)),
      letBodyGo,
    }
    void serve(asked, path, isClosed).finally(letBodyGo)
  }

  const server = createServer(
    {
      headersTimeout: patience.stallMs,
      connectionsCheckingInterval: Math.ceil(patience.stallMs / 5),
      // Longer than a tunnel keeps an idle connection, or a delivery could be sent down one just as it closes.
      keepAliveTimeout: 100_000,
    },
    visit,
  )
  server.maxConnections = MOST_CONNECTIONS
  return openPort(server, port, closing)
}
