import { expect, test, vi } from 'vitest'
import { addScript, chain, stored } from './testing/spaces.ts'

const SECRET = 'horse-battery-staple'
const step = (env) => ({ type: 'script', skill: 'kit', script: 'job', env })

function withScript(source, env = { PW: '{secrets:pw}' }, mode = 'bypass') {
  vi.stubEnv('STEPWELL_SECRET_PW', SECRET)
  const space = chain([step(env)], mode)
  addScript(space, 'job.js', source)
  return space
}

test('a script gets a secret, which is hidden in what it prints and stored nowhere', async () => {
  const space = withScript('const { PW } = process.env; console.log(JSON.stringify([PW.length, PW, btoa(PW)]))')
  expect((await space.run('flow')).data).toEqual([SECRET.length, '[secret]', '[secret]'])
  expect(stored(space)).not.toContain(SECRET)
})

test('a failure shows no part of a secret, wherever its text is cut', async () => {
  const space = withScript("console.error(process.env.PW + '.'.repeat(1990)); process.exit(1)")
  const { error } = await space.run('flow')
  expect([error.includes('[secret]'), error.includes('staple')]).toEqual([true, false])
})

test('text from outside that names a secret stays text', async () => {
  const space = withScript('console.log(process.env.NOTE.length)', { NOTE: '{{ input }}' })
  expect((await space.run('flow', { input: '{secrets:pw}' })).output).toBe('12\n')
})

test('always holds only for the variables that were shown', async () => {
  const space = withScript('console.log(process.env.N)', { N: '007' }, 'ask')
  expect((await space.answer((await space.run('flow')).tasks[0], 'always')).output).toBe('007\n')
  expect((await space.run('flow')).status).toBe('done')
  space.write(
    '.agents/workflows/flow.flow.yaml',
    JSON.stringify({ mode: 'ask', nodes: [{ id: 'a', ...step({ NODE_OPTIONS: '--no-warnings' }) }] }),
  )
  expect((await space.run('flow')).tasks).toMatchObject([{ title: 'Run kit/job?' }])
})

test.each(['http://', ''])('a script gets the proxy, and does not show its password (%j)', async (scheme) => {
  vi.stubEnv('HTTPS_PROXY', `${scheme}me:proxy-password@127.0.0.1:1`)
  const space = withScript('console.log(process.env.HTTPS_PROXY)')
  expect((await space.run('flow')).output).toBe(`${scheme}me:[secret]@127.0.0.1:1\n`)
})
