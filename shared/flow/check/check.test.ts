import { describe, expect, test } from 'vitest'
import { parseWorkflowFile } from '../file/parse.ts'
import { checkWorkflow } from './check.ts'
import { EMPTY_WORKSPACE } from './workspace-info.ts'

const WORKFLOWS = {
  pay: { inputs: [{ name: 'total', type: 'number' }], calls: [], effects: [{ kind: 'write', target: 'paid.txt' }] },
  back: { inputs: [], calls: ['main'], effects: [] },
  broken: { inputs: [], calls: [], effects: [], hasErrors: true },
}

const check = (text, workflows = WORKFLOWS) =>
  checkWorkflow('main', parseWorkflowFile(text), { ...EMPTY_WORKSPACE, workflows })
const set = (id) => `  - {id: ${id}, type: set, value: 1}\n`
const step = (keys) => `nodes:\n${set('first')}  - {id: a, ${keys}}\nedges:\n  - {from: first, to: a}\n`
const value = (template) => step(`type: set, ^value: '${template}'`)
const request = (keys) => step(`type: api_call, url: "https://example.com", ${keys}`)
const links = (...entries) =>
  `nodes:\n${['a', 'b', 'c'].map(set).join('')}edges:\n${entries.map((entry) => `  - ${entry}\n`).join('')}`
const top = (keys) => `${keys}\nnodes:\n${set('a')}`
const many = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('')

/** A ^ in the text marks where the one problem belongs. */
async function expectProblem(severity, marked, step, field, words) {
  const before = marked.slice(0, marked.indexOf('^')).split('\n')
  const place = { line: before.length, column: before.at(-1).length + 1 }
  expect((await check(marked.replace('^', ''))).problems).toMatchObject([
    { severity, step, field, ...place, message: expect.stringContaining(words) },
  ])
}

test.each([
  ['Did you mean "description"?', top('^descripton: x'), null, 'descripton'],
  ['"mode" needs to be dont-ask', top('^mode: careful'), null, 'mode'],
  ['"mode" needs to be', top('^mode: {toString: 1}'), null, 'mode'],
  ['needs a duration', top('limits: {^time: 30}'), null, 'limits'],
  ['This entry of "effects" needs a rule', top('effects: [^delete(x)]'), null, 'effects'],
  ['repeats "n"', top('inputs: [{name: n}, {^name: n}]'), null, 'inputs'],
  ['Did you mean "number"?', top('inputs: [{name: n, ^type: numbr}]'), null, 'inputs'],
  ['"default" does not fit', top('inputs: [{name: n, type: number, ^default: x}]'), null, 'inputs'],
  ['inputs has no "totl"', top('inputs: [{name: total}]\n^result: "{{ inputs.totl }}"'), null, 'result'],
  ['no steps yet', '^nodes: []', null, 'nodes'],
  ['needs keys with values', '^- a', null, null],
  ['Did you mean "save_file"?', step('^type: save-file'), 'a', 'type'],
  ['There is no step type', step('^type: {toString: 1}'), 'a', 'type'],
  ['Fill in "path"', 'nodes:\n  - ^{id: a, type: read_file}', 'a', 'path'],
  ['only letters, digits', 'nodes:\n  - {^id: a b, type: accumulate}', 'a b', 'id'],
  ['An earlier step has the id', `nodes:\n${set('a')}  - {^id: a, type: accumulate}`, 'a', 'id'],
  ['from 1 to 10', step('type: accumulate, retry: {^attempts: 11}'), 'a', 'retry'],
  ['Did you mean "delay"?', step('type: accumulate, retry: {attempts: 2, ^dely: 1s}'), 'a', 'retry'],
  ['gateway cannot have', step('type: parallel, ^for_each: "[1]"'), 'a', 'for_each'],
  ['Put quotes around one that begins', step('type: accumulate, ^for_each: [1]'), 'a', 'for_each'],
  ['higher than the workflow’s', `limits: {cost: 1}\n${step('type: accumulate, limits: {^cost: 2}')}`, 'a', 'limits'],
  ['but not both', step('type: timer, wait: 1s, ^until: 2027-01-01'), 'a', 'until'],
  ['needs a time such as', step('type: timer, ^until: tomorrow'), 'a', 'until'],
  ['a provider and a model', step('type: agent, instructions: x, ^model: gpt'), 'a', 'model'],
  ['no encoding "klingon"', step('type: read_file, path: x, ^encoding: klingon'), 'a', 'encoding'],
  ['Did you mean "first"?', value('{{ steps.frist.text }}'), 'a', 'value'],
  ['Did you mean "text"?', value('{{ steps.first.txt }}'), 'a', 'value'],
  ['Write steps.first', value('{{ first.text }}'), 'a', 'value'],
  ['cannot read its own', value('{{ steps.a.text }}'), 'a', 'value'],
  ['"item" can be read only', value('{{ item }}'), 'a', 'value'],
  ['"output" can be read only', value('{{ output.text }}'), 'a', 'value'],
  ['"round" can be read only', value('{{ round }}'), 'a', 'value'],
  ['no function "sise"', value('{{ sise(input) }}'), 'a', 'value'],
  ['not a valid expression', value('{{ 1 + }}'), 'a', 'value'],
  ['{secrets:pin} would be used as it is', step(`type: data, ^sql: "select '{secrets:pin}'"`), 'a', 'sql'],
  ['{secrets:pin} would be used as it is', links('{from: a, to: b, ^if: "It says {secrets:pin}"}'), 'a', 'if'],
  ['{secrets:pin} would be used as it is', top('inputs: [{name: a, ^default: "{secrets:pin}"}]'), null, 'inputs'],
  ['A secret is not filled in', value('key {secrets:token}'), 'a', 'value'],
  ['Did you mean "pay"?', step('type: workflow, ^workflow: pya'), 'a', 'workflow'],
  ['main → back → main', step('type: workflow, ^workflow: back'), 'a', 'workflow'],
  ['problems of its own', step('type: workflow, ^workflow: broken'), 'a', 'workflow'],
  ['needs a number', step('type: workflow, workflow: pay, inputs: {^total: many}'), 'a', 'inputs'],
  ['but this gives text', step('type: workflow, workflow: pay, inputs: {^total: "{{ input }}"}'), 'a', 'inputs'],
  ['write(b/x) is not among', 'effects: [write(a/**)]\nnodes:\n  - ^{id: a, type: save_file, path: b/x}', 'a', null],
  ['There is no step "z"', links('{from: a, ^to: z}'), 'a', 'to'],
  ['but not both', links('{from: a, to: b, when: "true", ^default: true}'), 'a', 'default'],
  ['"c" does not lead to "a"', links('{from: a, to: b, ^when: steps.c.text == ""}'), 'a', 'when'],
  ['closes a cycle', links('{from: a, to: b}', '^{from: b, to: a}'), 'b', null],
  ['goes back to an earlier step', links('^{from: a, to: b, loop: 2}'), 'a', null],
  ['from 1 to 100', links('{from: a, to: b, ^loop: 101}'), 'a', 'loop'],
  [
    'overlap',
    links('{from: a, to: b}', '{from: b, to: c}', '{from: b, to: a, loop: 2}', '^{from: c, to: b, loop: 2}'),
    'c',
    null,
  ],
  ['looks like an expression', links('{from: a, to: b, ^if: output.data.n == 1}'), 'a', 'if'],
  ['takes every link', `${step('type: parallel')}  - {from: a, to: a, loop: 2, ^when: "true"}`, 'a', 'when'],
])('an error at its place: %s', (words, text, step, field) => expectProblem('error', text, step, field, words))

test.each([
  ['looks like an expression', links('{from: a, to: b, ^if: output.data.n is high}'), 'if'],
  ['Every item will do the same', step('type: accumulate, ^for_each: "[1]"'), 'for_each'],
  [
    'Anyone with the file',
    step('type: api_call, url: "https://example.com", auth: {type: bearer, ^token: abc}'),
    'auth',
  ],
  ['Anyone with the file', request('headers: [{name: Authorization, ^value: Bearer abc}]'), 'headers'],
  ['Anyone with the file', request('^headers: {X-API-Key: abc}').replace('api_call', 'a2a_call'), 'headers'],
  ['Anyone with the file', request('query: [{name: access_token, ^value: abc}]'), 'query'],
  ['does nothing without', step('type: accumulate, ^keep_going: true'), 'keep_going'],
])('a warning at its place: %s', (words, text, field) => expectProblem('warning', text, 'a', field, words))

test.each([
  ['CRLF and a byte-order mark', `\uFEFF${links('{from: a, to: b}').replaceAll('\n', '\r\n')}`],
  ['anchors and merge keys', 'nodes:\n  - &one {id: a, type: set, value: 1}\n  - {<<: *one, id: b}'],
  ['a secret named in a title', step('type: accumulate, title: "Uses {secrets:pin}"')],
  [
    'headers that hold no secret',
    request('headers: {Idempotency-Key: a, Cookie: "{{ input }}"}, query: {pageToken: a}'),
  ],
  ['quoted keys and empty edges', `"nodes":\n${set('a')}edges:`],
  ['any letter case', `mode: Accept-Edits\n${step('type: STOP, status: Failed')}`],
  ['a later step of the same loop', links('{from: a, to: b, when: \'"b" in steps\'}', '{from: b, to: a, loop: 2}')],
])('no complaint about %s', async (_, text) => {
  expect((await check(text)).problems).toEqual([])
})

test('a number where text is meant keeps its digits', async () => {
  const { workflow } = await check('nodes:\n  - {id: 007, type: read_file, path: 1.10}')
  expect(workflow.nodes).toEqual([{ id: '007', type: 'read_file', settings: { path: '1.10' } }])
})

test('effects take in those of called workflows, and a templated one is its bare kind', async () => {
  const { effects } = await check(`nodes:
  - {id: a, type: read_file, path: ./notes//a.md}
  - {id: b, type: save_file, path: "{{ input }}"}
  - {id: c, type: workflow, workflow: pay, inputs: {total: 1}}`)
  expect(effects).toEqual(['read(notes/a.md)', 'write', 'write(paid.txt)'])
})

describe('limits', () => {
  const messages = async (...args) => (await check(...args)).problems.map(({ message }) => message)

  test('5,000 steps', async () => {
    expect(await messages(`nodes:\n${many(5000, set)}`)).toEqual([])
    expect(await messages(`nodes:\n${many(5001, set)}`)).toEqual([expect.stringContaining('5,000 steps at most')])
  })

  test('calls 16 deep', async () => {
    const chain = (length) =>
      Object.fromEntries(
        Array.from({ length }, (_, n) => [
          `w${n}`,
          { inputs: [], effects: [], calls: n + 1 < length ? [`w${n + 1}`] : [] },
        ]),
      )
    const text = step('type: workflow, workflow: w0')
    expect(await messages(text, chain(16))).toEqual([])
    expect(await messages(text, chain(17))).toEqual([expect.stringContaining('16 workflows deep')])
  })

  test('loops 100 deep', async () => {
    const around = (n) => `  - {from: ${n}, to: ${n + 1}}\n  - {from: 101, to: ${n}, loop: 1}\n`
    const text = `nodes:\n${many(102, set)}edges:\n${many(101, around)}`
    expect(await messages(text.replace('  - {from: 101, to: 0, loop: 1}\n', ''))).toEqual([])
    expect(await messages(text)).toEqual(['Loops can be nested 100 deep at most.'])
  })

  test('200 errors', async () => {
    const told = await messages(many(5000, (n) => `key${n}: 1\n`))
    expect(told).toHaveLength(201)
    expect(told.at(-1)).toContain('stopped after 200 errors')
  })
})
