import { expect, test, vi } from 'vitest'
import { startServer } from '../../connectors/http/testing/servers.ts'
import { fixture, importInto, openSpace } from '../../testing/imports.ts'
import { statuses } from '../../testing/workspace.ts'

const gated = (result, confidence = 0.9) => JSON.stringify({ result, confidence })

async function ferryDesk(classified) {
  const space = openSpace()
  vi.stubEnv('STEPWELL_SECRET_HARBOUR_KEY', 'key-of-the-harbour')
  const model = await space.model(({ prompt }) => (prompt.includes('Step: classify') ? classified : 'It sails at 9.'))
  const harbour = await startServer(({ method }, response) =>
    response.end(JSON.stringify(method === 'GET' ? { sailings: [{ leaves: '09:00' }] } : { seat: 14 })),
  )
  const [imported] = await importInto(space, fixture('help-desk.yaml').replaceAll('http://harbour.test', harbour.url))
  expect(imported).toMatchObject({ workflow: 'ferry-desk', title: 'Ferry desk', warnings: [], problems: [] })
  return { space, model, harbour, run: await space.run('ferry-desk', { input: 'When & where?' }) }
}

test('the tool arm calls its tool, each approval is asked, and a later step sees all earlier output', async () => {
  const { space, model, harbour, run } = await ferryDesk(gated({ topic: 'timetable', port: 'St Ives' }))
  expect(model.requests[0]).toMatchObject({ model: 'desk-model', tools: [] })
  for (const said of ['Role: You answer', 'Goal: Give each', 'Action: classify', 'Relevant fields: input, port'])
    expect(model.requests[0].prompt).toContain(said)
  expect(harbour.requests.map(({ url }) => url)).toEqual([
    '/sailings/St%20Ives?asked=When%20%26%20where%3F&key=key-of-the-harbour',
  ])
  expect(run.tasks[0].title).toBe('Call the tool hold_seat?')

  const reviewing = await space.answer(run.tasks[0], 'approve')
  expect(harbour.requests[1]).toMatchObject({ method: 'POST', body: '', headers: { 'x-desk': 'ferry' } })
  for (const said of ['Query: Sign it {{desk}}.', '"port":"St Ives"', 'route:\n09:00', '{"seat":14}', 'When & where?'])
    expect(model.requests[1].prompt).toContain(said)
  expect(reviewing.tasks[0].title).toBe('Send this reply?')
  expect(await space.answer(reviewing.tasks[0], 'approve')).toMatchObject({ status: 'done', output: 'It sails at 9.' })
})

test('the other arm asks a person, whose yes goes on and whose no rejects the run', async () => {
  const { space, harbour, run } = await ferryDesk(gated({ topic: 'refund', port: 'Looe' }))
  const next = await space.answer(run.tasks[0], 'approve')
  expect(statuses(next)).toMatchObject({ get_sailing: 'skipped', seat_approval: 'waiting' })
  expect(await space.answer(next.tasks[0], 'reject', { note: 'Full.' })).toMatchObject({
    status: 'rejected',
    error: expect.stringContaining('The step "seat" was rejected. Full.'),
  })
  const again = await space.run('ferry-desk')
  expect((await space.answer(again.tasks[0], 'reject')).status).toBe('rejected')
  expect(harbour.requests).toEqual([])
})

test('an answer under the confidence threshold goes to a person first', async () => {
  const { space, run } = await ferryDesk(gated({ topic: 'timetable', port: 'Looe' }, 0.4))
  expect(run.tasks).toMatchObject([{ kind: 'approval', step: 'classify' }])
  expect((await space.answer(run.tasks[0], 'reject')).status).toBe('rejected')
})

test('every operator and kind of literal decides as it reads, and a failure names its step', async () => {
  const space = openSpace()
  await space.model(({ prompt }) => (prompt.includes('Step: score') ? gated({ n: 3, ok: true, in: 'a"b' }, 0.8) : 'hi'))
  const tool = await startServer(({ url }, response) =>
    response.writeHead(url === '/broken' ? 500 : 200).end('{"n":1}'),
  )
  const comparisons = {
    'score.n == 3': 'yes',
    'score.n != 3': 'no',
    'score.n>2.5': 'yes',
    'score.n < -1': 'no',
    'score.n <= 3': 'yes',
    'score.confidence >= 0.8': 'yes',
    'score.result.ok == false': 'no',
    "score.in == 'a\"b'": 'yes',
    'plain.text == "hi"': 'yes',
    'c0.n == 1': 'yes',
  }
  const workflow = [
    { step: 'score', action: 'score', confidence_gate: true },
    { step: 'plain', action: 'greet' },
    ...Object.keys(comparisons).map((comparison, index) => ({
      step: `c${index}`,
      type: 'condition',
      if: comparison,
      // biome-ignore lint/suspicious/noThenProperty: it is the format's key
      then: 'execute_tool(yes)',
      else: 'execute_tool(no)',
    })),
    { step: 'last', type: 'tool', tool: 'broken' },
  ]
  const tools = ['yes', 'no', 'broken'].map((name) => ({ name, url: `${tool.url}/${name}` }))
  await importInto(space, { agent: { id: 'sums', tools, workflow } })
  expect(await space.run('sums')).toMatchObject({ status: 'failed', error: expect.stringMatching(/Broken|last/) })
  expect(tool.requests.map(({ url }) => url.slice(1))).toEqual([...Object.values(comparisons), 'broken'])
})

test('far into a long list a step still sees every earlier output, on the user’s own model', async () => {
  const space = openSpace()
  const model = await space.model(({ prompt }) => `said ${/Step: (\w+)/.exec(prompt)[1]}.`)
  const workflow = Array.from({ length: 23 }, (_, index) => ({ step: `s${index}`, action: 'go' }))
  const [{ warnings }] = await importInto(space, {
    agent: { id: 'long', model: { provider: 'acme', name: 'x' }, workflow },
  })
  expect(warnings).toEqual([expect.stringContaining('agent.model.name: The provider "acme" is not set up')])
  expect((await space.run('long')).output).toBe('said s22.')
  expect(model.requests[22].model).toBe('test')
  expect(model.requests[22].prompt.match(/Output of (s\d+):\nsaid \1\./g)).toHaveLength(22)
})

test('an approval after two conditions shows what the first one’s tool gave, which is then the output', async () => {
  const space = openSpace()
  await space.model(() => 'go')
  const tool = await startServer((_, response) => response.end('Sunny'))
  await importInto(
    space,
    `agent:
  tools: [{name: sky, url: "${tool.url}"}]
  workflow:
    - {step: say, action: say}
    - {step: route, type: condition, if: say.text == 'go', then: execute_tool(sky), else: request_human_approval}
    - {step: review, type: condition, if: say.text == 'no', then: execute_tool(sky), else: request_human_approval}
    - {step: again, type: approval}`,
  )
  const [task] = (await space.run('agent', { input: 'Weather?' })).tasks
  expect(space.service.tasks.get(task.id).details).toEqual([{ label: 'Input', text: 'Weather?\n\nSunny' }])
  const [again] = (await space.answer(task, 'approve')).tasks
  expect((await space.answer(again, 'approve')).output).toBe('Sunny')
})

test('a tool’s braces stay text, beside a variable too', async () => {
  const space = openSpace()
  vi.stubEnv('STEPWELL_SECRET_KEY', 'key-of-the-tool')
  const tool = await startServer((_, response) => response.end())
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the format's variable
  const headers = { a: '{secrets:KEY}', b: '{${KEY}}', c: '{{x}}' }
  const tools = [{ name: 'call', url: tool.url, headers }]
  await importInto(space, { agent: { tools, workflow: [{ step: 'go', type: 'tool', tool: 'call' }] } })
  await space.run('agent')
  expect(tool.requests[0].headers).toMatchObject({ ...headers, b: '{key-of-the-tool}' })
})

test('a spec that ends by choosing between a tool and a person gives the result of either', async () => {
  const space = openSpace()
  await space.model(({ prompt }) => gated({ isKnown: prompt.includes('Looe') }))
  const harbour = await startServer((_, response) => response.end('At nine'))
  const branches = Object.fromEntries([
    ['then', 'execute_tool(look_up)'],
    ['else', 'request_human_approval'],
  ])
  const workflow = [
    { step: 'sort', action: 'classify', confidence_gate: true },
    { step: 'route', type: 'condition', if: 'sort.isKnown == true', ...branches },
  ]
  const tools = [{ name: 'look_up', url: harbour.url }]
  expect(await importInto(space, { agent: { id: 'desk', tools, workflow } })).toMatchObject([{ problems: [] }])
  expect(await space.run('desk', { input: 'Looe' })).toMatchObject({ status: 'done', output: 'At nine' })
  const { tasks } = await space.run('desk', { input: 'Mars' })
  expect(await space.answer(tasks[0], 'approve')).toMatchObject({
    status: 'done',
    output: expect.stringContaining('isKnown'),
  })
})

test('what is approved after a long row of conditions is still the last tool’s result', async () => {
  const space = openSpace()
  await space.model(() => '0')
  const tool = await startServer((_, response) => response.end('Sunny'))
  const conditions = [0, 1, 2, 3, 4, 5].map(
    (n) =>
      `{step: c${n}, type: condition, if: say.text == '${n}', then: execute_tool(sky), else: request_human_approval}`,
  )
  await importInto(
    space,
    `agent: {tools: [{name: sky, url: "${tool.url}"}], workflow: [{step: say, action: say}, ${conditions.join(', ')}]}`,
  )
  let run = await space.run('agent')
  for (const _ of conditions.slice(1)) run = await space.answer(run.tasks[0], 'approve')
  expect(run).toMatchObject({ status: 'done', output: 'Sunny' })
})
