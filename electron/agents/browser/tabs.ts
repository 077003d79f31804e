import { setTimeout as sleep } from 'node:timers/promises'
import type { BrowserContext, Locator, Page, Request } from 'playwright-core'
import { Refusal } from '#shared/errors.ts'
import { Paused } from '#shared/run/context.ts'
import { explained } from '../../connectors/http/faults.ts'
import { admit, type Guard, hostOf, parseAddress } from '../../connectors/http/guard.ts'
import { browserFault } from './launch.ts'
import type { GuardedProxy } from './proxy.ts'

export type PageView = { url: string; snapshot: string }

const QUIET_MS = 250
/** Some pages never fall quiet. */
const SETTLE_MS = 3000

/** The open tabs, of which the newest is the one acted on. */
export class Tabs {
  readonly #context: BrowserContext
  readonly #guard: Guard
  readonly #proxy: GuardedProxy
  readonly #permitted = new Set<string>()
  readonly #loading = new Set<Request>()
  readonly #asking = new Set<Promise<void>>()
  /** Navigations that a page began by itself, between actions. */
  readonly #held: (() => void)[] = []
  #faults: unknown[] = []
  #isActing = false
  #lastStir = 0

  constructor(context: BrowserContext, guard: Guard, proxy: GuardedProxy) {
    this.#context = context
    this.#guard = guard
    this.#proxy = proxy
    const ended = (request: Request): void => {
      this.#loading.delete(request)
      this.#lastStir = performance.now()
    }
    context.on('request', (request) => this.#loading.add(request))
    context.on('requestfinished', ended).on('requestfailed', ended)
    context.on('page', (page) => {
      page.on('download', () => this.#faults.push(new Refusal('That is a file to download, and downloads are off.')))
      page.on('requestfailed', (request) => {
        if (request.isNavigationRequest() && request.frame() === page.mainFrame()) this.#noteFailure(request)
      })
    })
  }

  #noteFailure(request: Request): void {
    const said = request.failure()?.errorText ?? ''
    if (said === 'net::ERR_ABORTED') return
    const cause = this.#proxy.faults.get(hostOf(new URL(request.url()))) ?? new Error(said)
    this.#faults.push(explained(`${request.url()} cannot be opened`, cause))
  }

  /** Returns if a tab may go there. A question is only raised during an action, which can carry `Paused` out. */
  async admit(address: string): Promise<void> {
    const url = URL.parse(address)
    if (url && this.#permitted.has(hostOf(url))) return
    if (!this.#isActing) await new Promise<void>((resolve) => this.#held.push(resolve))
    const asking = this.#ask(address)
    this.#asking.add(asking)
    await asking.finally(() => this.#asking.delete(asking))
  }

  async #ask(address: string): Promise<void> {
    try {
      const url = parseAddress(address)
      await admit(url, this.#guard)
      this.#permitted.add(hostOf(url))
    } catch (error) {
      this.#faults.push(error)
      throw error
    } finally {
      this.#lastStir = performance.now()
    }
  }

  async #page(): Promise<Page> {
    return this.#context.pages().at(-1) ?? this.#context.newPage()
  }

  async #settle(): Promise<void> {
    this.#lastStir = performance.now()
    const deadline = this.#lastStir + SETTLE_MS
    const isBusy = (): boolean => this.#loading.size > 0 || performance.now() - this.#lastStir < QUIET_MS
    while (isBusy() && performance.now() < deadline && this.#faults.length === 0) await sleep(25)
    await Promise.allSettled(this.#asking)
    // A request that is still open by now is a stream, which the next action should not wait for.
    this.#loading.clear()
  }

  /** Does something to the page, and gives what it shows once it has settled. */
  async act(action: (page: Page) => Promise<unknown>): Promise<PageView> {
    this.#isActing = true
    for (const release of this.#held.splice(0)) release()
    let view: PageView | undefined
    let failure: unknown
    try {
      await action(await this.#page()).finally(() => this.#settle())
      if (this.#faults.length === 0) view = await this.#view()
    } catch (error) {
      failure = error instanceof Refusal ? error : new Error(`The browser could not do that: ${browserFault(error)}.`)
    }
    this.#isActing = false
    await Promise.allSettled(this.#asking)
    const faults = this.#faults
    this.#faults = []
    if (view && faults.length === 0) return view
    // A pop-up that was stopped is empty, and would hide the page that opened it.
    for (const page of this.#context.pages().slice(1)) if (!/^https?:/.test(page.url())) await page.close()
    throw faults.find((fault) => fault instanceof Paused) ?? faults[0] ?? failure
  }

  async #view(): Promise<PageView> {
    const page = await this.#page()
    await page.waitForLoadState('domcontentloaded')
    const snapshot = await page.ariaSnapshot({ mode: 'ai' })
    return { url: page.url(), snapshot }
  }
}

/** `ref` is a model's text, so it must not be read as any other kind of selector. */
export async function elementAt(page: Page, ref: string): Promise<Locator> {
  const element = /^(f\d+)?e\d+$/.test(ref) ? page.locator(`aria-ref=${ref}`) : undefined
  if (element && (await element.count().catch(() => 0)) > 0) return element
  throw new Refusal(`Nothing on the page has the ref "${ref}". Read the page again, and use a ref that it shows.`)
}
