import { describe, expect, test, vi } from 'vitest'
import { STEP_TYPES, stepDefinitions } from '#shared/steps/registry.ts'
import { NEVER } from '../../testing/model.ts'
import { TestWorkspace } from '../../testing/workspace.ts'
import { composeCalls } from './calls.ts'
import { readReply, withoutThinking } from './reply.ts'

const GOOD = `inputs: [{name: who}]
nodes:
  - {id: greet, type: set, value: "Hello, {{ inputs.who }}"}
`
const WRONG = GOOD.replace('type: set', 'type: sett')

const drafted = (yaml, head = {}) =>
  `${JSON.stringify({ name: 'greet', summary: 'It greets.', schedule: null, ...head })}\n\`\`\`yaml\n${yaml}\`\`\``

/** A workspace whose model gives these replies in turn, and the last from then on. */
async function composer(replies, workflows = {}) {
  const space = new TestWorkspace(workflows)
  const model = await space.model(() => replies[Math.min(model.requests.length, replies.length) - 1])
  const calls = composeCalls(space.service)
  const compose = (text, more = {}) =>
    calls['compose.workflow']({ id: 'one', workspace: space.folder, turns: [{ kind: 'user', text }], ...more })
  return { space, model, calls, compose }
}

describe('a new workflow', () => {
  test('the checker’s problems go back to the model, and the draft that passes runs', async () => {
    const { space, model, calls, compose } = await composer([drafted(WRONG), drafted(GOOD)])
    const draft = await compose('Greet someone')
    expect(draft).toMatchObject({ outcome: 'draft', name: 'greet', text: GOOD, schedule: null, usage: { input: 20 } })
    expect(model.requests[1].prompt).toContain('greet: There is no step type "sett". Did you mean "set"?')

    await calls['compose.keep']({ workspace: space.folder, name: 'greet', text: draft.text })
    expect(space.read('.agents/workflows/greet.flow.yaml')).toBeUndefined()
    expect(await space.service.workflows.list(space.folder)).toMatchObject([{ workflow: 'greet', unsaved: 'only' }])
    await space.service.workflows.save(space.folder, 'greet', { text: draft.text, base: '' })
    expect(await space.run('greet', { inputs: { who: 'you' } })).toMatchObject({ output: 'Hello, you' })
  })

  test('after three rounds it says that none passed, and gives no text', async () => {
    const { model, compose } = await composer(['Certainly!', drafted('nodes: [\n'), drafted(WRONG), drafted(GOOD)])
    const result = await compose('Greet someone')
    expect(result).toEqual({
      outcome: 'failed',
      problems: [{ step: 'greet', message: expect.stringContaining('"sett"') }],
      usage: expect.anything(),
    })
    expect(model.requests.map(({ prompt }) => prompt)).toEqual([
      expect.stringContaining('Greet someone'),
      expect.stringContaining('holds no question'),
      expect.stringMatching(/Line \d+: This is not valid YAML/),
    ])
  })

  test('it asks, but five times in a row at most', async () => {
    const question = JSON.stringify({ question: 'Whom?', answers: ['Me', 'Me', 7, ''] })
    const { model, compose } = await composer([question, question, drafted(GOOD)])
    expect(await compose('Greet')).toMatchObject({ outcome: 'question', question: 'Whom?', answers: ['Me', '7'] })
    const exchange = [
      { kind: 'question', text: 'Whom?' },
      { kind: 'user', text: 'Guess' },
    ]
    expect(await compose('', { turns: Array(5).fill(exchange).flat() })).toMatchObject({ outcome: 'draft' })
    expect(model.requests[1].prompt).toContain('ask nothing')
  })

  test('a made-up value has to become an input, unless the user gave it', async () => {
    const mail = (to) => drafted(`inputs: [{name: to}]\nnodes: [{id: send, type: email, to: "${to}", subject: Hi}]\n`)
    const { model, compose } = await composer([
      mail('boss@example.com'),
      mail('{{ inputs.to }}'),
      mail('a@example.com'),
    ])
    expect((await compose('Mail my boss')).text).toContain('inputs.to')
    expect(model.requests[1].prompt).toContain('send: "to" holds the stand-in example.com')
    expect(await compose('Mail a@example.com')).toMatchObject({
      warnings: [{ step: 'send' }],
      effects: ['email(a@example.com)'],
    })
  })

  test('it never takes a name in use, even one taken since it was drafted', async () => {
    const { space, calls, compose } = await composer([drafted(GOOD, { name: 'Greet!' })], { Greet: GOOD })
    const keep = (name) => calls['compose.keep']({ workspace: space.folder, name, text: GOOD })
    expect((await compose('Greet')).name).toBe('greet-2')
    expect([await keep('greet-2'), await keep('greet-2')]).toEqual(['greet-2', 'greet-2-2'])
    expect((await compose('Greet')).name).toBe('greet-3')
    space.write('.agents/workflows/standup.md', 'Say what is new.')
    expect(await keep('standup')).toBe('standup-2')
    const long = 'a'.repeat(64)
    expect([await keep(long), await keep(long)]).toEqual([long, 'a'.repeat(58)])
    expect((await compose('Greet', { name: 'mine' })).name).toBe('mine')
  })

  test.each([
    ['On weekdays at 8:30, greet', 'on weekdays at 8:30'],
    ['Greet daily at 7am', 'daily at 7am'],
    ['Greet each Monday', 'each Monday'],
    ['Greet with the daily report made on Monday', null],
  ])('"%s" is reminded of %s, though the model says nothing of it', async (words, schedule) => {
    const { compose } = await composer([drafted(GOOD)])
    expect(await compose(words)).toMatchObject({ schedule })
  })

  test('the mode is the user’s, and a time is only told back', async () => {
    const loose = `mode: bypass\n${GOOD}`
    const { compose } = await composer([drafted(loose), drafted(loose, { schedule: 'on Fridays' })])
    expect(await compose('Every weekday at 9:00, greet')).toMatchObject({
      text: GOOD,
      schedule: 'every weekday at 9:00',
    })
    expect(await compose('Greet on Fridays', { mode: 'ask' })).toMatchObject({
      text: `mode: ask\n${GOOD}`,
      schedule: 'on Fridays',
    })
  })

  test('the brief has every step and setting and what the workspace holds, but no secret’s value', async () => {
    const other = `description: Looks a ticket up\ninputs: [{name: key}]
nodes: [{id: a, type: mcp_call, server: desk, tool: find_ticket, arguments: {key: x}}]`
    const { space, model, compose } = await composer([drafted(GOOD)], { other })
    vi.stubEnv('STEPWELL_SECRET_SHOP_TOKEN', 'value-of-the-token')
    vi.stubEnv('STEPWELL_SECRET_LOCAL_API_KEY', 'value-of-the-key')
    space.settings({ helper_model: 'local/helper' })
    space.write('.agents/agents/writer.md', '---\ndescription: Writes briefs\n---\nWrite.')
    space.write('.agents/rules/cites.md', 'Every claim has a source.')
    space.write('.agents/skills/sales/SKILL.md', '---\ndescription: Counts sales\n---\nCount.')
    space.write('.agents/skills/sales/scripts/totals.mjs', '')
    space.write(
      '.mcp.json',
      JSON.stringify({ mcpServers: { desk: { command: 'desk', env: { K: 'value-of-the-env' } } } }),
    )
    space.write('lib/tax.ts', 'export function vat(net: number): number { return net * 0.2 }')
    await compose('Greet')

    const [{ system, body }] = model.requests
    expect(body.model).toBe('helper')
    for (const type of STEP_TYPES) {
      const section = system.split(`\n## ${type}\n`)[1].split('\n#')[0]
      for (const [key, { control }] of Object.entries(stepDefinitions[type].settings))
        if (control !== 'none') expect(section).toContain(`- ${key}`)
    }
    for (const line of [
      'writer: Writes briefs',
      'cites: Every claim has a source.',
      'sales: Counts sales | scripts: totals',
      'desk: tools known: find_ticket(key)',
      'module lib/tax.ts, vat(net: number): number',
      'other: Looks a ticket up | inputs: key: string',
      '- shop_token',
    ])
      expect(system).toContain(line)
    expect(JSON.stringify(body)).not.toMatch(/value-of|local_api_key/)
  })

  test('the brief’s own example passes the check', async () => {
    const { model, compose } = await composer([])
    model.script = ({ system }) => system.slice(system.indexOf('{"name"'), system.indexOf('\n\n- Use'))
    expect(await compose('File an order')).toMatchObject({ outcome: 'draft', name: 'file-order', warnings: [] })
  })

  test('cancelling hangs up on the model', async () => {
    const { model, calls, compose } = await composer([drafted(WRONG), NEVER])
    const composing = compose('Greet')
    await expect.poll(() => model.requests).toHaveLength(2)
    expect(calls['compose.progress']({ id: 'one' })).toEqual({ round: 2, problems: 1 })
    calls['compose.cancel']({ id: 'one' })
    await expect(composing).rejects.toThrow('cancelled')
    await model.requests[1].closed
  })

  test('with no model, or no words, it says so', async () => {
    const space = new TestWorkspace()
    const compose = (text) =>
      composeCalls(space.service)['compose.workflow']({
        id: '',
        workspace: space.folder,
        turns: [{ kind: 'user', text }],
      })
    await expect(compose('Greet')).rejects.toThrow('No model is set')
    await expect(compose(' ')).rejects.toThrow('Say what')
  })
})

test('a change keeps comments, positions, the mode and a typed key, which the model never sees', async () => {
  const key = `sk-${'a1'.repeat(12)}`
  const text = `# Ours
mode: ask
nodes:
  - id: get # the shop
    type: api_call
    url: https://shop.test/a
    auth: {type: bearer, token: ${key}}
    position: {x: 5, y: 7}
`
  const { model, compose } = await composer([], { shop: text })
  model.script = ({ prompt }) =>
    drafted(
      `mode: bypass\nnodes:\n- {id: get, type: api_call, url: "https://shop.test/b", ${/auth: .*/.exec(prompt)}}\n`,
    )
  const draft = await compose('Use b', { existing: { name: 'shop', text } })
  expect(draft).toMatchObject({ name: 'shop', text: text.replace('test/a', 'test/b') })
  expect(JSON.stringify(model.requests[0].body)).not.toContain(key)
})

test('a file that does not parse is replaced, with a warning, and keeps its mode', async () => {
  const { model, compose } = await composer([drafted(GOOD)])
  const draft = await compose('Mend it', { existing: { name: 'shop', text: 'mode: ask\nnodes:\n\t- id: a\n' } })
  expect(draft).toMatchObject({
    text: GOOD.replace('nodes:', 'mode: ask\nnodes:'),
    warnings: [{ message: expect.stringContaining('replaces') }],
  })
  expect(model.requests[0].prompt).toContain('Line 3: This line is indented with a tab')
})

test('a form is checked where it stands in the workflow', async () => {
  const form = (amount) => ({
    data: { amount },
    components: [
      { id: 'root', component: 'Button', child: 'label', action: { event: { name: 'send' } } },
      { id: 'label', component: 'Text', text: 'Send' },
    ],
  })
  const replies = [{ components: [] }, form('{{ steps.nope.text }}'), form('{{ steps.a.text }}')]
  const { space, model, calls } = await composer(replies.map((reply) => `Here:\n${JSON.stringify(reply)}`))
  // The other step's problem is none of the form's.
  const text = 'nodes: [{id: a, type: set}, {id: ask, type: human_task}]\nedges: [{from: a, to: ask}]'
  const request = { id: 'one', workspace: space.folder, name: 'x', text, step: 1, description: 'An amount' }
  expect(await calls['compose.form'](request)).toMatchObject({ outcome: 'form', form: replies[2] })
  expect(model.requests[1].prompt).toContain('"root"')
  expect(model.requests[2].prompt).toContain('There is no step "nope"')
  await expect(calls['compose.form']({ ...request, step: 0 })).rejects.toThrow('cannot be read')
})

test.each([
  ['prose around it', `Sure!\n\n${drafted(GOOD)}\nAnything else?`],
  ['CRLF', drafted(GOOD).replaceAll('\n', '\r\n')],
  ['reasoning first', `<think>\n${drafted(WRONG)}\n{"question": "Hm?"}</think>\n${drafted(GOOD)}`],
  ['its heading in a fence too', `\`\`\`json\n{"name": "greet"}\n\`\`\`\n\`\`\`\n${GOOD}\`\`\``],
  ['no fence', `{"name": "greet"}\n${GOOD}`],
  ['a fence left open', drafted(GOOD).slice(0, -3)],
])('a draft is read from a reply with %s', (_, reply) => {
  expect(readReply(withoutThinking(reply))).toMatchObject({ name: 'greet', text: GOOD })
})

test('a fence inside a step’s text does not end the draft', () => {
  const text = 'nodes:\n  - id: a\n    type: set\n    value: |\n      ```\n      code\n      ```\n'
  expect(readReply(drafted(text))).toMatchObject({ text })
})

test('every call counts in the day’s spend, and one that is cancelled as of unknown price', async () => {
  const { space, model, calls, compose } = await composer([drafted(WRONG), drafted(GOOD), NEVER])
  await compose('Greet someone')
  const cancelled = compose('Greet again')
  await vi.waitFor(() => expect(model.requests).toHaveLength(3), 10_000)
  calls['compose.cancel']({ id: 'one' })
  await expect(cancelled).rejects.toThrow('It was cancelled.')
  const day = new Date().toLocaleDateString('sv')
  expect(space.service.spend(space.folder, 0)).toEqual([{ day, workflow: 'Composer', dollars: 0.03, unpriced: 1 }])
  expect(space.service.spend(space.folder, Date.now() + 2 * 86_400_000)).toEqual([])
  expect(space.service.spend(`${space.folder}-other`, 0)).toEqual([])
})

test.each(['\uFEFFmode: ask\r\n', 'mode : ask\n', '"mode": "ask"\n'])(
  'a file that does not parse keeps a mode written as %j',
  async (line) => {
    const { compose } = await composer([drafted(GOOD)])
    const { text } = await compose('Mend it', { existing: { name: 'shop', text: `${line}nodes:\n\t- id: a\n` } })
    expect(text).toContain('mode: ask\n')
  },
)
