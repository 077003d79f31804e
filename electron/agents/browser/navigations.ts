import type { Browser } from 'playwright-core'

/**
 * Holds each tab's navigation until `admit` has returned, and cancels it if that throws, leaving the page as it was.
 * Playwright's own routes would miss the later hops of a redirect.
 */
export async function holdNavigations(browser: Browser, admit: (address: string) => Promise<void>): Promise<void> {
  const session = await browser.newBrowserCDPSession()

  // A tab's top frame has the tab's id. What an inner frame loads is a part of the page, like its images.
  async function isTab(frameId: string): Promise<boolean> {
    const { targetInfos } = await session.send('Target.getTargets')
    return targetInfos.some(({ targetId, type }) => targetId === frameId && type === 'page')
  }

  session.on('Fetch.requestPaused', async ({ requestId, frameId, request }) => {
    try {
      if (await isTab(frameId)) await admit(request.url)
      await session.send('Fetch.continueRequest', { requestId })
    } catch {
      // The tab, or the whole browser, may have closed meanwhile.
      await session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }).catch(() => undefined)
    }
  })
  await session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] })
}
