import { describe, expect, test } from 'vitest'
import { NEVER } from '../testing/model.ts'
import { atTerminal } from '../testing/terminal.ts'
import { TestWorkspace } from '../testing/workspace.ts'

const FILE = '.agents/workflows/greet.flow.yaml'
const yaml = (value) => `nodes:\n  - {id: greet, type: set, value: ${value}}\n`
const drafted = (text) => `{"name": "greet", "summary": "It greets."}\n\`\`\`yaml\n${text}\`\`\``

test('with no terminal it asks nothing, prints the draft, and saves only when told to', async () => {
  const space = new TestWorkspace()
  const model = await space.model(() => drafted(yaml('Hello')))
  const printed = await space.command('compose', 'Greet', 'every', 'morning')
  expect(printed).toMatchObject({
    code: 0,
    stdout: yaml('Hello'),
    stderr: expect.stringContaining('To run it every morning, save it'),
  })
  expect([space.read(FILE), model.requests[0].prompt]).toEqual([undefined, expect.stringContaining('ask nothing')])

  space.workflow('greet', `# Ours\n${yaml('Hi')}`)
  space.write('.agents/workers/job/WORKER.md', '---\nworkflow: greet\nwebhook: true\n---\n')
  await space.service.triggers.switchOn(space.folder, 'job')
  const changed = await space.command('compose', 'Say hello', '--change', 'greet', '--save', '--json')
  expect(JSON.parse(changed.stdout)).toMatchObject({ workflow: 'greet', file: expect.stringContaining(FILE) })
  expect(space.read(FILE)).toBe(`# Ours\n${yaml('Hello')}`)
  // Nobody has seen the change, so a worker may not run it.
  expect(changed.stderr).toContain('The worker job is switched off')
  expect(space.service.triggers.list(space.folder)).toMatchObject([{ enabled: false }])
})

test('it exits 1 and saves nothing if no draft passes, and 2 for a name in use', async () => {
  const space = new TestWorkspace({ taken: yaml('Hi') })
  await space.model(() => drafted('nodes: [{id: a, type: set}]\n'))
  const [failed, refused] = await Promise.all([
    space.command('compose', 'Greet', '--save'),
    space.command('compose', 'Greet', '--name', 'taken'),
  ])
  expect(failed).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('a: Fill in "value".') })
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('taken is in use') })
  expect(space.read(FILE)).toBeUndefined()
})

describe.runIf(process.platform === 'linux')('at a terminal', () => {
  test('it asks, shows a change as a diff, keeps the draft through a failure, and saves', async () => {
    const space = new TestWorkspace()
    const question = '{"question": "How warmly?", "answers": ["Coolly", "Warmly"]}'
    const replies = [question, drafted(yaml('Hello')), { status: 401 }, drafted(yaml('Howdy'))]
    const model = await space.model(() => replies.shift())
    const { code, screen } = await atTerminal(space, 'compose Greet', [
      ['leave it open:', '2\r'],
      ['Save /greet?', 'Shout\r'],
      ['Save /greet?', 'Say howdy\r'],
      ['Save /greet?', 'y\r'],
    ])
    expect([code, space.read(FILE)]).toEqual([0, yaml('Howdy')])
    expect(model.requests[1].prompt).toContain('Warmly')
    expect(screen).toContain('refused the key')
    expect(screen).toContain('+  - {id: greet, type: set, value: Howdy}')
  })

  test('Ctrl-C cancels while the model writes', async () => {
    const space = new TestWorkspace()
    await space.model(() => NEVER)
    const { code, screen } = await atTerminal(space, 'compose Greet', [['Composing', '\x03']])
    expect([code, screen]).toEqual([1, expect.stringContaining('Cancelled')])
  })
})
