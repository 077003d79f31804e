import {
  type Cause,
  codeOf,
  isWithoutEffect,
  messageOf,
  Refusal,
  StepwellError,
  toFailure,
  withoutEffect,
} from '#shared/errors.ts'
import { own } from '#shared/value.ts'

const FAULTS = {
  ENOTFOUND: 'there is no host of that name',
  EAI_AGAIN: 'its name could not be looked up; check the network',
  ECONNREFUSED: 'nothing is listening there',
  ECONNRESET: 'it closed the connection',
  EPIPE: 'it closed the connection',
  UND_ERR_SOCKET: 'it closed the connection',
  UND_ERR_RES_CONTENT_LENGTH_MISMATCH: 'it closed the connection',
  ETIMEDOUT: 'the connection timed out',
  UND_ERR_CONNECT_TIMEOUT: 'the connection timed out',
  EHOSTUNREACH: 'there is no route to it',
  ENETUNREACH: 'there is no route to it',
  ERR_SSL_WRONG_VERSION_NUMBER: 'it does not speak TLS on that port',
  Z_DATA_ERROR: 'its compression is damaged',
  Z_BUF_ERROR: 'its compressed data ends early',
}

/** Why a connection failed, to follow a colon. */
export function networkFault(error: unknown): string {
  const code = codeOf(error) ?? ''
  const said = (messageOf(error) || code).trim().replace(/\.$/, '')
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) return `its certificate is not trusted (${said})`
  return own(FAULTS, code) ?? said
}

/** Puts what was being done before the cause. Refusals say enough already, and `Paused` is no failure. */
export function explained(doing: string, error: unknown, cause: Cause = toFailure(error)): unknown {
  if (error instanceof Refusal || !(error instanceof Error)) return error
  return withoutEffect(new StepwellError(`${doing}: ${networkFault(error)}.`, cause), isWithoutEffect(error))
}

/** Whether a status says that the request was not carried out. A 500 may come halfway, and a 502 or 504 from a proxy. */
export function turnsDown(status: number): boolean {
  return (status >= 400 && status < 500) || status === 501 || status === 503
}
