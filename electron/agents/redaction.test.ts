import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import type { ModelReply } from '../testing/model.ts'
import { TestWorkspace } from '../testing/workspace.ts'
import { redactText } from './redaction.ts'

const KEY = 'sk-abcdefghij0123456789abcdef'
const agent = { id: 'a', type: 'agent', instructions: 'Go' }
const READ: ModelReply = { calls: [['read_file', { path: 'env' }]] }

async function guarded(stage: string, action: string, replies: ModelReply[], workflow: object = { nodes: [agent] }) {
  const space = new TestWorkspace({ f: workflow })
  space.write('.agents/guardrails/keys.md', `---\nbuiltin: secrets\nstage: ${stage}\naction: ${action}\n---\n`)
  space.write('env', `The key: ${KEY}\n`)
  const model = await space.model(() => replies.shift())
  const isStored = () =>
    fs
      .readdirSync(space.home, { recursive: true, withFileTypes: true })
      .some((entry) => entry.isFile() && fs.readFileSync(path.join(entry.parentPath, entry.name)).includes(KEY))
  return { space, model, isStored }
}

test.each([
  [`{"note": "first\\n${KEY}"}`, '{"note": "first\\n[redacted]"}'],
  ['{"token": 123456789, "n": 123456789}', '{"token": "[redacted]", "n": 123456789}'],
  ['{"pem": "-----BEGIN PRIVATE KEY-----\\nMII", "n": 1}', '{"pem": "[redacted]", "n": 1}'],
  [`A 5" disk holds ${KEY}.`, 'A 5" disk holds [redacted].'],
  ['{"café": "caf\\u00e9", "id": 9007199254740993}', '{"café": "caf\\u00e9", "id": 9007199254740993}'],
])('redacting %s keeps the rest as it is', (given, redacted) => {
  expect([redactText(given), redactText(redacted)]).toEqual([redacted, redacted])
})

const STAGES: [string, ModelReply[], string][] = [
  ['input', ['Done'], `Use ${KEY}`],
  ['tool_result', [READ, 'Done'], ''],
  ['output', [{ calls: [['list_files', {}]], text: `I recall ${KEY}` }, `It is ${KEY}`], ''],
]

for (const [action, status] of [
  ['redact', 'done'],
  ['block', 'failed'],
]) {
  test.each(STAGES)(
    `what ${action} stops at the %s is in no file of ours, and its test passes`,
    async (stage, replies, input) => {
      const { space, model, isStored } = await guarded(stage, action, [...replies])
      const receipt = await space.run('f', { input })
      const saved = await space.service.debugging.saveTest(receipt.run)
      expect([receipt.status, saved.status, isStored()]).toEqual([status, 'passed', false])
      expect(JSON.stringify(receipt.events)).toMatch(/guardrail \\"keys\\" (took a secret out|blocked)/)
      expect(JSON.stringify(model.requests) + space.read(saved.file)).not.toContain(KEY)
    },
  )
}

test('a guardrail that only warns changes nothing', async () => {
  const { space, isStored } = await guarded('output', 'warn', [KEY])
  expect([(await space.run('f')).output, isStored()]).toEqual([KEY, true])
})

test('the diff that a person approves does not show what reading the file would not', async () => {
  const write: ModelReply = { calls: [['write_file', { path: 'env', content: 'None' }]] }
  const { space, isStored } = await guarded('tool_result', 'redact', [write, 'Done'], { mode: 'ask', nodes: [agent] })
  const { tasks } = await space.run('f')
  expect(JSON.stringify(tasks[0].details)).toContain('The key: [redacted]')
  expect([(await space.answer(tasks[0], 'approve')).status, space.read('env'), isStored()]).toEqual([
    'done',
    'None',
    false,
  ])
})

test('a named input that only prompts read is not stored, nor shown at a gate', async () => {
  const step = { ...agent, instructions: 'Use {{ inputs.note }}', confidence_gate: 0.9 }
  const workflow = { inputs: [{ name: 'note' }, { name: 'id' }], nodes: [step], result: '{{ inputs.id }}' }
  const { space, isStored } = await guarded('input', 'redact', ['{"result": 1, "confidence": 0.1}'], workflow)
  const { status } = await space.run('f', { input: KEY, inputs: { note: KEY, id: '7' } })
  expect([status, isStored()]).toEqual(['waiting', false])
})

test.each([
  ['a first step', { nodes: [agent, { id: 'b', type: 'accumulate' }] }],
  ['a template', { nodes: [agent, { id: 'b', type: 'set', value: '{{ input }}' }], edges: [{ from: 'a', to: 'b' }] }],
  ['the result', { nodes: [agent], result: '{{ input }}' }],
  ['a skipped step', { nodes: [{ ...agent, skip_if: 'true' }] }],
])('%s still gets the run’s input as it was given', async (_, workflow) => {
  const { space, model } = await guarded('input', 'redact', ['Done'], workflow)
  expect((await space.run('f', { input: KEY })).output).toContain(KEY)
  expect(JSON.stringify(model.requests)).not.toContain(KEY)
})

test('a secret that an earlier step gave is not copied into a step’s settings, and still blocks it', async () => {
  const nodes = [
    { id: 'read', type: 'read_file', path: 'env' },
    { ...agent, instructions: 'Use {{ incoming.text }}', input: 'And {{ incoming.text }}' },
  ]
  const { space } = await guarded('input', 'block', [], { nodes, edges: [{ from: 'read', to: 'a' }] })
  const { steps, error } = await space.run('f')
  expect([error, JSON.stringify(steps[1]).includes(KEY)]).toEqual([expect.stringContaining('blocked the input'), false])
})

test('going on is blocked as the run was, and is refused where another step would get the redacted input', async () => {
  const { space } = await guarded('input', 'block', [])
  const { run } = await space.run('f', { input: KEY })
  const prepare = () => space.service.debugging.prepare({ run, origin: 'command' })
  expect((await space.rest((await prepare()).start())).error).toContain('blocked the input')
  space.workflow('f', { nodes: [agent], result: '{{ input }}' })
  await expect(prepare()).rejects.toThrow('Start a new run')
})

test.each([`Use ${KEY}`, `/f ${KEY}`])('the chat does not keep the secret in %s', async (text) => {
  const { space, isStored } = await guarded('input', 'redact', ['Done'])
  const { run } = await space.service.chats['chats.send']({ workspace: space.folder, chat: null, text, inputs: {} })
  expect([(await space.rest(run)).status, isStored()]).toEqual(['done', false])
})

test('nor does the draft that it was typed into', async () => {
  const { space, isStored } = await guarded('input', 'redact', ['Done'])
  const { chats } = space.service
  const [place, text] = [{ workspace: space.folder, chat: null }, `Use ${KEY}`]
  await chats['chats.keepDraft']({ ...place, draft: { text, entries: { note: KEY } } })
  expect([(await chats['chats.draft'](place)).text, isStored()]).toEqual(['Use [redacted]', false])
  await space.rest((await chats['chats.send']({ ...place, text, inputs: {} })).run)
  expect([(await chats['chats.draft'](place)).text, isStored()]).toEqual(['', false])
})

test('a secret that a workflow needed does not reach the model with the chat’s next message', async () => {
  const { space, model } = await guarded('input', 'redact', ['Done'], { nodes: [{ id: 'a', type: 'accumulate' }] })
  const send = (chat, text) => space.service.chats['chats.send']({ workspace: space.folder, chat, text, inputs: {} })
  const { chat, run } = await send(null, `/f ${KEY}`)
  expect((await space.rest(run)).output).toContain(KEY)
  await space.rest((await send(chat, 'And now?')).run)
  expect(JSON.stringify(model.requests)).toContain('/f [redacted]')
  expect(JSON.stringify(model.requests)).not.toContain(KEY)
})
