import { Refusal } from '#shared/errors.ts'
import { findDomain, hostOf } from './guard.ts'

/** Answers as a PAC file does: `DIRECT`, or `PROXY host:port; …`. */
type SystemProxy = (address: string) => Promise<string>

const SCHEMES: Record<string, string> = { PROXY: 'http', HTTPS: 'https', SOCKS5: 'socks5', SOCKS: 'socks4' }
const KNOWN = /^(https?|socks(4a?|5h?)?):$/

let askSystem: SystemProxy | undefined

/** Only the app can ask the system. A command goes by the variables alone. */
export function followSystemProxy(ask: SystemProxy | undefined): void {
  askSystem = ask
}

function variable(name: string): string {
  return (process.env[name.toLowerCase()] || process.env[name] || '').trim()
}

function isExempt(url: URL): boolean {
  const port = url.port || (url.protocol === 'https:' ? '443' : '80')
  const entries = variable('NO_PROXY').match(/[^,\s]+/g) ?? []
  const hosts = entries.filter((entry) => (/^[^:]+:(\d+)$/.exec(entry)?.[1] ?? port) === port)
  return findDomain(hosts, hostOf(url)) !== undefined
}

/** The proxy that the variables, or else the system, name for an address. */
export async function proxyFor(url: URL): Promise<URL | undefined> {
  if (isExempt(url)) return undefined
  const name = [url.protocol === 'http:' ? 'HTTP_PROXY' : 'HTTPS_PROXY', 'ALL_PROXY'].find(variable)
  if (name) {
    const proxy = URL.parse(variable(name).replace(/^(?!\w+:\/\/)/, 'http://'))
    if (proxy && KNOWN.test(proxy.protocol)) return proxy
    // Its value may hold a password.
    throw new Refusal(`The variable ${name} needs an address such as http://proxy.example.com:3128.`)
  }
  const [kind = '', address] = (await askSystem?.(url.href))?.split(/[\s;]+/) ?? []
  return SCHEMES[kind] ? new URL(`${SCHEMES[kind]}://${address}`) : undefined
}
