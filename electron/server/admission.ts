import type { MiddlewareHandler } from 'hono'
import { type ApiEnv, type Exchange, refuse } from './requests.ts'
import { isApiToken } from './token.ts'

function tokenOf({ req }: Exchange): string | undefined {
  return /^Bearer +(\S+)$/i.exec(req.header('authorization') ?? '')?.[1]
}

export function hasToken(exchange: Exchange): boolean {
  return isApiToken(tokenOf(exchange) ?? '')
}

/** A web page can reach loopback too: under its own name if that resolves here, or else with its Origin. */
export const admission: MiddlewareHandler<ApiEnv> = (exchange, next) => {
  const { req, env } = exchange
  const own = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${env.incoming.socket.localPort}`))
  const [host, origin] = [req.header('host')?.toLowerCase(), req.header('origin')?.toLowerCase()]
  if (!own.some((address) => address.host === host))
    refuse(403, `The Host header needs to be ${own.map((address) => address.host).join(' or ')}.`)
  if (origin !== undefined && !own.some((address) => address.origin === origin))
    refuse(403, 'The API takes no request from another Origin, such as a web page.')
  if (hasToken(exchange)) return next()

  exchange.header('WWW-Authenticate', 'Bearer')
  const fault = tokenOf(exchange) ? 'The token is wrong, or has been renewed.' : 'Send "Authorization: Bearer <token>".'
  return refuse(401, `${fault} Copy the token in Settings, or print it with: stepwell token`)
}
