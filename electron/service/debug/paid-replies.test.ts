import { expect, test } from 'vitest'
import { agent, chain, setUp } from './testing/reruns.ts'

test('a reply that a limit left unused is not paid for again, unless the prompt has changed', async () => {
  const rows = { id: 'rows', type: 'extract', fields: [{ name: 'label' }], confidence_gate: 0.5 }
  const flow = (cost, more = {}) => ({
    limits: { cost },
    nodes: [{ ...rows, for_each: '["doubtful", "sure"]', input: '{{ item }}', concurrency: 2, ...more }],
  })
  const { space, model, rerun } = await setUp({ f: flow(0.02) }, (request) => {
    const confidence = JSON.stringify(request).includes('doubtful') ? 0.1 : 0.9
    return JSON.stringify({ result: { label: 'a' }, confidence })
  })
  const failed = await space.run('f')
  expect([failed.error, model.requests.length]).toEqual([expect.stringContaining('cost limit'), 2])

  const waiting = await rerun(failed)
  expect([waiting.status, model.requests.length, waiting.usage.cost_usd]).toEqual(['waiting', 0, 0])
  space.service.runs.stop(waiting.run)
  await space.rest(waiting.run)
  expect([(await rerun(waiting)).status, model.requests.length]).toEqual(['waiting', 0])

  for (const [edit, status, calls] of [
    [{ keep_going: true }, 'waiting', 0],
    [{ confidence_gate: 0.05 }, 'done', 0],
    [{ instructions: 'Look again' }, 'waiting', 2],
    [{ model: 'local/other' }, 'waiting', 2],
  ]) {
    space.workflow('f', flow(1, edit))
    expect([(await rerun(failed)).status, model.requests.length], JSON.stringify(edit)).toEqual([status, calls])
  }
})

test('with another threshold a list keeps what a person corrected and what passes, from run to run', async () => {
  const rows = { id: 'rows', type: 'extract', fields: [{ name: 'label' }], input: 'Sure to {{ item }}' }
  const flow = (confidence_gate) => chain({ ...rows, for_each: '[0.3, 0.4, 0.6, 0.9]', confidence_gate })
  const { space, model, rerun } = await setUp({ f: flow(0.5) }, (request) => {
    const [, confidence] = /Sure to ([\d.]+)/.exec(JSON.stringify(request.body))
    return JSON.stringify({ result: { label: 'bug' }, confidence: Number(confidence) })
  })
  const first = await space.run('f')
  const { tasks, runs } = space.service
  const { id } = tasks.summaries().find(({ note }) => note.includes('0.3'))
  await tasks.answer(id, { action: 'approve', data: { label: 'billing' } })
  await space.rest(first.run)
  runs.stop(first.run)
  await space.rest(first.run)

  let last = first
  for (const threshold of [0.35, 0.2]) {
    space.workflow('f', flow(threshold))
    last = await rerun(last)
    expect([last.data.map(({ label }) => label), model.requests]).toEqual([['billing', 'bug', 'bug', 'bug'], []])
  }
  space.workflow('f', flow(0.7))
  const raised = await rerun(last)
  expect([raised.status, model.requests.length, tasks.count()]).toEqual(['waiting', 2, 2])
})

test('a reply that waited is reused after a rate limit too, but not by going on from its step', async () => {
  const pick = { id: 'pick', type: 'extract', fields: [{ name: 'label' }], confidence_gate: 0.5 }
  let calls = 0
  const { space, model, rerun } = await setUp({ f: chain(pick) }, () =>
    ++calls === 1
      ? { status: 429, headers: { 'retry-after-ms': '1' } }
      : JSON.stringify({ result: { label: 'a' }, confidence: 0.1 }),
  )
  const first = await space.run('f', { input: 'A bill' })
  expect([first.status, calls]).toEqual(['waiting', 2])
  space.service.runs.stop(first.run)
  await space.rest(first.run)

  expect([(await rerun(first)).status, model.requests.length]).toEqual(['waiting', 0])
  expect([(await rerun(first, { from: 'pick' })).status, model.requests.length]).toEqual(['waiting', 1])
})

test('a reply that was of no use is asked for again, though it was the one that passed the limit', async () => {
  const flow = (cost) => ({ ...chain(agent('a')), limits: { cost } })
  let calls = 0
  const { space, rerun } = await setUp({ f: flow(0.001) }, () => (++calls === 1 ? ' ' : 'Whole'))
  const failed = await space.run('f')
  expect(failed.error).toContain('cost limit')
  space.workflow('f', flow(1))
  expect((await rerun(failed)).output).toBe('Whole')
})
