import { execFile } from 'node:child_process'
import { FutureProvider, RIGHT_KEY } from '../../electron/testing/provider.ts'
import { expect, ROOT, test } from '../support/app.ts'

test.setTimeout(5 * 60_000)

/** The live keys of whoever runs this are left out, so only the server here can be called. */
function testLive(variables) {
  const others = Object.entries(process.env).filter(([name]) => !name.startsWith('STEPWELL_LIVE_'))
  const options = { cwd: ROOT, env: { ...Object.fromEntries(others), ...variables } }
  return new Promise((resolve) =>
    execFile(process.execPath, ['scripts/tasks.js', 'live'], options, (error, stdout, stderr) =>
      resolve({ hasPassed: !error, said: stdout + stderr }),
    ),
  )
}

test('test:live runs the starter with the key that it is given, and with no other', async () => {
  using provider = await FutureProvider.start()
  const others = { GROQ_API_KEY: RIGHT_KEY, STEPWELL_SECRET_LIVE_API_KEY: RIGHT_KEY }
  const address = { STEPWELL_LIVE_GROQ_URL: provider.url }
  expect(await testLive({})).toEqual({ hasPassed: false, said: expect.stringContaining('Set a key') })
  expect(await testLive({ ...others, ...address })).toEqual({
    hasPassed: false,
    said: expect.stringContaining('There is no key'),
  })
  expect(provider.requests).toEqual([])

  const { hasPassed, said } = await testLive({ ...address, STEPWELL_LIVE_GROQ_KEY: RIGHT_KEY })
  expect(hasPassed, said).toBe(true)
  expect(said).toContain('groq, live/heron-8: ')
  expect(said).not.toContain(RIGHT_KEY)
  expect(provider.called).toEqual(['heron-9', 'heron-8', 'heron-8'])
})
