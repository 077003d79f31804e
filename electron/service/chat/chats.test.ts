import { expect, test, vi } from 'vitest'
import { NEVER } from '../../testing/model.ts'
import { TestWorkspace } from '../../testing/workspace.ts'

/** One conversation, held with whichever service the workspace has open. */
function talkIn(space) {
  const ask = (channel, input) => space.service.chats[`chats.${channel}`]({ workspace: space.folder, ...input })
  const talk = {
    ask,
    chat: null,
    async begin(text, inputs = {}) {
      const { chat, run } = await ask('send', { chat: talk.chat, text, inputs })
      talk.chat = chat
      return run
    },
    async say(text, inputs = {}) {
      const { run } = await space.rest(await talk.begin(text, inputs))
      return ask('transcript', { run })
    },
  }
  return talk
}

const spoken = ({ body }) => body.messages.slice(1).map(({ role, content }) => `${role}: ${content}`)

const outline = (lines) =>
  lines.flatMap((line) =>
    line.kind === 'step' ? [`${line.heading}: ${line.said?.text ?? line.status}`, ...outline(line.lines)] : line.text,
  )

const refund = {
  inputs: [{ name: 'amount', type: 'number' }],
  nodes: [
    { id: 'draft', type: 'agent', title: 'Draft the note', instructions: 'Draft' },
    { id: 'ok', type: 'human_task', title: 'Pay it?' },
  ],
  edges: [{ from: 'draft', to: 'ok' }],
  result: '{{ input }} gets {{ inputs.amount }}',
}

test('the active agent answers with the conversation so far, which outlives the app', async () => {
  const space = new TestWorkspace()
  const model = await space.model(({ prompt }) => `Heard ${prompt}`)
  const talk = talkIn(space)
  expect(outline((await talk.say('{{ 1 + }} {secrets:x}')).lines)).toEqual(['Agent: Heard {{ 1 + }} {secrets:x}'])

  space.quit()
  space.write('.agents/agents/clerk.md', 'You are a clerk.')
  space.settings({ agent: 'clerk' })
  const second = await talk.say('/etc/hosts is what?')
  expect(second).toMatchObject({ status: 'done', result: null, usage: { cost_usd: 0.015 } })
  expect(second.lines[0].heading).toBe('clerk')
  expect(model.requests[1].system).toContain('You are a clerk.')
  expect(spoken(model.requests[1])).toEqual([
    'user: {{ 1 + }} {secrets:x}',
    'assistant: Heard {{ 1 + }} {secrets:x}',
    'user: /etc/hosts is what?',
  ])
  expect(talk.ask('list')).toMatchObject([{ id: talk.chat, title: '{{ 1 + }} {secrets:x}', status: null }])
})

test('a workflow is one turn, which goes on in its conversation after a restart and which the agent then knows of', async () => {
  const space = new TestWorkspace({ refund })
  const model = await space.model(() => 'Dear Ada')
  const talk = talkIn(space)
  const waiting = await talk.say('/Refund Ada', { amount: 12 })
  expect(outline(waiting.lines)).toEqual(['/refund › Draft the note: Dear Ada', '/refund › Pay it?: waiting'])
  expect(talk.ask('list')[0].status).toBe('waiting')

  space.quit()
  const { run, origin } = await space.answer({ id: waiting.tasks[0] }, 'approve')
  expect([origin, talk.ask('ofRun', { run })]).toEqual(['chat', talk.chat])
  const done = talk.ask('transcript', { run })
  expect(outline(done.lines).slice(1)).toEqual(['/refund › Pay it?: done', 'Answered: approve'])
  expect(done.result.text).toBe('Ada gets 12')

  await talk.say('How much?')
  expect(spoken(model.requests[1]).slice(0, 2)).toEqual(['user: /Refund Ada\n{"amount":12}', 'assistant: Ada gets 12'])
})

test('the agent has the workflows as tools, unless its file names others, and asks as the mode says', async () => {
  const space = new TestWorkspace({ chat: { nodes: [{ id: 'save', type: 'save_file', path: 'a.txt' }] } })
  const model = await space.model(({ results }) =>
    results[0] ? 'Saved' : { calls: [['workflow__chat', { input: 'hi' }]] },
  )
  space.settings({ mode: 'ask' })
  const talk = talkIn(space)
  const { tasks } = await talk.say('Save it')
  expect(space.read('a.txt')).toBeUndefined()
  space.quit()
  const { run } = await space.answer({ id: tasks[0] }, 'approve')
  expect(space.read('a.txt')).toBe('hi')
  expect(outline(talk.ask('transcript', { run }).lines)).toEqual([
    'Agent: Saved',
    'Calls workflow__chat {"input":"hi"}',
    '/chat › save: done',
    'Write a.txt? · Answered: approve',
  ])

  space.write('.agents/agents/reader.md', '---\ntools: [read_file]\n---\n')
  space.settings({ agent: 'reader' })
  await talk.say('Again')
  expect(model.requests.at(-1).tools).toEqual(['read_file'])
})

test('what a guardrail blocked or took out does not reach the model with a later message', async () => {
  const space = new TestWorkspace()
  const model = await space.model(({ system, prompt }) =>
    system.includes('requirement') ? (prompt.includes('salary') ? 'No, it is private.' : 'Yes') : 'Fine',
  )
  space.write('.agents/guardrails/keys.md', '---\nbuiltin: secrets\nstage: input\naction: redact\n---\n')
  space.write('.agents/guardrails/pay.md', '---\nstage: input\n---\nNothing about pay.')
  const talk = talkIn(space)
  expect((await talk.say('My salary is 5')).error).toMatch(/^The guardrail "pay" blocked the input/)
  space.workflow('refund', refund)
  expect((await talk.say('/refund my salary', { amount: 1 })).error).toContain('blocked the input')
  await talk.say(`Use ghp_${'a1B2'.repeat(9)}`)
  await talk.say('Thanks')
  const said = spoken(model.requests.at(-1))
  expect(said).toHaveLength(5)
  expect(said.join()).not.toMatch(/salary|a1B2/)
})

test('a long conversation sends its latest exchanges', async () => {
  const space = new TestWorkspace()
  const model = await space.model(() => 'x'.repeat(20_000))
  const talk = talkIn(space)
  for (const word of ['one', 'two', 'three', 'four']) await talk.say(word)
  const asked = spoken(model.requests[3]).filter((line) => line.startsWith('user'))
  expect(asked).toEqual(['user: two', 'user: three', 'user: four'])
})

test.each([
  ['plain', 'review.md', 'Review $ARGUMENTS, all of $ARGUMENTS', 'Review $& it, all of $& it'],
  ['with no place for its input', 'review.md', 'Review:\n', 'Review:\n\n$& it'],
  ['saved on Windows', 'Review.MD', '\uFEFF--- \r\ndescription: D\r\n---\r\nA\r\n$ARGUMENTS\r\n', 'A\n$& it'],
  ['with old Mac line ends', 'review.md', '---\rdescription: D\r---\rA\r$ARGUMENTS', 'A\n$& it'],
  ['with another tool’s front matter', 'review.md', '---\nargument-hint: [a] [b]\n---\nA $ARGUMENTS', 'A $& it'],
])('a Markdown command %s is a message to the agent', async (_, file, text, prompt) => {
  const space = new TestWorkspace()
  const model = await space.model(() => 'Done')
  space.write(`.agents/workflows/${file}`, text)
  await talkIn(space).say('/review  $& it ')
  expect(model.requests[0].prompt).toBe(prompt)
})

test.each([
  'description: "Looks: it over"\nargument-hint: [a] [b]',
  'description: Looks: it over',
  'description: >\r\n  Looks: it\r\n  over\r\nhint: [a',
  'Descripton:Looks: it over',
])('a Markdown command keeps its description in the front matter %j', async (matter) => {
  const space = new TestWorkspace()
  space.write('.agents/workflows/review.md', `---\n${matter}\n---\nReview it.`)
  expect(await talkIn(space).ask('commands')).toMatchObject([{ description: 'Looks: it over', problem: null }])
})

test('a workflow wins a clash, and what cannot run says why, starts nothing and stays in the box', async () => {
  const space = new TestWorkspace({ refund, broken: { nodes: [{ id: 'a', type: 'nope' }] } })
  for (const [name, text] of Object.entries({ refund: 'Hidden', open: '---\na: b\nHello', README: 'Notes', hi: 'Hi' }))
    space.write(`.agents/workflows/${name}.md`, text)
  const talk = talkIn(space)
  const commands = (await talk.ask('commands')).map(({ name, kind, problem }) => [name, kind, problem !== null])
  expect(commands).toEqual([
    ['broken', 'workflow', true],
    ['hi', 'command', false],
    ['open', 'command', true],
    ['refund', 'workflow', false],
  ])
  for (const [text, reason] of Object.entries({
    '/refnd Ada': 'Did you mean "refund"?',
    '/refund Ada': 'The input "amount" is missing.',
    '/broken': 'There is no step type "nope"',
    '/open': 'open.md: The front matter is never closed.',
    ' ': 'Write a message first.',
  })) {
    talk.ask('keepDraft', { chat: null, draft: { text, entries: {} } })
    await expect(talk.begin(text)).rejects.toThrow(reason)
    expect(talk.ask('draft', { chat: null }).text).toBe(text)
  }
  expect([talk.ask('list'), space.service.runs.heads(space.folder)]).toEqual([[], []])
})

test('of a long run the latest steps are shown, under the step that they belong to', async () => {
  const each = { id: 'each', type: 'workflow', workflow: 'inner', for_each: JSON.stringify(Array(150).fill(0)) }
  const space = new TestWorkspace({ outer: { nodes: [each] }, inner: { nodes: [{ id: 'a', type: 'accumulate' }] } })
  const { lines, omitted } = await talkIn(space).say('/outer')
  expect(omitted).toBe(101)
  expect(lines).toMatchObject([{ heading: '/outer › each', progress: '150/150' }])
  expect(outline(lines).slice(-2)).toEqual(['/outer › each, item 150: done', '/inner › a: done'])
})

test('deleting a conversation stops its runs, and takes its draft with it', async () => {
  const space = new TestWorkspace()
  const model = await space.model(() => NEVER)
  const talk = talkIn(space)
  const run = await talk.begin('Hello')
  await vi.waitFor(() => expect(model.requests).toHaveLength(1), 10_000)
  talk.ask('keepDraft', { chat: talk.chat, draft: { text: 'And', entries: {} } })
  talk.ask('delete', { chat: talk.chat })
  expect((await space.rest(run)).status).toBe('stopped')
  expect([talk.ask('list'), talk.ask('latest')]).toEqual([[], null])
  await expect(talk.begin('More')).rejects.toThrow('has been deleted')
})

test('old runs are removed from the history only once their conversation is', async () => {
  const space = new TestWorkspace({ echo: { nodes: [{ id: 'a', type: 'accumulate' }] } })
  const talk = talkIn(space)
  for (const text of ['/echo 1', '/echo 2']) await talk.say(text)
  const expired = () => space.service.history.countOlderThan(-1)
  expect(expired()).toBe(0)
  talk.ask('delete', { chat: talk.chat })
  expect(expired()).toBe(1)
})

test('what the agent writes before a tool call stays above it, once, unless a guardrail holds text back', async () => {
  const space = new TestWorkspace()
  const held = Promise.withResolvers()
  const model = await space.model(({ results, system }) => {
    if (system.includes('requirement')) return 'No, it is rude.'
    if (results.length === 2) return held.promise
    return { text: `Look ${results.length + 1}.`, calls: [['list_files', { path: '*' }]] }
  })
  const talk = talkIn(space)
  const remarks = ({ lines }) => outline(lines).map((line) => line.replace(/^Calls .*/, 'Calls'))
  const run = await talk.begin('Look')
  await vi.waitFor(() => expect(model.requests).toHaveLength(3), 10_000)
  const looks = ['Look 1.', 'Calls', 'Look 2.', 'Calls']
  expect(remarks(talk.ask('transcript', { run }))).toEqual(['Agent: running', ...looks])
  held.resolve('Nothing')
  await space.rest(run)
  expect(remarks(talk.ask('transcript', { run }))).toEqual(['Agent: Nothing', ...looks])

  space.write('.agents/guardrails/out.md', '---\nbuiltin: secrets\naction: redact\n---\n')
  expect(remarks(await talk.say('Again'))).toEqual(['Agent: Nothing', 'Calls', 'Calls'])
  space.write('.agents/guardrails/out.md', 'It is polite.')
  expect(remarks(await talk.say('Again'))).toEqual(['Agent: failed', 'Calls', 'Calls'])
})
