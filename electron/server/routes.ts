import { Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { HTTPException } from 'hono/http-exception'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import { parse } from 'yaml'
import { Refusal } from '#shared/errors.ts'
import { LIMITS } from '#shared/limits.ts'
import { excerpt } from '#shared/wording.ts'
import { logError } from '../service/app/log.ts'
import { faultText } from '../service/service.ts'
import { TriggerRefusal } from '../service/triggers/intake.ts'
import { admission } from './admission.ts'
import { fileRoutes } from './file-routes.ts'
import description from './openapi.yaml?raw'
import { type ApiEnv, refuse, refuseTooLarge } from './requests.ts'
import { runRoutes } from './run-routes.ts'
import { taskRoutes } from './task-routes.ts'

const withinLimit = bodyLimit({ maxSize: LIMITS.fileBytes, onError: refuseTooLarge })

function statusOf(error: Error): ContentfulStatusCode {
  if (error instanceof TriggerRefusal && error.reason !== 'reused-key') return error.reason === 'off' ? 409 : 404
  return error instanceof Refusal ? 422 : 500
}

export const routes = new Hono<ApiEnv>({ strict: false })
  .use(admission)
  // A file has a limit of its own, and is streamed.
  .route('/v1', fileRoutes)
  .use(withinLimit)
  .get('/v1/openapi.json', (exchange) =>
    exchange.json({ ...parse(description), servers: [{ url: new URL(exchange.req.url).origin }] }),
  )
  .route('/v1', runRoutes)
  .route('/v1', taskRoutes)
  .notFound(({ req }) => refuse(404, `There is no ${req.method} ${excerpt(req.path)}. See /v1/openapi.json.`))
  .onError((error, exchange) => {
    if (error instanceof HTTPException)
      return error.res ? error.getResponse() : exchange.json({ error: error.message }, error.status)
    if (!(error instanceof Refusal)) logError('The HTTP API', error)
    return exchange.json({ error: faultText(error) }, statusOf(error))
  })
