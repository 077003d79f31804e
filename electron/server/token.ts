import { hash, randomBytes, timingSafeEqual } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { codeOf, Refusal } from '#shared/errors.ts'
import { fileFault } from '../workspace/files.ts'
import { homeFolder } from '../workspace/home.ts'
import { createWhole, writeWhole } from '../workspace/writing.ts'

const SHORTEST = 16

/** A file, since a machine with no display has no keychain. No workflow may read Stepwell's own folder. */
export function tokenFile(): string {
  return path.join(homeFolder(), 'api-token')
}

function writeToken(write: (text: string) => void): void {
  try {
    fs.mkdirSync(homeFolder(), { recursive: true, mode: 0o700 })
    write(`stepwell_${randomBytes(24).toString('hex')}\n`)
  } catch (error) {
    // Another process has just made the first one, and may have handed it out.
    if (codeOf(error) === 'EEXIST' && fs.existsSync(tokenFile())) return
    throw new Refusal(`${tokenFile()} cannot be written: ${fileFault(error)}.`)
  }
}

export function renewToken(): string {
  writeToken((text) => writeWhole(tokenFile(), text, { mode: 0o600 }))
  return apiToken()
}

/** Made on first use. It is read each time, so that a renewal holds at once in every process. */
export function apiToken(): string {
  if (!fs.existsSync(tokenFile())) writeToken((text) => createWhole(tokenFile(), text, 0o600))
  let token: string
  try {
    token = fs.readFileSync(tokenFile(), 'utf8').trim()
  } catch (error) {
    throw new Refusal(`${tokenFile()} cannot be read: ${fileFault(error)}.`)
  }
  if (token.length >= SHORTEST && /^[\w.~+/=-]+$/.test(token)) return token
  throw new Refusal(
    `${tokenFile()} needs one word of ${SHORTEST} or more letters and digits, as UTF-8 text. Renew the token to mend it.`,
  )
}

export function isApiToken(given: string): boolean {
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', apiToken(), 'buffer'))
}
