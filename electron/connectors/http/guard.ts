import { isIP } from 'node:net'
import { type Cause, Refusal } from '#shared/errors.ts'
import type { UserSettings } from '#shared/settings.ts'
import type { Mask } from '../masking.ts'
import { isPublicAddress } from './addresses.ts'

export type WebSettings = UserSettings['web']

export interface Guard {
  web: WebSettings
  /** Awaited before each new host. It may throw `Paused`. */
  permit(host: string): Promise<void>
}

/** What every call over the web is made with. */
export interface WebCall {
  guard: Guard
  mask: Mask
  signal: AbortSignal
}

export function parseAddress(text: string, base?: URL): URL {
  const url = URL.parse(text, base?.href)
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url
  throw new Refusal(`"${text}" is not a web address. One starts with https:// or http://.`)
}

/** As permission rules name it: with no port, brackets or closing dot. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$|\.+$/g, '')
}

/** The first entry that covers a host. `example.com` covers its subdomains too, and `*.example.com` only those. */
export function findDomain(domains: readonly string[], host: string): string | undefined {
  return domains.find((entry) => {
    if (entry.trim() === '*') return true
    // People paste whole addresses.
    const [, wildcard, typed = ''] = /^(?:\w+:\/\/)?(?:(\*\.)|\.)?(.*)$/.exec(entry.trim()) ?? []
    const url = URL.parse(`http://${isIP(typed) === 6 ? `[${typed}]` : typed}`)
    return url !== null && (host.endsWith(`.${hostOf(url)}`) || (!wildcard && host === hostOf(url)))
  })
}

const webRefused = (host: string): Cause => ({ code: 'web_refused', details: { host } })

export function privateRefusal(host: string, address = host): Refusal {
  const subject = address === host ? `${host} is` : `${host} leads to ${address}, which is`
  return new Refusal(
    `${subject} not a public address. To reach it, switch on “Private addresses too” in Settings (web.allow_private).`,
    webRefused(host),
  )
}

/** What can be refused without asking anyone. Where a name leads is only known at connection. */
export function webRefusal(url: URL, web: WebSettings): Refusal | undefined {
  return hostRefusal(hostOf(url), web)
}

export function hostRefusal(host: string, web: WebSettings): Refusal | undefined {
  if (!web.enabled)
    return new Refusal(
      `The web is off. To reach ${host}, switch on “Workflows may use the web” in Settings (web.enabled).`,
      webRefused(host),
    )
  const denying = findDomain(web.deny_domains, host)
  if (denying)
    return new Refusal(
      `${host} is denied by "${denying}" under “Denied hosts” in Settings (web.deny_domains).`,
      webRefused(host),
    )
  if (web.allow_private) return undefined
  const isPrivate = isIP(host) ? !isPublicAddress(host) : /(^|\.)localhost$/.test(host)
  return isPrivate ? privateRefusal(host) : undefined
}

/** Returns if the address may be called. */
export async function admit(url: URL, guard: Guard): Promise<void> {
  const refusal = webRefusal(url, guard.web)
  if (refusal) throw refusal
  await guard.permit(hostOf(url))
}

/** For a call of several requests, which should ask about each host once. */
export function askingOnce(guard: Guard): Guard {
  const answers = new Map<string, Promise<void>>()
  const permit = (host: string): Promise<void> => {
    const answer = answers.get(host) ?? guard.permit(host)
    answers.set(host, answer)
    return answer
  }
  return { web: guard.web, permit }
}

/** For work that calls share, once each has been admitted by its own guard. It must stay at one origin. */
export function alreadyPermitted({ web }: Guard): Guard {
  return { web, permit: async () => undefined }
}
