import fs from 'node:fs'
import path from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished, test } from 'vitest'
import { inChild } from './pool.ts'
import { isRunning, NEVER, workspaceWith } from './testing/workspace.ts'

const PARENT = path.join(import.meta.dirname, 'testing/parent.ts')
const ENDLESS = 'with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from n'
const onLinux = test.runIf(process.platform === 'linux')

async function childrenOf(pid: number | undefined): Promise<number[]> {
  const { stdout } = await execa('pgrep', ['-P', String(pid)], { reject: false })
  return stdout.split('\n').filter(Boolean).map(Number).filter(isRunning)
}

// Other files share this process, and their idle children may still be there.
const earlier = process.platform === 'linux' ? await childrenOf(process.pid) : []
const ownChildren = async () => (await childrenOf(process.pid)).filter((pid) => !earlier.includes(pid))

onLinux('many jobs share a few children', async () => {
  const numbers = Array.from({ length: 40 }, (_, n) => n)
  const results = await Promise.all(numbers.map((n) => inChild('sql', { sql: 'select ? as n', params: [n] }, NEVER)))
  expect(results.map(({ data }) => data)).toEqual(numbers.map((n) => [{ n }]))
  expect(await ownChildren()).toHaveLength(4)
})

onLinux('Stop ends jobs under way and jobs in the queue, and later ones still run', async () => {
  const stop = new AbortController()
  const jobs = Promise.allSettled(Array.from({ length: 6 }, () => inChild('sql', { sql: ENDLESS }, stop.signal)))
  await expect.poll(ownChildren).toHaveLength(4)
  stop.abort('stopped')
  expect(await jobs).toEqual(Array(6).fill({ status: 'rejected', reason: 'stopped' }))
  await expect.poll(ownChildren).toEqual([])
  expect((await inChild('sql', { sql: 'select 1 as n' }, NEVER)).data).toEqual([{ n: 1 }])
})

onLinux('a child that dies in mid-job fails that job', async () => {
  const failure = expect(inChild('sql', { sql: ENDLESS }, NEVER)).rejects.toThrow('ended suddenly (SIGKILL)')
  for (const pid of await ownChildren()) process.kill(pid, 'SIGKILL')
  await failure
})

test('a job that passes its limit is ended', async () => {
  await expect(inChild('sql', { sql: ENDLESS }, NEVER, { ms: 50, message: 'Too long.' })).rejects.toThrow('Too long.')
})

test('a job that takes too much memory is ended, and the next is not held to its limit', async () => {
  const sql = 'select length(randomblob(300000000)) as n'
  const limit = { ms: 50_000, message: 'Too long.', memory: { bytes: 250_000_000, message: 'Too large.' } }
  await expect(inChild('sql', { sql }, NEVER, limit)).rejects.toThrow('Too large.')
  await inChild('sql', { sql: 'select 1' }, NEVER, limit)
  expect((await inChild('sql', { sql }, NEVER)).data).toEqual([{ n: 300_000_000 }])
})

test('long lists cross whole and in order', async () => {
  const rows = Array.from({ length: 4500 }, (_, n) => ({ n }))
  expect((await inChild('sql', { sql: 'select * from rows', tables: { rows } }, NEVER)).data).toEqual(rows)
})

test('a command waits for its job, and not for an idle child', async () => {
  const { stdout } = await execa(process.execPath, [PARENT, 'select 1 as n'], { timeout: 25_000 })
  expect(stdout).toBe('[{"n":1}]')
})

onLinux('a child deep in a query dies with its parent', async () => {
  const cwd = workspaceWith()
  const parent = execa(process.execPath, [PARENT, ENDLESS, 'begun.db'], { cwd, reject: false })
  onTestFinished(() => void parent.kill('SIGKILL'))
  await expect.poll(() => fs.existsSync(path.join(cwd, 'begun.db'))).toBe(true)
  const children = await childrenOf(parent.pid)
  expect(children).toHaveLength(1)
  parent.kill('SIGKILL')
  await expect.poll(() => children.filter(isRunning)).toEqual([])
})
