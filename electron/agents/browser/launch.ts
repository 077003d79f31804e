import type { Browser, BrowserContext } from 'playwright-core'
import { messageOf } from '#shared/errors.ts'
import { smallEnvironment } from '../../connectors/processes/environment.ts'
import { findBrowser } from './installed.ts'

const ACTION_MS = 10_000
const NAVIGATION_MS = 45_000

const SWITCHES = [
  '--disable-background-networking',
  // Pages leave their look-ups to the proxy. With none of its own, the browser cannot call its maker either.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  // UDP would go round the proxy. Chrome and its headless shell spell the second switch differently.
  '--disable-quic',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
]

/** A link such as mailto: makes no request, and would start another program. */
const STAY_ON_THE_WEB = `globalThis.navigation?.addEventListener('navigate', (event) => {
  if (!/^(https?|about|blob):/.test(event.destination.url)) event.preventDefault()
})`

/** Playwright's messages start with its own method's name and end with a log. */
export function browserFault(error: unknown): string {
  return (messageOf(error).split('\n')[0] ?? '').replace(/^\w+\.\w+: (Error: )?|\.$/g, '')
}

/** Playwright makes it a profile in a temporary folder, and removes that when it closes. */
export async function launch(): Promise<Browser> {
  const executablePath = findBrowser()
  const { chromium } = await import('playwright-core')
  try {
    return await chromium.launch({
      executablePath,
      headless: true,
      args: SWITCHES,
      env: smallEnvironment(),
      // Chromium refuses to start as root with its sandbox on.
      chromiumSandbox: process.getuid?.() !== 0,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    })
  } catch (error) {
    throw new Error(`The browser ${executablePath} did not start: ${browserFault(error)}.`)
  }
}

export async function newContext(browser: Browser, proxy: string): Promise<BrowserContext> {
  const context = await browser.newContext({
    // Left to itself, Chromium reaches this machine directly.
    proxy: { server: proxy, bypass: '<-loopback>' },
    acceptDownloads: false,
    serviceWorkers: 'block',
  })
  context.setDefaultTimeout(ACTION_MS)
  context.setDefaultNavigationTimeout(NAVIGATION_MS)
  await context.addInitScript(STAY_ON_THE_WEB)
  return context
}
