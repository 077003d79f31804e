import { expect, test } from 'vitest'
import { field, formWith, ORDER } from '#shared/forms/testing/forms.ts'
import { plainClient } from './testing/a2ui-client.ts'
import { asking, startApi } from './testing/client.ts'

const AMOUNT = formWith(
  [
    field('TextField', {
      label: 'Amount',
      variant: 'number',
      checks: [{ call: 'numeric', args: { value: { path: '/x' }, max: 100 }, message: 'At most 100' }],
    }),
  ],
  { x: 40, order: 'A-17' },
)

/** Runs a workflow to its task, and shows that in a plain client. */
async function shown(workflow) {
  const api = await startApi({ refund: workflow })
  const client = plainClient()
  let isWhole = false
  await api.watch('/tasks/watch', (message) => {
    client.hear(message)
    isWhole ||= 'updateDataModel' in message
  }).opened
  const [{ id }] = (await api.run('refund', 'A-17')).tasks
  await expect.poll(() => isWhole).toBe(true)
  const all = (wanted) => client.parts(id).filter((part) => part.id === wanted)
  const answer = (message, query = '') => api.post(`/tasks/answer?wait=true${query}`, message)
  const byHand = (action, query) => answer({ version: 'v0.9', action: { surfaceId: id, ...action } }, query)
  return { api, client, id, all, answer, byHand }
}

test('a plain A2UI client shows a task and answers it', async () => {
  const { api, client, id, all, answer } = await shown(asking(AMOUNT))
  expect(client.texts(id)).toEqual(['/refund › ask', 'Refund A-17?', 'Input', '```\nA-17\n```', 'OK', 'No'])
  expect(all('x')).toMatchObject([{ label: 'Amount', value: 40 }])

  all('x')[0].setValue('500')
  expect(await answer(await client.press(all('ok')[0]))).toMatchObject({
    status: 422,
    body: { faults: [{ component: 'x', message: 'Amount: At most 100' }] },
  })
  expect(await api.get('/tasks')).toMatchObject([{ id }])

  all('x')[0].setValue('75')
  const message = await client.press(all('ok')[0])
  expect((await answer(message)).body).toMatchObject({ status: 'done', data: { action: 'ok', x: 75 } })
  await expect.poll(client.surfaces).toEqual([])
  expect((await answer(message)).status).toBe(404)
})

test('an approval shows what will be done, and goes when it is answered elsewhere', async () => {
  const save = { id: 'save', type: 'save_file', path: 'out.txt' }
  const nodes = [{ id: 'text', type: 'set', value: '```\n# Title' }, save]
  const { api, client, id } = await shown({ mode: 'ask', nodes, edges: [{ from: 'text', to: 'save' }] })
  expect(client.texts(id)).toContainEqual(expect.stringMatching(/^````\n.*\+```\n\+# Title.*\n````$/s))

  const latecomer = plainClient()
  api.watch('/tasks/watch', latecomer.hear)
  await expect.poll(() => latecomer.texts(id)).toEqual(client.texts(id))
  expect((await api.space.command('answer', id, 'approve')).code).toBe(0)
  await expect.poll(() => [...client.surfaces(), ...latecomer.surfaces()]).toEqual([])
})

test('the row of a list’s button is told by its context', async () => {
  const { client, all, answer, byHand } = await shown(asking(ORDER))
  expect((await byHand({ name: 'pick' })).body.error).toContain('Several buttons')
  expect((await byHand({ name: 'pick', context: { path: 'c' } })).body.error).toContain('no button')
  all('x')[1].setValue('7')
  expect((await answer(await client.press(all('pick')[1]))).body.data).toMatchObject({
    path: 'b',
    lines: [{ count: 1 }, { count: 7 }],
  })
})

test('with no data model, the values come from the context', async () => {
  const context = { sum: { path: '/x' }, level: 'low' }
  const components = AMOUNT.components.map((part) =>
    part.id === 'ok' ? { ...part, action: { event: { name: 'ok', context } } } : part,
  )
  const { api, client, all, answer, byHand } = await shown(asking({ ...AMOUNT, components }))
  expect((await byHand({ name: 'ok', context: { level: 'high' } })).status).toBe(422)
  all('x')[0].setValue('60')
  const { metadata: _, ...bare } = await client.press(all('ok')[0])
  expect((await answer(bare)).body.data).toMatchObject({ x: 60, sum: 60, level: 'low' })

  const [{ id: surfaceId }] = (await api.run('refund')).tasks
  expect((await byHand({ surfaceId, name: 'no', context: { x: 5 } })).body.data).toMatchObject({ action: 'no', x: 5 })
})

test('what the form would not accept is refused, and leaves the task open', async () => {
  const { api, id, answer, byHand } = await shown(asking(AMOUNT))
  const refusals = [
    [{ name: 'pay' }, 422, 'Use "ok" or "no"'],
    [{ name: 'ok', sourceComponentId: 'no' }, 422, 'no button'],
    [{ name: 'ok', context: { order: 'B-1' } }, 422, 'cannot be changed'],
    [{ name: 'ok', context: { y: 1 } }, 422, 'no field "y"'],
    [{ name: 'ok', context: { x: 'lots' } }, 422, 'Needs a number'],
    [{ name: 7 }, 400, '"name" needs text'],
    [{ name: 'ok', surfaceId: 'none' }, 404, 'no open task'],
  ]
  for (const [action, status, error] of refusals)
    expect(await byHand(action)).toMatchObject({ status, body: { error: expect.stringContaining(error) } })
  const misplaced = await answer({ version: 'v0.9', action: { name: 'ok', surfaceId: id }, data: { x: 1 } })
  expect(misplaced).toMatchObject({ status: 400, body: { error: expect.stringContaining('no key "data"') } })
  expect(await api.get('/tasks')).toMatchObject([{ id }])
})

test('a workflow that has changed needs as_started', async () => {
  const { api, byHand } = await shown(asking())
  api.space.workflow('refund', asking(AMOUNT))
  expect((await byHand({ name: 'approve' })).status).toBe(409)
  expect((await byHand({ name: 'approve' }, '&as_started=true')).body.status).toBe('done')
})

test('a form that is one button, with an id that the heading would take', async () => {
  const components = [
    { id: 'root', component: 'Button', child: 'task-title', action: { event: { name: 'go' } } },
    { id: 'task-title', component: 'Text', text: 'Go' },
  ]
  const { client, id, answer } = await shown(asking({ components }))
  expect(client.texts(id)).toEqual(['/refund › ask', 'Refund A-17?', 'Input', expect.any(String), 'Go'])
  const button = client.parts(id).find(({ type }) => type === 'Button')
  expect((await answer(await client.press(button))).body.data).toEqual({ action: 'go' })
})

test('what is asked is not read as Markdown', async () => {
  const nodes = [{ id: 'ask', type: 'human_task', instructions: 'Save __init__.py, see [this](there) <b>?' }]
  const { client, id } = await shown({ nodes })
  expect(client.texts(id)[1]).toBe(String.raw`Save \_\_init\_\_.py, see \[this\](there) \<b\>?`)
})
