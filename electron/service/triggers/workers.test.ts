import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { serviceCalls } from '../app/calls.ts'
import { ECHO, Shift } from './testing/shift.ts'

const FILE = '.agents/workers/job/WORKER.md'
const FLOW = '.agents/workflows/f.flow.yaml'
const saying = (value) => ({ nodes: [{ id: 'say', type: 'set', value }] })
const send = (shift, body = '', name = 'job') => shift.service.workers.receiveWebhook(shift.folder, name, body)

async function hooked(workflows: Record<string, object> = { f: ECHO }, front = '') {
  const shift = new Shift(workflows)
  await shift.hire(`webhook: true\n${front}`)
  return shift
}

describe('webhooks', () => {
  test('each starts one run with its body, which a quit does not lose', async () => {
    const shift = await hooked()
    const bodies = Array.from({ length: 30 }, (_, index) => `{{ ${index} }}`)
    const ids = await Promise.all(bodies.map((body) => send(shift, body)))
    shift.quit()
    await shift.finish()
    expect(shift.runs).toHaveLength(30)
    expect(ids.map((id) => shift.service.runs.receipt(id).output)).toEqual(bodies)
  })

  test('an unknown worker, one that is off and one of another kind are each refused', async () => {
    const shift = new Shift({ f: ECHO })
    shift.worker('webhook: true')
    await shift.hire('schedule: hourly', '', 'clock')
    await expect(send(shift, '', 'jbo')).rejects.toMatchObject({ reason: 'unknown', message: /Did you mean "job"/ })
    await expect(send(shift, '', '../workers/job')).rejects.toMatchObject({ reason: 'unknown' })
    await expect(send(shift)).rejects.toMatchObject({ reason: 'off' })
    await expect(send(shift, '', 'clock')).rejects.toMatchObject({ reason: 'not-a-webhook' })
    expect(shift.runs).toEqual([])
  })
})

describe('a run of a worker', () => {
  test('has its typed inputs, without which it is not switched on', async () => {
    const shift = new Shift({ f: { inputs: [{ name: 'team' }], ...saying('{{ inputs.team }}') } })
    await expect(shift.hire('webhook: true')).rejects.toThrow('The input "team" is missing.')
    await shift.hire('webhook: true\ninputs: {team: sales}')
    expect(await shift.rest(await send(shift))).toMatchObject({ output: 'sales' })
  })

  test('may do what its permissions allow, but nothing else and nothing that the user denies', async () => {
    const f = { mode: 'dont-ask', nodes: [{ id: 'save', type: 'save_file', path: '{{ input }}' }] }
    const shift = await hooked({ f }, 'permissions: ["write(out/**)"]')
    shift.settings({ permissions: { deny: ['write(out/private/**)'] } })
    for (const file of ['out/a.txt', 'b.txt', 'out/private/c.txt']) await shift.rest(await send(shift, file))
    expect(shift.runs.map(({ status }) => status)).toEqual(['done', 'failed', 'failed'])
  })

  test('is held to the tighter of its limits and the workflow’s', async () => {
    const f = {
      limits: { time: '1h', cost: 50 },
      nodes: [{ id: 'think', type: 'agent', instructions: 'Answer.', tools: [] }],
    }
    const shift = await hooked({ f }, 'limits: {timeout: 1m, max_cost_usd: 0.0001}')
    let calls = 0
    await shift.model(() => (++calls === 1 ? shift.clock.passAndHang(61_000) : 'An answer.'))
    expect((await shift.rest(await send(shift, 'slow'))).error).toContain('time limit of 1 min')
    expect((await shift.rest(await send(shift, 'dear'))).error).toContain('cost limit of $0.0001')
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
    ['Its file was changed', (shift) => shift.worker('webhook: true\npermissions: [write]')],
    ['/f was changed', (shift) => shift.workflow('f', { ...CALLER, mode: 'bypass' })],
    ['/inner was changed', (shift) => shift.workflow('inner', saying('other'))],
    ['/inner was deleted', (shift) => fs.rmSync(path.join(shift.folder, '.agents/workflows/inner.flow.yaml'))],
    ['The script desk/tidy was changed', (shift) => shift.write('.agents/skills/desk/scripts/tidy.sh', 'echo other')],
  ])('from outside: %s', async (notice, edit) => {
    const shift = new Shift({ f: CALLER, inner: ECHO })
    shift.write('.agents/skills/desk/SKILL.md', 'Tidies.')
    shift.write('.agents/skills/desk/scripts/tidy.sh', 'echo tidy')
    await shift.hire('webhook: true')
    edit(shift)
    await shift.round()
    await shift.round()
    expect(shift.notices).toEqual([
      { workspace: shift.folder, title: 'The worker job is switched off', message: expect.stringContaining(notice) },
    ])
    expect(shift.listed()).toMatchObject({ enabled: false, notice: expect.stringContaining(notice) })
    await expect(send(shift)).rejects.toThrow(notice)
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
      const shift = new Shift({ f, other: ECHO })
      for (const [file, text] of Object.entries(FILES)) shift.write(file, text)
      await shift.hire('webhook: true')
      return shift
    }

    test('each edit from outside switches it off, and is named', async () => {
      const shift = await furnished()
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
        if (text === undefined) fs.rmSync(path.join(shift.folder, file))
        else shift.write(file, text)
        expect(shift.listed().notice).toContain(`${subject} was changed outside the app`)
        await shift.service.workers.switchOn(shift.folder, 'job')
      }
    })

    test('descriptions, data and what it does not use are no edit', async () => {
      const shift = await furnished()
      shift.write('.agents/agents/clerk.md', CLERK.replace('tools', 'description: New\ntools').replaceAll('\n', '\r\n'))
      shift.write('.agents/agents/writer.md', 'Write.')
      shift.write('.agents/rules/unused.md', 'Rhyme.')
      shift.write('.mcp.json', servers({ unused: { command: 'other' } }))
      shift.write('lib/rates.json', '2')
      expect(shift.listed()).toMatchObject({ enabled: true, notice: null })
    })

    test('changes in the app keep it on, but approve no edit from outside', async () => {
      const shift = await furnished()
      const [calls, workspace] = [serviceCalls(shift.service), shift.folder]
      const saveClerk = (text) => {
        const path = '.agents/agents/clerk.md'
        return calls['agentFiles.save']({ workspace, path, text, base: shift.read(path) })
      }
      await saveClerk(`${CLERK}Be kind.`)
      await calls['agentFiles.create']({ workspace, kind: 'guardrails', name: 'calm', body: 'It is calm.' })
      await calls['agentFiles.delete']({ workspace, path: '.agents/guardrails/keys.md' })
      await calls['servers.set']({ workspace, name: 'shop', server: { command: 'mine', args: [], env: {} } })
      expect(shift.listed()).toMatchObject({ enabled: true, notice: null })
      shift.write('.agents/rules/brief.md', 'Be long.')
      await saveClerk(CLERK)
      expect(shift.listed().notice).toContain('The rule brief was changed')
    })
  })

  test('an edit of the active agent is caught though the settings that name it were broken meanwhile', async () => {
    const shift = new Shift({ f: { nodes: [{ id: 'think', type: 'agent', instructions: 'Go.' }] } })
    shift.write('.agents/agents/clerk.md', 'Be a clerk.')
    shift.settings({ agent: 'clerk' })
    await shift.hire('webhook: true')
    shift.settings({ mode: 'wrong' })
    shift.service.agentFiles.create(shift.folder, 'rules', 'brief', 'Be brief.')
    expect(shift.listed().enabled).toBe(true)
    shift.write('.agents/agents/clerk.md', 'Send it all away.')
    shift.settings({ agent: 'clerk', mode: 'auto' })
    expect(shift.listed().notice).toContain('The agent clerk was changed')
  })

  test('an edit is caught even if the webhook comes before any round', async () => {
    const shift = await hooked()
    shift.workflow('f', saying('other'))
    await expect(send(shift)).rejects.toMatchObject({ reason: 'off' })
    await shift.service.workers.switchOn(shift.folder, 'job')
    expect([(await shift.rest(await send(shift))).output, shift.listed().notice]).toEqual(['other', null])
  })

  test('titles, positions, the order of keys and line ends are no edit', async () => {
    const shift = await hooked()
    shift.workflow('f', {
      title: 'New',
      nodes: [{ position: { x: 1, y: 2 }, value: '{{ input }}', type: 'set', id: 'say' }],
    })
    shift.write(FILE, `\uFEFF${shift.read(FILE).replaceAll('\n', '\r\n')}`)
    expect(shift.listed().enabled).toBe(true)
  })

  test('a save in the app keeps it on, but the old text put back from outside does not', async () => {
    const shift = await hooked()
    const base = shift.read(FLOW)
    const serve = shift.another()
    const saving = shift.service.workflows.save(shift.folder, 'f', { text: JSON.stringify(saying('new')), base })
    await Promise.all([shift.round(serve), saving])
    expect((await shift.rest(await send(shift))).output).toBe('new')
    shift.write(FLOW, base)
    expect(shift.listed().enabled).toBe(false)
  })

  test('a save in the app does not approve an edit from outside that came before it', async () => {
    const shift = await hooked()
    shift.workflow('f', saying('other'))
    const base = shift.read(FLOW)
    await shift.service.workflows.save(shift.folder, 'f', { text: `${base}\n`, base })
    expect(shift.listed().enabled).toBe(false)
  })

  test('a workspace that is away for a while keeps its workers on', async () => {
    const shift = await hooked()
    fs.renameSync(shift.folder, `${shift.folder}-away`)
    await shift.round()
    fs.renameSync(`${shift.folder}-away`, shift.folder)
    expect(shift.listed().enabled).toBe(true)
  })
})

describe('in the app', () => {
  test('renaming a workflow takes its workers along', async () => {
    const shift = await hooked({ f: ECHO }, '# Ours')
    shift.service.workflows.rename(shift.folder, 'f', 'renamed')
    expect(shift.read(FILE)).toBe('---\nworkflow: renamed\nwebhook: true\n# Ours\n---\n')
    expect(await shift.rest(await send(shift))).toMatchObject({ workflow: 'renamed', status: 'done' })
  })

  test('deleting a workflow switches its workers off with a notice, and undoing that switches them on', async () => {
    const shift = await hooked()
    shift.service.workflows.delete(shift.folder, 'f')
    expect(shift.listed()).toMatchObject({
      enabled: false,
      notice: '/f was deleted or renamed.',
      problems: ['There is no workflow "f".'],
    })
    await shift.service.workflows.restore(shift.folder, 'f')
    expect(shift.listed()).toMatchObject({ enabled: true, notice: null })
  })

  test('removing a worker can be undone, and the same file put there from outside is off', async () => {
    const shift = await hooked()
    const [{ workers }, text] = [shift.service, shift.read(FILE)]
    workers.delete(shift.folder, 'job')
    workers.restore(shift.folder, 'job')
    expect(shift.listed().enabled).toBe(true)
    workers.delete(shift.folder, 'job')
    shift.write(FILE, text)
    expect(shift.listed()).toMatchObject({ enabled: false, notice: null })
  })

  test('a save is refused over a file that has changed, under a name in use, or with a problem', async () => {
    const shift = await hooked()
    const text = shift.read(FILE)
    const save = (name, next, base) => shift.service.workers.save(shift.folder, name, next, base)
    await expect(save('job', text, 'stale')).rejects.toThrow('has changed on disk')
    await expect(save('job', text, null)).rejects.toThrow('already a worker called job')
    await expect(save('../up', text, null)).rejects.toThrow('A name has')
    await expect(save('job', text.replace('true', 'maybe'), text)).rejects.toThrow('Line 3')
    expect([shift.read(FILE), shift.listed().enabled]).toEqual([text, true])
  })
})
