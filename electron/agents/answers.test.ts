import { expect, test } from 'vitest'
import { detailAt } from '../service/runs/step-values.ts'
import { stopClock } from '../testing/clock.ts'
import { type ModelReply, NEVER } from '../testing/model.ts'
import { TestWorkspace } from '../testing/workspace.ts'

/** A step whose model gives these replies in turn. */
async function scripted(replies: ModelReply[], step = {}) {
  const space = new TestWorkspace({ flow: { nodes: [{ id: 'a', type: 'agent', instructions: 'Go', ...step }] } })
  const model = await space.model(() => replies.shift())
  return { space, model, run: () => space.run('flow', { input: 'A bill' }) }
}

const EXTRACT = {
  type: 'extract',
  fields: [
    { name: 'total', type: 'number' },
    { name: 'kind', options: ['Food', 'Rent'] },
    { name: 'due', type: 'date' },
  ],
}

test.each([
  '{"total": "42.5", "kind": "food", "extra": 1}',
  '```json\n{"total": 42.5, "kind": "Food"}\n```',
  'As [1] says, {roughly} like {"total": 1}:\n{"total": 42.5, "kind": "Food", "note": "a } and a \\""}\nThat is all [2].',
])('Extract reads %j', async (reply) => {
  const { model, run } = await scripted([reply], EXTRACT)
  const data = { total: 42.5, kind: 'Food', due: null }
  const receipt = await run()
  expect([receipt.data, receipt.output]).toEqual([data, JSON.stringify(data, null, 2)])
  expect(model.requests[0].body.response_format.json_schema.schema.required).toEqual(['total', 'kind', 'due'])
})

test('Extract does not take an object with none of its fields for one in which nothing was found', async () => {
  const { model, run } = await scripted(['{"answer": "Twelve"}', '{"total": 12}'], EXTRACT)
  expect((await run()).data.total).toBe(12)
  expect(JSON.stringify(model.requests[1])).toContain('none of the fields')
})

test('Extract gives a field that is not found its default', async () => {
  const fields = [{ name: 'kind', default: 'other' }, { name: 'total', type: 'number', default: 1 }, { name: 'note' }]
  const { run } = await scripted(['{"kind": null, "total": 0, "note": null}'], { ...EXTRACT, fields })
  expect((await run()).data).toEqual({ kind: 'other', total: 0, note: null })
})

test('Extract asks once more with the reason, and then fails with the reply', async () => {
  const { model, run } = await scripted(['{"kind": "Fun"}', '{"bill": {"total": 1}, "kind": '], EXTRACT)
  expect((await run()).error).toMatch(/no JSON that fits.*Its reply: \{"bill"/)
  expect(model.requests[1].prompt).toMatch(/reply\.kind needs .*"Rent"/)
})

test('a server with no structured output is asked without it', async () => {
  const { model, run } = await scripted([{ status: 400 }, '{"total": 1}'], EXTRACT)
  expect((await run()).data.total).toBe(1)
  expect(model.requests[1].body.response_format).toBeUndefined()
})

test.each([
  ['{title: string; tags?: string[]}', ['{"title": 1}', '{"title": "Tea"}'], { title: 'Tea', tags: null }],
  ['number[]', ['Here: [1, 2]'], [1, 2]],
  ['"red" | "green"', ['green'], 'green'],
])('the output %s is checked', async (output, replies, data) => {
  expect((await (await scripted(replies, { output })).run()).data).toEqual(data)
})

test('a gate asks below its threshold, and true only reports', async () => {
  const low = await scripted(['{"result": {"total": 3}, "confidence": 0.4}'], { ...EXTRACT, confidence_gate: 0.5 })
  const { data } = await low.space.answer((await low.run()).tasks[0], 'approve')
  expect(data).toEqual({ total: 3, kind: null, due: null, confidence: 0.4 })

  const replies = [80, 0.1].map((confidence) => JSON.stringify({ result: 'Tea', confidence }))
  const reporting = await scripted(replies, { confidence_gate: true })
  expect(await reporting.run()).toMatchObject({ output: 'Tea', data: { result: 'Tea', confidence: 0.1 } })
})

test('a person corrects the fields at Extract’s gate, and the rest stay as they were found', async () => {
  const fields = [...EXTRACT.fields, { name: 'paid', type: 'boolean' }, { name: 'action' }, { name: 'shop' }]
  const reply = JSON.stringify({ result: { total: 300, kind: 'Food', action: 'pay', shop: 'Mill' }, confidence: 0.4 })
  const { space, run } = await scripted([reply], { ...EXTRACT, fields, confidence_gate: 0.5 })
  const { data } = await space.answer((await run()).tasks[0], 'approve', { total: '3.00', kind: 'Rent', shop: '' })
  expect(data).toEqual({ total: 3, kind: 'Rent', due: null, paid: null, action: 'pay', shop: null, confidence: 0.4 })
})

test('Extract keeps a record with its fields, and refuses anything else before it asks', async () => {
  const step = { type: 'extract', fields: [{ name: 'kind' }], keep: '{{ item }}', keep_going: true }
  const { model, run } = await scripted(['{"kind": "Food"}'], { ...step, for_each: '[{"id": 7, "kind": ""}, "Tea"]' })
  expect((await run()).data).toEqual([{ id: 7, kind: 'Food' }, { error: expect.stringContaining('needs a record') }])
  expect(model.requests).toHaveLength(1)
})

test.each(['kind', 'confidence'])('Extract does not write over a row’s own %s', async (name) => {
  const step = { type: 'extract', fields: [{ name: 'kind' }], confidence_gate: 0.5, keep: { [name]: 'high' } }
  const { model, run } = await scripted([], step)
  expect([(await run()).error, model.requests]).toEqual([expect.stringContaining(`"${name}" already`), []])
})

test('with no retry, a busy provider is tried twice more, and every try can be seen', async () => {
  const { space, model, run } = await scripted([{ status: 429 }, { status: 503 }, { status: 500 }, 'Too late'])
  const receipt = await run()
  expect([receipt.error, model.requests.length]).toEqual([expect.stringContaining('status 500'), 3])
  const { calls } = detailAt(space.service.runs.read(receipt.run).run, 'a')
  expect(calls.map(({ reply }) => /status (\d+)/.exec(reply)[1])).toEqual(['429', '503', '500'])
  expect(new Set(calls.map(({ prompt }) => prompt)).size).toBe(1)
})

test.each([
  [{ status: 503 }, { retry: { attempts: 1 } }, 'status 503'],
  [{ status: 429, headers: { 'retry-after': '86400' } }, {}, 'status 429'],
  [{ status: 400, message: 'prompt is too long: 210000 tokens' }, EXTRACT, 'The prompt is too long for local/test'],
  [{ status: 400, message: 'API key not valid.' }, {}, 'refused the key'],
  [{ status: 400, message: 'The model `x` does not exist' }, {}, 'has no model local/test'],
  [{ status: 400, message: 'gemma does not support tools' }, {}, '"tools: []"'],
])('the fault %j is not tried again', async (fault, step, words) => {
  const { model, run } = await scripted([fault, 'Too late'], step)
  expect([(await run()).error, model.requests.length]).toEqual([expect.stringContaining(words), 1])
})

test('a failed try is paid for', async () => {
  const retry = { attempts: 2, delay: '1ms' }
  expect((await (await scripted([' ', 'Tea'], { retry })).run()).usage).toMatchObject({ input: 20, cost_usd: 0.03 })
})

test('a call that Stop cut off has an unknown cost', async () => {
  const { space, model } = await scripted([NEVER])
  const run = await space.start('flow')
  await expect.poll(() => model.requests).toHaveLength(1)
  space.service.runs.stop(run)
  expect(await space.end(run)).toMatchObject({ status: 'stopped', usage: { cost_usd: null } })
})

test('a call that a cost limit cut off has an unknown cost, and the limit is told of once', async () => {
  const nodes = ['a', 'b'].map((id) => ({ id, type: 'agent', instructions: 'Go' }))
  const space = new TestWorkspace({ flow: { limits: { cost: 100 }, nodes } })
  const model = await space.model(() => (model.requests.length < 2 ? NEVER : { text: 'Tea', output: 200_000 }))
  const { error, usage, steps } = await space.run('flow')
  expect([error, usage.cost_usd]).toEqual([expect.stringContaining('past its cost limit'), null])
  expect(steps.filter((step) => step.usage.cost_usd === null)).toHaveLength(1)
})

test('a call that a time-out cut off has an unknown cost', async () => {
  const clock = stopClock()
  const { space, model, run } = await scripted([], { timeout: '1s', retry: { attempts: 2, delay: '0s' } })
  model.script = () => (model.requests.length < 2 ? clock.passAndHang(1001) : 'Tea')
  const receipt = await run()
  expect(receipt).toMatchObject({ output: 'Tea', usage: { input: 10, cost_usd: null } })
  expect(detailAt(space.service.runs.read(receipt.run).run, 'a').calls).toHaveLength(2)
})
