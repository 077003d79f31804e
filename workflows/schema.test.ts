import fs from 'node:fs'
import path from 'node:path'
import { Ajv } from 'ajv'
import { globSync } from 'tinyglobby'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { checkWorkflow, isError } from '#shared/flow/check/check.ts'
import { EMPTY_WORKSPACE } from '#shared/flow/check/workspace-info.ts'
import { workflowSchema } from '#shared/flow/file/json-schema.ts'
import { parseWorkflowFile } from '#shared/flow/file/parse.ts'
import { TestWorkspace } from '../electron/testing/workspace.ts'

const SHIPPED = path.join(import.meta.dirname, 'workflow.schema.json')
const validate = new Ajv({ strictTypes: false, allErrors: true })
  .addKeyword('enumDescriptions')
  .compile(workflowSchema())

const faultsIn = (text) => (validate(parse(text, { merge: true })) ? [] : validate.errors)
const errorsIn = async (text) =>
  (await checkWorkflow('f', parseWorkflowFile(text), EMPTY_WORKSPACE)).problems.filter(isError)
const withStep = (keys) => `nodes: [{id: a, ${keys}}]`
const SET = withStep('type: set, value: 1')
const API = 'type: api_call, url: "https://example.com"'

test('the shipped schema is current: `npm run test:unit -- workflows/schema -u` writes it again', async () => {
  await expect(`${JSON.stringify(workflowSchema(), null, 2)}\n`).toMatchFileSnapshot(SHIPPED)
})

test('the command prints it', async () => {
  expect(JSON.parse((await new TestWorkspace().command('schema')).stdout)).toEqual(workflowSchema())
})

test('it accepts every workflow that ships', () => {
  const files = globSync('**/*.flow.yaml', { cwd: import.meta.dirname, absolute: true, dot: true })
  expect(files.length).toBeGreaterThan(6)
  for (const file of files) expect(faultsIn(fs.readFileSync(file, 'utf8')), file).toEqual([])
})

test.each([
  `mode: Accept-Edits\n${withStep('type: Stop, status: FAILED')}\nedges:`,
  'nodes: [{id: 1, type: set, title: 2027, value: null, skip_if: true, timeout: 1h30m}]',
  withStep(`${API}, method: post, headers: {A: 1}, query: [{name: a}], auth: {type: Bearer, token: x}`),
  withStep('type: email, to: a@example.com, cc: [b@example.com], subject: Hi'),
  withStep('type: agent, instructions: Go, tools: "read_file, web_fetch", confidence_gate: 0.5'),
  `effects: [web, "write(a/**)", "read:b"]\nnotes: [{text: Hi, position: {x: 0, y: 0}}]\n${SET}`,
])('it accepts what the check does: %s', async (text) => {
  expect([faultsIn(text), await errorsIn(text)]).toEqual([[], []])
})

test.each([
  ['steps: []', ''],
  [`mode: always\n${SET}`, '/mode'],
  [`effects: ["delete(a)"]\n${SET}`, '/effects/0'],
  [`inputs: [{type: number}]\n${SET}`, '/inputs/0'],
  [`${SET}\nedges: [{from: a}]`, '/edges/0'],
  [`${SET}\nedges: [{from: a, to: a, loop: 0}]`, '/edges/0/loop'],
  ['nodes: {a: {type: set}}', '/nodes'],
  ['nodes: [{id: a b, type: accumulate}]', '/nodes/0/id'],
  [withStep('value: 1'), '/nodes/0'],
  [withStep('type: agnet'), '/nodes/0/type'],
  [withStep('type: read_file'), '/nodes/0'],
  [withStep('type: read_file, path: a, paht: b'), '/nodes/0'],
  [withStep('type: set, value: 1, url: a'), '/nodes/0'],
  [withStep('type: set, value: 1, timeout: 30'), '/nodes/0/timeout'],
  [withStep('type: set, value: 1, retry: 3'), '/nodes/0/retry'],
  [withStep('type: set, value: 1, for_each: [1, 2]'), '/nodes/0/for_each'],
  [withStep('type: save_file, path: a, append: yes'), '/nodes/0/append'],
  [withStep(`${API}, method: FETCH`), '/nodes/0/method'],
  [withStep(`${API}, auth: {type: bearer, password: x}`), '/nodes/0/auth'],
])('it refuses what the check does: %s', async (text, place) => {
  expect(faultsIn(text).map(({ instancePath }) => instancePath)).toContain(place)
  expect(await errorsIn(text)).not.toEqual([])
})
