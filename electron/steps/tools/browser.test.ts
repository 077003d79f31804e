import { expect, test, vi } from 'vitest'
import { TestWorkspace } from '../../testing/workspace.ts'

const done = vi.hoisted(() => [])

// The real browser has slow tests of its own. This one's only link leads to another host.
vi.mock('../../agents/browser/browser.ts', () => ({
  async openBrowser({ guard }) {
    async function visit(action: string, url: string) {
      await guard.permit(new URL(url).hostname)
      done.push(action)
      return { url, snapshot: `The page at ${url}` }
    }
    return {
      open: (url) => visit(`open ${url}`, url),
      click: (ref) => visit(`click ${ref}`, 'https://b.test/'),
      close: async () => void done.push('close'),
    }
  },
}))

test('after a pause the browser reopens its last address, presses nothing, and the model is told', async () => {
  const space = new TestWorkspace({ flow: { mode: 'ask', nodes: [{ id: 'a', type: 'browser', instructions: 'Go' }] } })
  const click = { calls: [['browser_click', { ref: 'e1' }]] }
  const replies = [{ calls: [['browser_open', { url: 'https://a.test/' }]] }, click, click, 'Found']
  const model = await space.model(() => replies.shift())
  space.settings({ web: { allow_domains: ['a.test'] } })

  const { tasks } = await space.run('flow')
  expect(tasks).toMatchObject([{ title: 'Connect to b.test?' }])
  expect((await space.answer(tasks[0], 'approve')).output).toBe('Found')
  expect(done).toEqual(['open https://a.test/', 'close', 'open https://a.test/', 'click e1', 'close'])
  expect(model.requests[2].results[1]).toMatch(/restarted.*not carried out.*a\.test/s)
})
