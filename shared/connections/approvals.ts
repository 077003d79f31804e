import { secretVariable } from '../secrets.ts'
import { type Connection, originsOf, signInSettingsOf } from './connection.ts'
import { secretsOf } from './setting.ts'

// A workspace's approvals note where each connection has sent its secrets, so that an edit cannot send them elsewhere.

const SIGN_IN = 'its sign-in'
const APPROVAL = /^connection\((.+?)\) sends (.+?) to (.+)$/

/** Undefined for a connection that has no secret and no sign-in. */
export function sendingApproval(name: string, connection: Connection): string | undefined {
  const keys = secretsOf(connection).map((key) => secretVariable(key).slice(secretVariable('').length).toLowerCase())
  if (signInSettingsOf(connection)) keys.push(SIGN_IN)
  if (keys.length === 0) return undefined
  return `connection(${name}) sends ${keys.sort().join(', ')} to ${originsOf(connection).join(' and ')}`
}

/** What was approved before that this departs from: for the same connection, or for one of its secrets elsewhere. */
export function departedFrom(approval: string, approved: readonly string[]): string | undefined {
  if (approved.includes(approval)) return undefined
  const [, name, keys = '', recipient] = APPROVAL.exec(approval) ?? []
  return approved.find((earlier) => {
    const [, otherName, otherKeys, otherRecipient] = APPROVAL.exec(earlier) ?? []
    const sharesSecret = otherKeys?.split(', ').some((key) => key !== SIGN_IN && keys.split(', ').includes(key))
    return otherName === name || (sharesSecret && otherRecipient !== recipient)
  })
}

/** For one of the user's own secrets, which every workspace has to ask for. */
export function ownSecretApproval(key: string, recipient: string): string {
  return `secret(${key.toLowerCase()}) to ${recipient}`
}
