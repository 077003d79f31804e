import { beforeEach, expect, test, vi } from 'vitest'
import { TestWorkspace } from '../../testing/workspace.ts'

const done = vi.hoisted(() => [])
beforeEach(() => void done.splice(0))

// The real browser has slow tests of its own. This one's only link leads to another host.
vi.mock('../../agents/browser/browser.ts', () => ({
  async openBrowser({ guard }) {
    async function visit(action: string, url: string) {
      await guard.permit(new URL(url).hostname)
      done.push(action)
      return { url, snapshot: `The page at ${url}, less what ${guard.denyingRule('ads.test')} denies` }
    }
    return {
      open: (url) => visit(`open ${url}`, url),
      click: (ref) => visit(`click ${ref}`, 'https://b.test/'),
      close: async () => void done.push('close'),
    }
  },
}))

async function pausedAtAClick() {
  const space = new TestWorkspace({ flow: { mode: 'ask', nodes: [{ id: 'a', type: 'browser', instructions: 'Go' }] } })
  const clicks = (...refs: string[]) => ({ calls: refs.map((ref) => ['browser_click', { ref }]) })
  const replies = [{ calls: [['browser_open', { url: 'https://a.test/' }]] }, clicks('e1', 'e2'), clicks('e3'), 'Found']
  const model = await space.model(() => replies.shift())
  space.settings({ web: { allow_domains: ['a.test'] }, permissions: { deny: ['web(ads.test)'] } })
  const { tasks } = await space.run('flow')
  expect(tasks).toMatchObject([{ title: 'Connect to b.test?' }])
  return { model, answer: (action: string) => space.answer(tasks[0], action) }
}

test('after a pause the browser reopens its last address, presses nothing, and the model is told', async () => {
  const { model, answer } = await pausedAtAClick()
  expect((await answer('approve')).output).toBe('Found')
  expect(done).toEqual(['open https://a.test/', 'close', 'open https://a.test/', 'click e3', 'close'])
  expect(model.requests[2].results).toEqual([
    expect.stringContaining('web(ads.test) denies'),
    expect.stringMatching(/restarted.*not repeated.*a\.test/s),
    expect.stringContaining('was not done'),
  ])
})

test('a no to the host fails the step', async () => {
  const { model, answer } = await pausedAtAClick()
  expect((await answer('reject')).error).toContain('web(b.test) was rejected')
  expect([model.requests.length, done.at(-1)]).toEqual([2, 'close'])
})

test.each([
  [false, 'done', ['open https://a.test/', 'click e1', 'close']],
  [true, 'held', ['open https://a.test/', 'close']],
])('a click is on the receipt, and made unless the run is a trial: %s', async (trial, outcome, made) => {
  const space = new TestWorkspace({ flow: { nodes: [{ id: 'a', type: 'browser', instructions: 'Go' }] } })
  const calls = [
    ['browser_open', { url: 'https://a.test/' }],
    ['browser_click', { ref: 'e1' }],
  ]
  await space.model(({ results }) => (results.length > 0 ? 'Found' : { calls }))
  space.settings({ web: { allow_domains: ['a.test', 'b.test'] } })
  const { run } = await space.run('flow', { trial })
  expect(space.service.runs.changes.list(run, 9).actions).toMatchObject([
    { action: 'A click on https://a.test/', outcome },
  ])
  expect(done).toEqual(made)
})
