import { once } from 'node:events'
import http from 'node:http'
import { expect, onTestFinished, test, vi } from 'vitest'
import { parse } from 'yaml'
import { TestWorkspace } from '../../testing/workspace.ts'

const FOLDER = '.agents/workflows/tests/f'
const REFUND = (url) => `
nodes:
  - {id: order, type: read_file, path: "orders/{{ input }}.json"}
  - {id: note, type: agent, instructions: "Explain {{ steps.order.data.total }}"}
  - {id: ask, type: human_task, instructions: Refund?}
  - {id: pause, type: timer, wait: 1ms}
  - {id: post, type: api_call, method: POST, url: "${url}/refund", json: {total: "{{ steps.order.data.total }}"}, auth: {type: bearer, token: "{secrets:shop}"}}
  - {id: save, type: save_file, path: out.txt, input: "{{ steps.post.data.body.id }}"}
edges:
  - {from: order, to: note, when: output.data.total > 100}
  - {from: note, to: ask, if: Is it polite?}
  - {from: ask, to: pause}
  - {from: pause, to: post}
  - {from: post, to: save}`

const results = (space) => space.service.debugging.runTests(space.folder, 'f')
const problems = async (space) => (await results(space))[0].problems

async function recordedRefund() {
  const posts = []
  const server = http.createServer((request, response) => {
    posts.push(request.url)
    response.setHeader('set-cookie', 'session=cookie-value').end('{"id": "r-1", "access_token": "handed-out"}')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  const flow = REFUND(`http://127.0.0.1:${server.address().port}`)
  const space = new TestWorkspace({ f: flow })
  vi.stubEnv('STEPWELL_SECRET_SHOP', 'the-shops-own')
  space.settings({ web: { allow_private: true }, permissions: { allow: ['web', 'write'] } })
  space.write('orders/7.json', '{"total": 150, "memo": "the-shops-own, sk-abcdefghijklmnopqrstuvwx"}')
  const model = await space.model(({ line, results }) =>
    line.startsWith('Condition')
      ? 'Yes.'
      : results.length > 0
        ? 'Sorry.'
        : { calls: [['write_file', { path: 'tool.txt', content: 'x' }]] },
  )
  const waiting = await space.run('f', { input: '7' })
  const { run } = await space.end((await space.answer(waiting.tasks[0], 'approve')).run)
  const saved = await space.service.debugging.saveTest(run)
  return { space, flow, saved, calls: () => [posts.length, model.requests.length] }
}

test('a saved run holds no secret, and replays with no model, server, file, person, secret or wait', async () => {
  const { space, flow, saved, calls } = await recordedRefund()
  expect(saved).toMatchObject({ file: `${FOLDER}/7.yaml`, status: 'passed' })
  const text = space.read(saved.file)
  expect(text).not.toMatch(/the-shops-own|sk-abc|cookie-value|handed-out/)
  for (const said of ['Explain 150', 'reply: Sorry.', 'tool: write_file', '{secrets:shop}', 'action: approve'])
    expect(text).toContain(said)

  const before = calls()
  for (const file of ['orders/7.json', 'out.txt', 'tool.txt']) space.write(file, 'untouched')
  space.settings({ model: null, providers: {}, agent: 'nobody', permissions: { deny: ['web', 'read'] } })
  vi.stubEnv('STEPWELL_SECRET_SHOP', '')
  space.workflow('f', flow.replace('1ms', '3d'))
  space.write(saved.file, `\uFEFF${text.replaceAll('\n', '\r\n')}`)
  expect(await results(space)).toMatchObject([{ status: 'passed' }])
  expect([calls(), space.read('out.txt'), space.read('tool.txt')]).toEqual([before, 'untouched', 'untouched'])
  expect(space.service.runs.heads(space.folder)).toHaveLength(1)
})

test('a changed prompt, request, branch or output fails with a diff, and a call with no recording never goes out', async () => {
  const { space, flow, saved, calls } = await recordedRefund()
  const before = calls()
  const after = async (from, to) => {
    space.workflow('f', flow.replaceAll(from, to))
    return (await problems(space))[0]
  }
  const prompt = await after('Explain', 'Excuse')
  expect(prompt).toMatchObject({
    step: 'note',
    message: 'The prompt has changed.',
    diff: expect.stringMatching(/^-Explain 150\n\+Excuse 150/),
  })
  expect(space.read(saved.file).split('\n')[prompt.line - 1]).toMatch(/^ +prompt:/)
  expect(await after('polite', 'rude')).toMatchObject({ diff: expect.stringContaining('+Condition: Is it rude?') })
  expect(await after('/refund', '/repay')).toMatchObject({
    step: 'post',
    diff: expect.stringMatching(/^\+url: .*repay/m),
  })
  expect(await after('> 100', '> 200')).toMatchObject({
    message: 'The choice of branches has changed.',
    diff: expect.stringContaining('-order -> note'),
  })
  expect(await after('nodes:', 'result: other\nnodes:')).toMatchObject({ diff: '-r-1\n+other' })
  for (const step of ['agent, instructions: More', 'save_file, path: more.txt'])
    expect((await after('nodes:', `nodes:\n  - {id: more, type: ${step}}`)).message).toMatch('has no recording')
  expect([calls(), space.read('more.txt')]).toEqual([before, undefined])

  space.workflow('f', flow.replace(/\bnote\b/g, 'apology'))
  expect(await results(space)).toMatchObject([{ status: 'passed', renamed: [{ from: 'note', to: 'apology' }] }])
  space.workflow('f', flow.replace(/.*\bsave\b.*/g, ''))
  expect((await problems(space))[0].message).toMatch('no step "save" any more')
})

test('lists, loops, called workflows, failures and reused steps are recorded, and an agent’s file is under test', async () => {
  const flow = (last) => `
nodes:
  - {id: each, type: workflow, workflow: inner, for_each: "[1, 2]", input: "{{ item }}"}
  - {id: many, type: agent, instructions: "n{{ item }}", for_each: "[1, 2, 3, 4, 5, 6, 7, 8]", concurrency: 2, input: ""}
  - {id: last, type: set, value: "${last}"}
edges: [{from: each, to: each, loop: 1}, {from: each, to: many}, {from: many, to: last, error: true}]`
  const inner = 'nodes: [{id: say, type: agent, agent: poet, instructions: "say {{ input }}"}]'
  const space = new TestWorkspace({ f: flow('{{ incoming.data.nope }}'), inner })
  space.write('.agents/agents/poet.md', 'Rhyme.')
  await space.model(({ line }) => (line === 'n3' ? { status: 400 } : line))
  const { debugging } = space.service
  const failed = await space.run('f')
  expect(await debugging.saveTest(failed.run)).toMatchObject({ test: 'failed', problems: [] })

  space.workflow('f', flow('{{ run.id }}'))
  const mended = await space.rest((await debugging.prepare({ run: failed.run, origin: 'command' })).start())
  expect(await debugging.saveTest(mended.run, 'All is well')).toMatchObject({ test: 'all-is-well', problems: [] })
  await expect(debugging.saveTest(mended.run, 'failed')).rejects.toThrow('has a test called failed already')
  space.write('.agents/agents/poet.md', 'Do not rhyme.')
  expect((await problems(space))[0]).toMatchObject({ step: 'each[0]/say', message: 'The system prompt has changed.' })
})

test('a broken test is a problem at its line, the others still run, and the command says so', async () => {
  const space = new TestWorkspace({ f: 'nodes: [{id: a, type: agent, instructions: Hi}]' })
  space.write(`${FOLDER}/a-syntax.yaml`, 'input: x\nexpect:\n\toutput: y')
  space.write(`${FOLDER}/b-key.yaml`, 'steps:\n  a:\n    calls:\n      - reply: x\n        promt: y\nexpect: {}')
  space.write(`${FOLDER}/c-by-hand.yml`, 'steps:\n  a: {type: Agent, calls: [{reply: 007}]}\nexpect: {output: 007}')
  space.write(`${FOLDER}/d-empty.yaml`, '')
  const { code, stdout, stderr } = await space.command('test')
  expect(stdout).toContain(`${FOLDER}/a-syntax.yaml:3: This line is indented with a tab`)
  expect(stdout).toMatch(/b-key\.yaml:5: .*no key "promt". Did you mean "prompt"/)
  expect(stdout).toContain('passed  /f  c-by-hand')
  expect([code, stderr]).toEqual([1, '1 of 4 tests passed.\n'])

  space.service.workflows.rename(space.folder, 'f', 'g')
  expect(await space.service.debugging.runTests(space.folder, 'g')).toHaveLength(4)
})

test('the recordings of a list’s items are laid out to be read, as a step’s are', async () => {
  const each = { id: 'each', type: 'agent', instructions: 'Say {{ item }}', for_each: '[1]', tools: [] }
  const space = new TestWorkspace({ f: { nodes: [each] } })
  await space.model()
  const { file } = await space.service.debugging.saveTest((await space.run('f')).run)
  expect(space.read(file)).toContain('  each[0]:\n    calls:\n      - model: local/test\n')
})

test('a test holds only the user’s part of each prompt, and one that holds whole prompts passes too', async () => {
  const flow = `
nodes:
  - {id: write, type: agent, agent: poet, skills: [short], rules: [kind], instructions: Write}
  - {id: polish, type: refine, instructions: Polish, input: ""}
  - {id: browse, type: browser, instructions: Look, input: ""}
  - {id: sum, type: summarize, input: ""}
  - {id: pick, type: extract, fields: [{name: n}], confidence_gate: true, input: ""}
edges: [{from: write, to: polish, if: Good?}]`
  const space = new TestWorkspace({ f: flow })
  space.write('.agents/agents/poet.md', 'Rhyme.')
  space.write('.agents/skills/short/SKILL.md', '---\ndescription: Short\n---\nBe short.')
  space.write('.agents/rules/kind.md', '---\naction: revise\n---\nBe kind.')
  space.write('.agents/guardrails/safe.md', 'Be safe.')
  const model = await space.model(({ line }) => {
    if (line.startsWith('That reply')) return '{"result": {"n": "1"}, "confidence": 1}'
    return line.startsWith('Rule') ? 'No. Rude.' : 'Yes'
  })
  const saved = await space.service.debugging.saveTest((await space.run('f')).run)
  const file = parse(space.read(saved.file))
  const calls = Object.values(file.steps).flatMap((step) => step.calls)
  const lines = calls.flatMap(({ system = '', prompt }) => `${system}\n${prompt}`.split('\n'))
  // Tags and JSON aside.
  expect(new Set(lines.filter((line) => /^[^<{} ]/.test(line)))).toEqual(
    new Set([
      ...['Rhyme.', 'Be short.', 'Write', 'Polish', 'Look', '- n', 'Yes', '- Rude.'],
      ...['Requirement: Be safe.', 'Rule: Be kind.', 'Condition: Good?'],
    ]),
  )
  expect(saved.problems).toEqual([])

  const { system, prompt } = model.requests.find(({ line }) => line === 'Write')
  Object.assign(file.steps.write.calls[0], { system, prompt })
  space.write(saved.file, JSON.stringify(file))
  expect(await problems(space)).toEqual([])
  space.write('.agents/skills/short/SKILL.md', '---\ndescription: Short\n---\nBe long.')
  space.workflow('f', flow.replace('refine', 'summarize'))
  expect(await problems(space)).toMatchObject([
    { step: 'write', diff: expect.stringContaining('-Be short.\n+Be long.') },
    { step: 'polish', message: 'The type has changed.' },
  ])
})

test('a test fails once its script has changed, and one with no record of its script still passes', async () => {
  const space = new TestWorkspace({ f: 'nodes: [{id: tax, type: script, skill: s, script: tax, for_each: "[1, 2]"}]' })
  space.settings({ permissions: { allow: ['script'] } })
  space.write('.agents/skills/s/SKILL.md', 'Works out tax.')
  space.write('.agents/skills/s/scripts/tax.sh', 'echo 21')
  const { file, status } = await space.service.debugging.saveTest((await space.run('f')).run)
  space.write('.agents/skills/s/scripts/tax.sh', 'echo 9')
  expect([status, await problems(space)]).toEqual([
    'passed',
    [{ line: expect.any(Number), step: 'tax', message: expect.stringContaining('The script s/tax has changed') }],
  ])
  space.write(file, space.read(file).replace(/^ {4}script: .*\n/m, ''))
  expect(await results(space)).toMatchObject([{ status: 'passed' }])
})

test('so does a test in which an agent ran that script', async () => {
  const space = new TestWorkspace({ f: 'nodes: [{id: a, type: agent, agent: clerk, instructions: Go}]' })
  space.settings({ permissions: { allow: ['script'] } })
  space.write('.agents/agents/clerk.md', '---\ntools: [scripts]\n---\nWork.')
  space.write('.agents/skills/s/SKILL.md', 'Works out tax.')
  space.write('.agents/skills/s/scripts/tax.sh', 'echo 21')
  await space.model(({ results }) => results[0] ?? { calls: [['run_script', { skill: 's', script: 'tax' }]] })
  const { status } = await space.service.debugging.saveTest((await space.run('f')).run)
  space.write('.agents/skills/s/scripts/tax.sh', 'echo 9')
  expect([status, await problems(space)]).toMatchObject([
    'passed',
    [{ message: expect.stringContaining('s/tax has changed') }],
  ])
})

test('a test whose input is JSON holds the text that is saved, and not its data once more', async () => {
  const space = new TestWorkspace({ f: 'nodes: [{id: a, type: save_file, path: x.json}]' })
  const input = `'[ {"a": 1} ]'`
  space.write(`${FOLDER}/t.yaml`, `input: ${input}\nsteps: {a: {request: {path: x.json, input: ${input}}}}\nexpect: {}`)
  expect(await problems(space)).toEqual([])
})
