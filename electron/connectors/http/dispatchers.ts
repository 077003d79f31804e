import { isIP } from 'node:net'
import { Agent, buildConnector, type Dispatcher } from 'undici'
import { withoutEffect } from '#shared/errors.ts'
import { isPublicAddress } from './addresses.ts'
import { throughProxy } from './dial.ts'
import { privateRefusal, type WebSettings } from './guard.ts'
import { lookUpPublic } from './lookup.ts'

const CONNECT_MS = 30_000

/** Connects directly or through the proxy. */
export function connector({ isGuarded = false } = {}): buildConnector.connector {
  const connect = buildConnector({ timeout: CONNECT_MS, ...(isGuarded && { lookup: lookUpPublic }) })
  return (options, done) => {
    const answer: buildConnector.Callback = (...outcome) => {
      // With no connection, nothing was sent.
      withoutEffect(outcome[0])
      done(...outcome)
    }
    const [host, isPlainHttp] = [options.hostname, options.protocol === 'http:']
    // An IP literal is never looked up.
    if (isGuarded && isIP(host) && !isPublicAddress(host)) return answer(privateRefusal(host), null)
    throughProxy({ host, port: Number(options.port || (isPlainHttp ? 80 : 443)), isPlainHttp, isGuarded })
      .then((httpSocket) =>
        httpSocket && isPlainHttp ? answer(null, httpSocket) : connect({ ...options, httpSocket }, answer),
      )
      .catch((error: Error) => answer(error, null))
  }
}

// How long a reply may take is for the step's own time-out to say.
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 }

// Two pools, so that a socket opened under allow_private is not reused once that is off.
const publicOnly = new Agent({ ...PATIENT, connect: connector({ isGuarded: true }) })
const anywhere = new Agent({ ...PATIENT, connect: connector() })

export function dispatcherFor({ allow_private }: WebSettings): Dispatcher {
  return allow_private ? anywhere : publicOnly
}
