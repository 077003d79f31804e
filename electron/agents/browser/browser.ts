import type { BrowserContext, Browser as Chromium, Page } from 'playwright-core'
import { type Guard, parseAddress } from '../../connectors/http/guard.ts'
import { untilAborted } from '../../connectors/waiting.ts'
import { launch, newContext } from './launch.ts'
import { holdNavigations } from './navigations.ts'
import { type NetworkRules, startProxy } from './proxy.ts'
import { elementAt, type PageView, Tabs } from './tabs.ts'

export type { PageView }

/** One action at a time. Each gives the page as it then is, with a ref for each element. */
export interface Browser {
  open(url: string): Promise<PageView>
  read(): Promise<PageView>
  click(ref: string): Promise<PageView>
  type(ref: string, text: string, submit?: boolean): Promise<PageView>
  close(): Promise<void>
}

export interface BrowserOptions {
  guard: Guard & NetworkRules
  signal: AbortSignal
  /** Keeps the pages' own scripts from posting anything. */
  onlyReads?: boolean
}

async function blockSending(context: BrowserContext): Promise<void> {
  await context.route('**', (route) =>
    /^(GET|HEAD)$/.test(route.request().method()) ? route.fallback() : route.abort(),
  )
  await context.routeWebSocket(/./, (socket) => socket.close())
}

/** Starts the installed browser, with no window, in a profile that is thrown away. */
export async function openBrowser({ guard, signal, onlyReads }: BrowserOptions): Promise<Browser> {
  signal.throwIfAborted()
  const proxy = await startProxy(guard)
  const launching: Promise<Chromium> = launch()

  let closing: Promise<void> | undefined
  function close(): Promise<void> {
    signal.removeEventListener('abort', close)
    if (!closing) proxy.close()
    closing ??= launching.then((chromium) => chromium.close()).catch(() => undefined)
    return closing
  }

  async function start(): Promise<Tabs> {
    const chromium = await launching
    const context = await newContext(chromium, proxy.address)
    if (onlyReads) await blockSending(context)
    const tabs = new Tabs(context, guard, proxy)
    await holdNavigations(chromium, (address) => tabs.admit(address))
    return tabs
  }

  signal.addEventListener('abort', close)
  const tabs = await untilAborted(start(), signal).catch((error) => {
    void close()
    throw error
  })
  const act = (action: (page: Page) => Promise<unknown>): Promise<PageView> => untilAborted(tabs.act(action), signal)

  return {
    open: (url) =>
      act(async (page) => {
        const { href } = parseAddress(url)
        // Asked first, so that a slow answer does not count against the page's time to load.
        await tabs.admit(href)
        await page.goto(href, { waitUntil: 'domcontentloaded' })
      }),
    read: () => act(async () => undefined),
    click: (ref) => act(async (page) => (await elementAt(page, ref)).click()),
    type: (ref, text, submit = false) =>
      act(async (page) => {
        const field = await elementAt(page, ref)
        const isList = await field.evaluate((element) => element.tagName === 'SELECT')
        await (isList ? field.selectOption(text) : field.fill(text))
        if (submit) await field.press('Enter')
      }),
    close,
  }
}
