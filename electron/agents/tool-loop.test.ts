import { LLMock } from '@copilotkit/aimock'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { pdfOf } from '../connectors/documents/testing/pdf.ts'
import { startServer } from '../connectors/http/testing/servers.ts'
import { everythingOverStdio } from '../connectors/mcp/testing/servers.ts'
import { detailAt } from '../service/runs/step-values.ts'
import { type ModelReply, NEVER } from '../testing/model.ts'
import { TestWorkspace } from '../testing/workspace.ts'

vi.mock('@napi-rs/keyring', () => {
  throw new Error('Tests have no keychain.')
})
afterEach(() => vi.unstubAllEnvs())

const flow = (step = {}, top = {}) => ({
  mode: 'ask',
  ...top,
  nodes: [{ id: 'a', type: 'agent', instructions: 'Go', ...step }],
})
const call = (name: string, input: unknown): ModelReply => ({ calls: [[name, input]] })

/** A workspace whose model gives these replies in turn, and then "Done". */
async function scripted(replies: ModelReply[], step = {}, top = {}) {
  const space = new TestWorkspace({ flow: flow(step, top) })
  const model = await space.model(() => replies.shift() ?? 'Done')
  return { space, model, results: () => model.requests.at(-1).results }
}

test.each([
  ['anthropic', '/v1', 'claude-sonnet-4-5'],
  ['openai', '/v1', 'gpt-5-mini'],
  ['google', '/v1beta', 'gemini-2.5-flash'],
  ['local', '/v1', 'any'],
])('in the format of %s, a turn pauses for a yes and goes on after a restart', async (provider, base, name) => {
  const mock = new LLMock({ port: 0, host: '127.0.0.1' })
  await mock.start()
  onTestFinished(() => mock.stop())
  vi.stubEnv(`STEPWELL_SECRET_${provider.toUpperCase()}_API_KEY`, 'sk-test-0123456789')
  const space = new TestWorkspace({ flow: flow() })
  space.settings({ model: `${provider}/${name}`, providers: { [provider]: { base_url: mock.url + base } } })
  space.write('notes.txt', 'High tide at six')
  const after = (words: string) => ({
    predicate: ({ messages }) => messages.some(({ role, content }) => role === 'tool' && `${content}`.includes(words)),
  })
  const calls = (tool: string, input: object) => ({ toolCalls: [{ name: tool, arguments: JSON.stringify(input) }] })
  mock.on(after('Wrote'), { content: 'Saved' })
  mock.on(after('High tide'), calls('write_file', { path: 'out.txt', content: 'Six' }))
  mock.on({ toolName: 'read_file' }, calls('read_file', { path: 'notes.txt' }))

  const { tasks } = await space.run('flow')
  expect(tasks).toMatchObject([{ title: 'Write out.txt?', details: [{ text: '+Six' }] }])
  space.quit()
  space.write('notes.txt', 'Changed since')
  const { output, events } = await space.answer(tasks[0], 'approve')
  expect([output, space.read('out.txt'), mock.getRequests().length]).toEqual(['Saved', 'Six', 3])
  expect(JSON.stringify(mock.getRequests()[2].body)).toContain('High tide')
  expect(events.filter(({ type }) => type === 'tool').map(({ message }) => message)).toEqual([
    'Calls read_file {"path":"notes.txt"}',
    'read_file gave 16 characters',
    'Calls write_file {"path":"out.txt","content":"Six"}',
    'write_file gave 30 characters',
  ])
})

test('a model’s signed thinking goes back to it with its calls, and broken arguments as none', async () => {
  const blocks = [
    [
      { type: 'thinking', thinking: '' },
      { type: 'thinking_delta', thinking: 'Look first' },
      { type: 'signature_delta', signature: 'sealed' },
    ],
    [{ type: 'text', text: '' }],
    [
      { type: 'tool_use', id: 'one', name: 'list_files', input: {} },
      { type: 'input_json_delta', partial_json: '{"path": "*"}' },
    ],
    [
      { type: 'tool_use', id: 'two', name: 'read_file', input: {} },
      { type: 'input_json_delta', partial_json: '{"path": ' },
    ],
  ]
  const { url, requests } = await startServer((_, response) => {
    if (requests.length > 1) return response.writeHead(400).end()
    const events = [
      { type: 'message_start', message: { id: 'm', usage: { input_tokens: 9 } } },
      ...blocks.flatMap(([content_block, ...deltas], index) => [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { output_tokens: 9 } },
      { type: 'message_stop' },
    ]
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''))
  })
  vi.stubEnv('STEPWELL_SECRET_ANTHROPIC_API_KEY', 'sk-test-0123456789')
  const space = new TestWorkspace({ flow: flow() })
  space.settings({ model: 'anthropic/claude-sonnet-4-5', providers: { anthropic: { base_url: url } } })
  await space.run('flow')
  expect(JSON.parse(requests[1].body).messages[1].content).toEqual([
    { type: 'thinking', thinking: 'Look first', signature: 'sealed' },
    { type: 'tool_use', id: 'one', name: 'list_files', input: { path: '*' } },
    { type: 'tool_use', id: 'two', name: 'read_file', input: {} },
  ])
})

test('a run that is cut off in mid-turn repeats no tool', async () => {
  const append = call('write_file', { path: 'log.txt', content: 'once', append: true })
  const { space, model } = await scripted([append, NEVER], {}, { mode: 'accept-edits' })
  const run = await space.start('flow')
  await expect.poll(() => model.requests, { timeout: 20_000 }).toHaveLength(2)
  space.quit()
  expect([(await space.rest(run)).output, space.read('log.txt'), model.requests.length]).toEqual(['Done', 'once', 3])
})

test('each write is asked about, and a no fails the step', async () => {
  const { space } = await scripted(['one', 'two'].map((content) => call('write_file', { path: 'a.txt', content })))
  const second = await space.answer((await space.run('flow')).tasks[0], 'approve')
  expect((await space.answer(second.tasks[0], 'reject')).error).toContain('write(a.txt) was rejected')
  expect(space.read('a.txt')).toBe('one')
})

test('a call outside the workflow’s effects fails the step', async () => {
  const { space } = await scripted([call('read_file', { path: 'a.txt' })], {}, { effects: ['read(notes/**)'] })
  expect((await space.run('flow')).error).toContain('is not among the "effects"')
})

test('refusals and mistakes are told to the model, and a search keeps out of denied files', async () => {
  const { space, results } = await scripted([
    {
      calls: [
        ['read_file', { path: '../home/settings.yaml' }],
        ['read_file', { path: 'private/b.txt' }],
        ['read_file', { file: 'a.txt' }],
        ['read_file', '{"path": '],
        ['run_script', {}],
        ['search_files', { query: 'TEA' }],
        ['list_files', { path: '*.txt' }],
        ['read_file', { path: 'long.txt' }],
      ],
    },
  ])
  space.settings({ permissions: { deny: ['read(private/**)'] } })
  for (const file of ['a.txt', 'private/b.txt']) space.write(file, 'milk\ngreen tea')
  space.write('long.txt', 'x'.repeat(100_000))
  expect((await space.run('flow')).output).toBe('Done')
  expect(results()).toEqual([
    expect.stringContaining('outside the workspace'),
    expect.stringContaining('denies it'),
    expect.stringContaining('do not fit'),
    expect.stringContaining('one JSON object'),
    expect.stringContaining('no tool "run_script"'),
    'a.txt:2: green tea',
    'a.txt\nlong.txt',
    expect.stringContaining('Go on with offset'),
  ])
})

test('web_fetch gives a PDF’s text', async () => {
  const site = await startServer((_, response) =>
    response.writeHead(200, { 'content-type': 'application/pdf' }).end(pdfOf(['High tide'])),
  )
  const { space, results } = await scripted([call('web_fetch', site)])
  space.settings({ web: { allow_private: true } })
  await space.answer((await space.run('flow')).tasks[0], 'approve')
  expect(results()).toEqual(['High tide'])
})

test('web_fetch obeys the network rules, and gives a page’s words', async () => {
  const site = await startServer((_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end('<script>x<y</script><p>Tea &amp; <a href="/b">buns</a></p>'),
  )
  const { space, results } = await scripted([call('web_fetch', site), 'Done', call('web_fetch', site)])
  await space.run('flow')
  expect([results(), site.requests]).toEqual([[expect.stringContaining('allow_private')], []])
  space.settings({ web: { allow_private: true } })
  await space.answer((await space.run('flow')).tasks[0], 'approve')
  expect(results()).toEqual(['Tea & [buns](/b)'])
})

test('scripts and MCP servers ask even in auto, with no review', async () => {
  const { space, model, results } = await scripted(
    [call('run_script', { skill: 'kit', script: 'say', input: 'hi' }), call('mcp__all__echo', { message: 'ho' })],
    { agent: 'handy' },
    { mode: 'auto' },
  )
  space.write('.agents/agents/handy.md', '---\ntools: scripts, mcp:all\n---\n')
  space.write('.agents/skills/kit/SKILL.md', 'A kit')
  space.write('.agents/skills/kit/scripts/say.sh', 'printf "said $1"')
  space.write('.mcp.json', JSON.stringify({ mcpServers: { all: everythingOverStdio() } }))
  let receipt = await space.run('flow')
  for (const title of ['Use the server all, to list its tools?', 'Run kit/say?', 'Call all:echo?']) {
    expect(receipt.tasks).toMatchObject([{ title }])
    receipt = await space.answer(receipt.tasks[0], 'approve')
  }
  expect([results(), model.requests.length]).toEqual([['said hi', 'Echo: ho'], 3])
})

test.each([
  [{}, ['read_file', 'list_files']],
  [{ tools: ['read_file', 'write_file'] }, ['read_file']],
  [{ tools: [] }, []],
  [{ type: 'refine' }, []],
  [{ type: 'summarize', instructions: undefined, tools: ['list_files'] }, ['list_files']],
  [{ type: 'browser' }, ['browser_open', 'browser_read', 'browser_click', 'browser_type']],
])('under the active agent, the step %j has the tools %j', async (step, tools) => {
  const { space, model } = await scripted([], step)
  const matter = 'name: reader\ntools: [read_file, list_files]\ndefault_model: local/own\ntemperature: 0.2\ncolour: red'
  space.write('.agents/agents/team/r.md', `\uFEFF---\n${matter}\n---\nYou read.`.replaceAll('\n', '\r\n'))
  space.settings({ agent: 'nobody', workspaces: { [space.folder]: { agent: 'reader' } } })
  await space.run('flow')
  expect(model.requests).toMatchObject([
    { tools, model: 'own', system: expect.stringMatching(/^You read\./), body: { temperature: 0.2 } },
  ])
})

test('turns are bounded, each prompt can be seen whole, and none is stored twice', async () => {
  const reads = Array.from({ length: 9 }, () => call('read_file', { path: 'a.txt' }))
  const { space, model } = await scripted(reads, { agent: 'brief' })
  space.write('.agents/agents/brief.md', '---\nmax_turns: 6\n---\nBe brief.')
  space.write('a.txt', 'marrow')
  const { run, error, usage } = await space.run('flow')
  expect([error, model.requests.length, usage.input]).toEqual([expect.stringContaining('after 6 turns'), 6, 60])
  const { calls } = detailAt(space.service.runs.read(run).run, 'a')
  expect(calls.map(({ prompt }) => prompt.split('marrow').length - 1)).toEqual([0, 1, 2, 3, 4, 5])
  expect(calls[5].prompt).toContain(model.requests[5].system)
  const stored = space.service.runs.follow(run, 0).events.filter((event) => event.usage)
  expect(JSON.stringify(stored).match(/marrow|Be brief/g)).toHaveLength(6)
})
