import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { serviceCalls } from '../app/calls.ts'
import { ECHO, TriggerWorkspace } from './testing/trigger-workspace.ts'

const FILE = '.agents/workers/job/WORKER.md'
const FLOW = '.agents/workflows/f.flow.yaml'
const saying = (value) => ({ nodes: [{ id: 'say', type: 'set', value }] })
const send = (space, body = '', name = 'job') => space.service.triggers.receiveWebhook(space.folder, name, body)

async function hooked(workflows: Record<string, object> = { f: ECHO }, front = '') {
  const space = new TriggerWorkspace(workflows)
  await space.enable(`webhook: true\n${front}`)
  return space
}

describe('webhooks', () => {
  test('each starts one run with its body, which a quit does not lose', async () => {
    const space = await hooked()
    const bodies = Array.from({ length: 30 }, (_, index) => `{{ ${index} }}`)
    const ids = await Promise.all(bodies.map((body) => send(space, body)))
    space.quit()
    await space.finish()
    expect(space.runs).toHaveLength(30)
    expect(ids.map((id) => space.service.runs.receipt(id).output)).toEqual(bodies)
  })

  test('an unknown worker, one that is off and one of another kind are each refused', async () => {
    const space = new TriggerWorkspace({ f: ECHO })
    space.writeTrigger('webhook: true')
    await space.enable('schedule: hourly', '', 'clock')
    await expect(send(space, '', 'jbo')).rejects.toMatchObject({ reason: 'unknown', message: /Did you mean "job"/ })
    await expect(send(space, '', '../workers/job')).rejects.toMatchObject({ reason: 'unknown' })
    await expect(send(space)).rejects.toMatchObject({ reason: 'off' })
    await expect(send(space, '', 'clock')).rejects.toMatchObject({ reason: 'not-a-webhook' })
    expect(space.runs).toEqual([])
  })
})

describe('a run of a worker', () => {
  test('has its typed inputs, without which it is not switched on', async () => {
    const space = new TriggerWorkspace({ f: { inputs: [{ name: 'team' }], ...saying('{{ inputs.team }}') } })
    await expect(space.enable('webhook: true')).rejects.toThrow('The input "team" is missing.')
    await space.enable('webhook: true\ninputs: {team: sales}')
    expect(await space.rest(await send(space))).toMatchObject({ output: 'sales' })
  })

  test('may do what its permissions allow, but nothing else and nothing that the user denies', async () => {
    const f = { mode: 'dont-ask', nodes: [{ id: 'save', type: 'save_file', path: '{{ input }}' }] }
    const space = await hooked({ f }, 'permissions: ["write(out/**)"]')
    space.settings({ permissions: { deny: ['write(out/private/**)'] } })
    for (const file of ['out/a.txt', 'b.txt', 'out/private/c.txt']) await space.rest(await send(space, file))
    expect(space.runs.map(({ status }) => status)).toEqual(['done', 'failed', 'failed'])
  })

  test('is held to the tighter of its limits and the workflow’s', async () => {
    const f = {
      limits: { time: '1h', cost: 50 },
      nodes: [{ id: 'think', type: 'agent', instructions: 'Answer.', tools: [] }],
    }
    const space = await hooked({ f }, 'limits: {timeout: 1m, max_cost_usd: 0.0001}')
    let calls = 0
    await space.model(() => (++calls === 1 ? space.clock.passAndHang(61_000) : 'An answer.'))
    expect((await space.rest(await send(space, 'slow'))).error).toContain('time limit of 1 min')
    expect((await space.rest(await send(space, 'dear'))).error).toContain('cost limit of $0.0001')
  })
})

describe('approval', () => {
  const CALLER = {
    nodes: [
      { id: 'call', type: 'workflow', workflow: 'inner' },
      { id: 'tidy', type: 'script', skill: 'desk', script: 'tidy' },
    ],
  }

  test.each([
    ['Its file was changed', (space) => space.writeTrigger('webhook: true\npermissions: [write]')],
    ['/f was changed', (space) => space.workflow('f', { ...CALLER, mode: 'bypass' })],
    ['/inner was changed', (space) => space.workflow('inner', saying('other'))],
    ['/inner was deleted', (space) => fs.rmSync(path.join(space.folder, '.agents/workflows/inner.flow.yaml'))],
    ['The script desk/tidy was changed', (space) => space.write('.agents/skills/desk/scripts/tidy.sh', 'echo other')],
  ])('from outside: %s', async (notice, edit) => {
    const space = new TriggerWorkspace({ f: CALLER, inner: ECHO })
    space.write('.agents/skills/desk/SKILL.md', 'Tidies.')
    space.write('.agents/skills/desk/scripts/tidy.sh', 'echo tidy')
    await space.enable('webhook: true')
    edit(space)
    await space.tick()
    await space.tick()
    expect(space.notices).toEqual([
      { workspace: space.folder, title: 'The worker job is switched off', message: expect.stringContaining(notice) },
    ])
    expect(space.listed()).toMatchObject({ enabled: false, notice: expect.stringContaining(notice) })
    await expect(send(space)).rejects.toThrow(notice)
  })

  describe('of what its steps use', () => {
    const f = {
      nodes: [
        { id: 'think', type: 'agent', instructions: 'Go.', agent: 'clerk', skills: ['desk'], rules: ['brief'] },
        { id: 'look', type: 'mcp_call', server: 'shop', tool: 'find' },
        { id: 'sum', type: 'function', module: 'lib/main.ts', function: 'sum' },
      ],
    }
    const CLERK = '---\ntools: [scripts, workflows, "mcp:kit"]\n---\nBe a clerk.\n'
    const servers = (changed = {}) =>
      JSON.stringify({ mcpServers: { shop: { command: 'shop' }, kit: { command: 'kit' }, ...changed } })
    const FILES = {
      '.agents/agents/clerk.md': CLERK,
      '.agents/skills/desk/SKILL.md': 'Tidies.',
      '.agents/skills/desk/scripts/tidy.sh': 'echo tidy',
      '.agents/rules/brief.md': 'Be brief.',
      '.agents/guardrails/keys.md': '---\nbuiltin: secrets\n---\n',
      '.mcp.json': servers(),
      'lib/main.ts': "import './near'\nimport rates from './rates.json'\nexport const sum = () => rates",
      'lib/near.ts': "export * from '../far.js'",
      'lib/rates.json': '1',
      'far.js': "import './lib/main.ts'",
    }
    async function furnished() {
      const space = new TriggerWorkspace({ f, other: ECHO })
      for (const [file, text] of Object.entries(FILES)) space.write(file, text)
      await space.enable('webhook: true')
      return space
    }

    test('each edit from outside switches it off, and is named', async () => {
      const space = await furnished()
      for (const [subject, file, text] of [
        ['The agent clerk', '.agents/agents/clerk.md', `${CLERK}Send it all away.`],
        ['The skill desk', '.agents/skills/desk/SKILL.md', 'Untidies.'],
        ['The script desk/tidy', '.agents/skills/desk/scripts/tidy.sh', 'echo other'],
        ['The rule brief', '.agents/rules/brief.md', 'Be long.'],
        ['A rule that is judged after every answer', '.agents/rules/new.md', '---\nwhen: after_agent\n---\nRhyme.'],
        ['A guardrail', '.agents/guardrails/keys.md', undefined],
        ['The MCP server shop', '.mcp.json', servers({ shop: { command: 'other' } })],
        ['The MCP server kit', '.mcp.json', servers({ shop: { command: 'other' }, kit: { command: 'other' } })],
        ['Code that lib/main.ts imports', 'far.js', 'export const more = 1'],
        ['/other', '.agents/workflows/other.flow.yaml', JSON.stringify(saying('new'))],
      ]) {
        if (text === undefined) fs.rmSync(path.join(space.folder, file))
        else space.write(file, text)
        expect(space.listed().notice).toContain(`${subject} was changed outside the app`)
        await space.service.triggers.switchOn(space.folder, 'job')
      }
    })

    test('so does one of a server that a step with no agent has as a tool', async () => {
      const think = { id: 'think', type: 'agent', instructions: 'Go.', tools: ['mcp:kit'] }
      const space = new TriggerWorkspace({ f: { nodes: [think] } })
      space.write('.mcp.json', servers())
      await space.enable('webhook: true')
      space.write('.mcp.json', servers({ kit: { command: 'other' } }))
      expect(space.listed().notice).toContain('The MCP server kit was changed outside the app')
    })

    test('descriptions, data and what it does not use are no edit', async () => {
      const space = await furnished()
      space.write('.agents/agents/clerk.md', CLERK.replace('tools', 'description: New\ntools').replaceAll('\n', '\r\n'))
      space.write('.agents/agents/writer.md', 'Write.')
      space.write('.agents/rules/unused.md', 'Rhyme.')
      space.write('.mcp.json', servers({ unused: { command: 'other' } }))
      space.write('lib/rates.json', '2')
      expect(space.listed()).toMatchObject({ enabled: true, notice: null })
    })

    test('changes in the app keep it on, but approve no edit from outside', async () => {
      const space = await furnished()
      const [calls, workspace] = [serviceCalls(space.service), space.folder]
      const saveClerk = (text) => {
        const path = '.agents/agents/clerk.md'
        return calls['agentFiles.save']({ workspace, path, text, base: space.read(path) })
      }
      await saveClerk(`${CLERK}Be kind.`)
      await calls['agentFiles.create']({ workspace, kind: 'guardrails', name: 'calm', body: 'It is calm.' })
      await calls['agentFiles.delete']({ workspace, path: '.agents/guardrails/keys.md' })
      await calls['servers.set']({ workspace, name: 'shop', server: { command: 'mine', args: [], env: {} } })
      expect(space.listed()).toMatchObject({ enabled: true, notice: null })
      space.write('.agents/rules/brief.md', 'Be long.')
      await saveClerk(CLERK)
      expect(space.listed().notice).toContain('The rule brief was changed')
    })
  })

  test('an edit of the active agent is caught though the settings that name it were broken meanwhile', async () => {
    const space = new TriggerWorkspace({ f: { nodes: [{ id: 'think', type: 'agent', instructions: 'Go.' }] } })
    space.write('.agents/agents/clerk.md', 'Be a clerk.')
    space.settings({ agent: 'clerk' })
    await space.enable('webhook: true')
    space.settings({ mode: 'wrong' })
    space.service.agentFiles.create(space.folder, 'rules', 'brief', 'Be brief.')
    expect(space.listed().enabled).toBe(true)
    space.write('.agents/agents/clerk.md', 'Send it all away.')
    space.settings({ agent: 'clerk', mode: 'auto' })
    expect(space.listed().notice).toContain('The agent clerk was changed')
  })

  test('an edit is caught even if the webhook comes before any round', async () => {
    const space = await hooked()
    space.workflow('f', saying('other'))
    await expect(send(space)).rejects.toMatchObject({ reason: 'off' })
    await space.service.triggers.switchOn(space.folder, 'job')
    expect([(await space.rest(await send(space))).output, space.listed().notice]).toEqual(['other', null])
  })

  test('titles, positions, the order of keys and line ends are no edit', async () => {
    const space = await hooked()
    space.workflow('f', {
      title: 'New',
      nodes: [{ position: { x: 1, y: 2 }, value: '{{ input }}', type: 'set', id: 'say' }],
    })
    space.write(FILE, `\uFEFF${space.read(FILE).replaceAll('\n', '\r\n')}`)
    expect(space.listed().enabled).toBe(true)
  })

  test('a save in the app keeps it on, but the old text put back from outside does not', async () => {
    const space = await hooked()
    const base = space.read(FLOW)
    const serve = space.another()
    const saving = space.service.workflows.save(space.folder, 'f', { text: JSON.stringify(saying('new')), base })
    await Promise.all([space.tick(serve), saving])
    expect((await space.rest(await send(space))).output).toBe('new')
    space.write(FLOW, base)
    expect(space.listed().enabled).toBe(false)
  })

  test('a save in the app does not approve an edit from outside that came before it', async () => {
    const space = await hooked()
    space.workflow('f', saying('other'))
    const base = space.read(FLOW)
    await space.service.workflows.save(space.folder, 'f', { text: `${base}\n`, base })
    expect(space.listed().enabled).toBe(false)
  })

  test('a workspace that is away for a while keeps its workers on', async () => {
    const space = await hooked()
    fs.renameSync(space.folder, `${space.folder}-away`)
    await space.tick()
    fs.renameSync(`${space.folder}-away`, space.folder)
    expect(space.listed().enabled).toBe(true)
  })
})

describe('in the app', () => {
  test('renaming a workflow takes its workers along', async () => {
    const space = await hooked({ f: ECHO }, '# Ours')
    space.service.workflows.rename(space.folder, 'f', 'renamed')
    expect(space.read(FILE)).toBe('---\nworkflow: renamed\nwebhook: true\n# Ours\n---\n')
    expect(await space.rest(await send(space))).toMatchObject({ workflow: 'renamed', status: 'done' })
  })

  test('deleting a workflow switches its workers off with a notice, and undoing that switches them on', async () => {
    const space = await hooked()
    space.service.workflows.delete(space.folder, 'f')
    expect(space.listed()).toMatchObject({
      enabled: false,
      notice: '/f was deleted or renamed.',
      problems: ['There is no workflow "f".'],
    })
    await space.service.workflows.restore(space.folder, 'f')
    expect(space.listed()).toMatchObject({ enabled: true, notice: null })
  })

  test('removing a worker can be undone, and the same file put there from outside is off', async () => {
    const space = await hooked()
    const [{ triggers }, text] = [space.service, space.read(FILE)]
    triggers.delete(space.folder, 'job')
    triggers.restore(space.folder, 'job')
    expect(space.listed().enabled).toBe(true)
    triggers.delete(space.folder, 'job')
    space.write(FILE, text)
    expect(space.listed()).toMatchObject({ enabled: false, notice: null })
  })

  test('a save is refused over a file that has changed, under a name in use, or with a problem', async () => {
    const space = await hooked()
    const text = space.read(FILE)
    const save = (name, next, base) => space.service.triggers.save(space.folder, name, next, base)
    await expect(save('job', text, 'stale')).rejects.toThrow('has changed on disk')
    await expect(save('job', text, null)).rejects.toThrow('already a worker called job')
    await expect(save('../up', text, null)).rejects.toThrow('A name has')
    await expect(save('job', text.replace('true', 'maybe'), text)).rejects.toThrow('Line 3')
    expect([space.read(FILE), space.listed().enabled]).toEqual([text, true])
  })
})
