import { expect, test } from 'vitest'
import { startServer } from '../connectors/http/testing/servers.ts'
import { inLine } from '../testing/flows.ts'
import { NEVER } from '../testing/model.ts'
import { TestWorkspace } from '../testing/workspace.ts'

const REPLY = {
  id: 'reply',
  type: 'agent',
  instructions: '{{ input }}',
  input: '',
  tools: [],
  memory: '{{ inputs.who }}',
}
const heard = ({ body }) => body.messages.slice(1).map(({ content }) => content.split('\n')[0])

async function setUp(settings = {}, ...after) {
  const inputs = [{ name: 'who', type: 'string', optional: true }]
  const space = new TestWorkspace({ f: { inputs, ...inLine({ ...REPLY, ...settings }, ...after) } })
  const model = await space.model(({ line }) => ({ text: `re ${line.slice(0, 20)}`, input: 1 }))
  const json = async (...args) => JSON.parse((await space.command(...args, '--json')).stdout)
  return {
    space,
    model,
    json,
    say: (input, who = 'ann') => space.run('f', { input, inputs: who === null ? {} : { who } }),
    kept: async () => (await json('state', 'f', '--memory', 'ann')).map(({ content }) => content.split('\n')[0]),
    last: () => heard(model.requests.at(-1)),
  }
}

test('each key has a conversation of its own, which can be read and forgotten, and no key has none', async () => {
  const { space, say, last } = await setUp()
  await say('one')
  await say('two', 'bob')
  expect(last()).toEqual(['two'])
  await say('three')
  expect(last()).toEqual(['one', 're one', 'three'])
  for (const who of [null, ' ', ' ']) await say('lost', who)
  expect(last()).toEqual(['lost'])

  expect((await space.command('state', 'f')).stdout).toMatch(/ann +4 messages.*\n.*bob +2 messages/)
  expect((await space.command('state', 'f', '--memory', 'bob')).stdout).toMatch(
    /^\[user\]\ntwo.*\[assistant\]\nre two\n$/s,
  )
  await space.command('state', 'f', '--forget', 'ann')
  await say('four')
  expect(last()).toEqual(['four'])
})

test('Extract goes on with one too', async () => {
  const fields = [{ name: 'size', type: 'number' }]
  const { model, say, last } = await setUp({ type: 'extract', fields, tools: undefined })
  model.script = () => '{"size": 3}'
  await say('one')
  await say('two')
  expect(last()).toEqual(['one', '{', 'two'])
})

test('runs with one key take turns and hear each other, and one with another key does not wait', async () => {
  const { space, model, say, kept, last } = await setUp()
  const first = Promise.withResolvers()
  model.script = ({ line }) => (line === 'one' ? first.promise : `re ${line}`)
  const one = say('one')
  await expect.poll(() => model.requests).toHaveLength(1)
  const stopped = await space.start('f', { input: 'never', inputs: { who: 'ann' } })
  const two = say('two')
  expect((await say('other', 'bob')).output).toBe('re other')
  await space.command('stop', stopped)
  expect((await space.end(stopped)).status).toBe('stopped')
  first.resolve('re one')
  await Promise.all([one, two])
  expect(last()).toEqual(['one', 're one', 'two'])
  expect(await kept()).toEqual(['one', 're one', 'two', 're two'])
})

test('items with one key hear each other, in their order', async () => {
  const { say, last } = await setUp({ for_each: '["a", "b", "c"]', instructions: '{{ item }}' })
  expect((await say('')).error).toBeNull()
  expect(last()).toEqual(['a', 're a', 'b', 're b', 'c'])
})

test('a run that waits for a person holds up no other', async () => {
  const { model, say } = await setUp({ confidence_gate: 0.5 })
  model.script = ({ line }) => `{"result": "re ${line}", "confidence": ${line === 'one' ? 0 : 1}}`
  expect([(await say('one')).status, (await say('two')).status]).toEqual(['waiting', 'done'])
})

test('a failed try and a rejected answer leave nothing in it', async () => {
  const { space, model, say, kept } = await setUp({ retry: { attempts: 2, delay: '1ms' }, confidence_gate: 0.5 })
  const replies = [{ status: 503 }, '{"result": "sure", "confidence": 1}', '{"result": "unsure", "confidence": 0}']
  model.script = () => replies.shift()
  await space.end((await say('one')).run)
  await space.answer((await say('two')).tasks[0], 'reject')
  expect(await kept()).toEqual(['one', 'sure'])
})

test('a run that is killed in its call goes on with what it had recalled, and adds once', async () => {
  const { space, model, say, kept, last } = await setUp()
  await say('one')
  const usual = model.script
  model.script = () => NEVER
  const run = await space.start('f', { input: 'two', inputs: { who: 'ann' } })
  await expect.poll(() => model.requests).toHaveLength(2)
  space.quit()
  model.script = usual
  await say('three')
  await space.end(run)
  expect(last()).toEqual(['one', 're one', 'two'])
  expect(await kept()).toEqual(['one', 're one', 'three', 're three', 'two', 're two'])
})

test('a step that is run again hears the conversation as it was, and replaces its own answer', async () => {
  const { space, model, say, kept, last, json } = await setUp({}, { id: 'read', type: 'read_file', path: 'a.txt' })
  await say('one')
  let { run } = await say('two')
  await say('three')
  space.write('a.txt', '')
  await json('rerun', run)
  expect(model.requests).toHaveLength(3)
  for (const answer of ['better', 'best', 'last']) {
    model.script = () => answer
    ;({ run } = await json('rerun', run, '--from', 'reply', '--yes'))
    expect(last()).toEqual(['one', 're one', 'two'])
    expect(await kept()).toEqual(['one', 're one', 'two', answer, 'three', 're three'])
  }
})

test('a saved test neither holds it, needs it nor changes it', async () => {
  const { space, say, kept } = await setUp()
  await say('a private matter')
  const saved = await space.service.debugging.saveTest((await say('two')).run)
  expect(saved).toMatchObject({ status: 'passed' })
  expect(space.read(saved.file)).not.toContain('private')
  await say('three')
  expect((await space.command('test', 'f')).code).toBe(0)
  expect(await kept()).toHaveLength(6)
})

test.each([
  ['refuses the prompt', { status: 400, message: 'The request exceeds the available context size' }],
  ['has no room for the reply', 'Half'],
])('the oldest is left out where the model %s', async (_, tooLong) => {
  const { space, model, say, last, kept } = await setUp()
  const cutting = await startServer(async ({ body }, response) => {
    const reply = await fetch(`${model.url}/chat/completions`, { method: 'POST', body })
    const text = await reply.text()
    response.writeHead(reply.status).end(text.includes('Half') ? text.replace('"stop"', '"length"') : text)
  })
  space.settings({ providers: { local: { base_url: cutting.url } } })
  for (const said of ['one', 'two', 'three', 'four']) await say(said)
  model.script = (request) => (heard(request).length > 5 ? tooLong : 'Fits')
  const { run, output } = await say('five')
  expect([output, last()]).toEqual(['Fits', ['three', 're three', 'four', 're four', 'five']])
  expect(await kept()).toHaveLength(10)
  expect(await space.service.debugging.saveTest(run)).toMatchObject({ status: 'passed' })

  model.script = () => tooLong
  expect((await say('six')).error).toMatch(/too long|cut off/)
})

test('it never grows past its limit', async () => {
  const { say, kept } = await setUp()
  for (const letter of 'abcd') await say(`${letter}\n${'-'.repeat(50_000)}`)
  expect(await kept()).toEqual(['c', 're c', 'd', 're d'])
})
