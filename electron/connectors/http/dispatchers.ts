import { isIP } from 'node:net'
import { Agent, buildConnector, type Dispatcher } from 'undici'
import { withoutEffect } from '#shared/errors.ts'
import { isPublicAddress } from './addresses.ts'
import { privateRefusal, type WebSettings } from './guard.ts'
import { lookUpPublic } from './lookup.ts'

const CONNECT_MS = 30_000

const connectByName = buildConnector({ timeout: CONNECT_MS, lookup: lookUpPublic })

const connectPublic: buildConnector.connector = (options, answer) => {
  // An IP literal is never looked up.
  if (isIP(options.hostname) && !isPublicAddress(options.hostname)) answer(privateRefusal(options.hostname), null)
  else connectByName(options, answer)
}

/** With no connection, nothing was sent. */
function markingFaults(connect: buildConnector.connector): buildConnector.connector {
  return (options, answer) =>
    connect(options, (...outcome) => {
      withoutEffect(outcome[0])
      answer(...outcome)
    })
}

// How long a reply may take is for the step's own time-out to say.
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 }

// Two pools, so that a socket opened under allow_private is not reused once that is off.
const publicOnly = new Agent({ ...PATIENT, connect: markingFaults(connectPublic) })
const anywhere = new Agent({ ...PATIENT, connect: markingFaults(buildConnector({ timeout: CONNECT_MS })) })

export function dispatcherFor({ allow_private }: WebSettings): Dispatcher {
  return allow_private ? anywhere : publicOnly
}
