import { z } from 'zod'
import { Paused, type StepContext } from '#shared/run/context.ts'
import type { Browser, PageView } from '../../agents/browser/browser.ts'
import type { Tool, ToolResult } from '../../agents/tool-loop.ts'
import { defineTool, offset, pageOf } from './define.ts'

const REOPENED = `The run was interrupted and the browser has been restarted, at its last address. What was typed is gone, and refs may have changed.`
const NOT_REPEATED =
  'This action was not repeated, and may or may not have taken effect before. Look at the page, and decide again.'

function resultOf({ url, snapshot }: PageView, notice?: string, from?: number): ToolResult {
  return { text: pageOf([notice, `Address: ${url}`, snapshot].filter(Boolean).join('\n\n'), from), address: url }
}

/** One step's browser, which starts when it is first used. */
export function browserTools(step: StepContext): { tools: Tool[]; close(): Promise<void> } {
  let browser: Browser | undefined
  let lastAddress: string | undefined
  /** The tool call in hand, which a question about a host belongs to. */
  let caller = step
  /** From a reopening until the model has seen the new page. */
  let hasStaleRefs = false
  let lastQuestion = Promise.resolve()

  /** A page may head for two hosts at once, and a step can wait for only one answer. */
  function permit(host: string): Promise<void> {
    lastQuestion = lastQuestion
      .catch((error: unknown) => (error instanceof Paused ? Promise.reject(error) : undefined))
      .then(() => caller.permit({ kind: 'web', target: host }))
    return lastQuestion
  }

  async function start(context: StepContext): Promise<Browser> {
    caller = context
    if (browser) return browser
    const denyingRule = (host: string): string | undefined => step.ruleBlockingHost(host)
    const { openBrowser } = await import('../../agents/browser/browser.ts')
    browser = await openBrowser({
      guard: { web: step.settings().web, permit, denyingRule },
      signal: step.signal,
      onlyReads: step.isTrial,
    })
    return browser
  }

  /** A browser cannot be replayed. After a pause or a crash, a ref could mean another thing, so nothing is pressed. */
  async function onPage(
    context: StepContext,
    act: (open: Browser) => Promise<ToolResult>,
    isAction = true,
  ): Promise<ToolResult> {
    if (hasStaleRefs && isAction) throw new Error('This was not done, since the browser has just been restarted.')
    if (browser) return act(await start(context))
    if (lastAddress === undefined) throw new Error('No page is open. Call browser_open first.')
    hasStaleRefs = true
    const page = await (await start(context)).open(lastAddress)
    return resultOf(page, isAction ? `${REOPENED} ${NOT_REPEATED}` : REOPENED)
  }

  const ref = z.string().describe('The element’s ref in the latest snapshot.')
  const tools = [
    defineTool(
      'browser_open',
      'Opens an address, and gives a snapshot of the page.',
      { url: z.string() },
      async (context, { url }) => {
        const notice = !browser && lastAddress ? 'The run was interrupted, so this is a new browser.' : undefined
        return resultOf(await (await start(context)).open(url), notice)
      },
    ),
    defineTool('browser_read', 'Gives a snapshot of the page as it is now.', { offset }, (context, input) =>
      onPage(context, async (open) => resultOf(await open.read(), undefined, input.offset), false),
    ),
    defineTool('browser_click', 'Clicks an element of the page.', { ref }, (context, input) =>
      onPage(context, async (open) =>
        resultOf(await context.change('click', `A click on ${lastAddress}`, () => open.click(input.ref))),
      ),
    ),
    defineTool(
      'browser_type',
      'Types into a field of the page.',
      { ref, text: z.string(), submit: z.boolean().default(false).describe('Press Enter afterwards.') },
      (context, input) =>
        onPage(context, async (open) => {
          const typing = { action: `Typing on ${lastAddress}`, details: [{ label: 'The text', text: input.text }] }
          return resultOf(await context.change('type', typing, () => open.type(input.ref, input.text, input.submit)))
        }),
    ),
  ]
  const gave = ({ address }: ToolResult): void => {
    lastAddress = address ?? lastAddress
  }
  const wasRead = (): void => {
    hasStaleRefs = false
  }
  return { tools: tools.map((tool) => ({ ...tool, gave, wasRead })), close: async () => browser?.close() }
}
