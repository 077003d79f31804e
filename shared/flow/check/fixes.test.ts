import { expect, test } from 'vitest'
import { listOf, NUMBER, recordOf, STRING } from '../../schema/shape.ts'
import { documentOf } from '../edit/document.ts'
import { applyEdits } from '../edit/edits.ts'
import { parseWorkflowFile } from '../file/parse.ts'
import { checkWorkflow } from './check.ts'
import { EMPTY_WORKSPACE } from './workspace-info.ts'

const column = (name) => ({ kind: 'string', untyped: { step: 'first', column: name, odd: '1,200' } })
const INFO = {
  ...EMPTY_WORKSPACE,
  workflows: { pay: { inputs: [{ name: 'total', optional: true }], calls: [], effects: [] } },
  agents: ['writer'],
  rules: ['polite'],
  skills: { images: ['resize'] },
  servers: { github: null },
  mailAccounts: ['office'],
  modules: { 'lib.ts': [{ name: 'round', parameters: [{ name: 'value', shape: NUMBER, optional: true }] }] },
  samples: { first: listOf(recordOf({ total: column('total'), 'due date': STRING, name: STRING })) },
}
INFO.workflows.bill = { inputs: [{ name: 'total' }], calls: [], effects: [] }

const problemsOf = async (text) => (await checkWorkflow('main', parseWorkflowFile(text), INFO)).problems
const set = (id, more = '') => `{id: ${id}, type: set, value: 1${more}}`
const flow = (nodes, edges = []) =>
  `nodes:\n${nodes.map((entry) => `  - ${entry}\n`).join('')}edges:\n${edges.map((entry) => `  - ${entry}\n`).join('')}`
const step = (keys) => flow(['{id: first, type: read_file, path: a.csv}', `{id: a, ${keys}}`], ['{from: first, to: a}'])
const value = (template) => step(`type: set, value: '${template}'`)
const links = (...edges) => flow([set('one'), set('two'), set('three')], edges)
const when = (condition) => links(`{from: one, to: two, when: '${condition}'}`)
const asked = (...edges) => flow(['{id: ask, type: human_task}', set('one'), set('two')], edges)
const grouped = (...edges) => flow([set('one'), '{id: each, type: group}', set('two', ', parent: each')], edges)

test.each([
  // Keys and values.
  [`descripton: x\n${value('1')}`, 'description: x'],
  [step('type: accumulate, zzzzzzzz: 1'), 'type: accumulate}'],
  [step('type: accumulate, retry: {attempts: 2, dely: 1s}'), 'delay: 1s'],
  [step('type: accumulate, retry: {attempts: 11}'), 'attempts: 10'],
  [step('type: accumulate, retry: {attempts: "3"}'), 'attempts: 3'],
  [step('type: accumulate, repeatable: yes'), 'repeatable: true'],
  [step('type: save-file, path: b.txt'), 'type: save_file'],
  [step('type: stop, status: faild'), 'status: failed'],
  [`inputs: [{name: n, type: numbr}]\n${value('1')}`, 'type: number'],
  [flow([set('a'), set('a')]), 'id: a_2'],
  [`limits: {time: 1h}\n${step('type: accumulate, limits: {time: 2h}')}`, 'limits: {time: 1h}}'],
  [step('type: parallel, for_each: "[1]"'), 'type: parallel}'],
  [step('type: accumulate, keep_going: true'), 'type: accumulate}'],
  [step('type: summarize, for_each: "[1, 2]"'), 'input: "{{ item }}"'],
  [`effects: [read]\n${step('type: save_file, path: b.txt')}`, 'effects: [read, write(b.txt)]'],
  [`inputs: [{name: bill, type: file}]\n${flow(['{id: a, type: summarize}'])}`, 'input: "{{ inputs.bill }}"'],
  // What expressions read.
  [value('frist: {{ steps.frist.text }} {{ "steps.frist" }}'), 'frist: {{ steps.first.text }} {{ "steps.frist" }}'],
  [value('{{ steps.?frist.text.orValue("") }}'), 'steps.?first.text'],
  [value('{{ steps.first.txt }}'), 'steps.first.text'],
  [value('{{ first.text }}'), '{{ steps.first.text }}'],
  [value('{{ steps.a.text }}'), '{{ incoming.text }}'],
  [value('{{ output.text }}'), '{{ incoming.text }}'],
  [value('{{ incomming.text }}'), '{{ incoming.text }}'],
  [value('{{ sise(input) }}'), 'size(input)'],
  [value('{{ incoming.data[0].due_date }}'), 'incoming.data[0]["due date"]'],
  [value('{{ incoming.data.map(row, row.nmae) }}'), 'row.name'],
  [value('incoming.text'), '{{ incoming.text }}'],
  [value('{{ inputs.country }}'), 'name: country'],
  [`inputs: [{name: total}]\nresult: "{{ inputs.totl }}"\n${value('1')}`, '{{ inputs.total }}'],
  [step('type: list, where: name == "name"'), 'item.name == "name"'],
  [step('type: list, where: item.total > 1'), 'type: number'],
  [step('type: list, sort_by: item.total'), 'type: number'],
  [step('type: code, code: "return incoming.data[0].total + 1"'), 'type: number'],
  [step('type: api_call, url: "https://example.com", query: {q: "{{ incomng.text }}"}'), '{q: "{{ incoming.text }}"}'],
  [
    flow([set('look-up'), '{id: a, type: set, value: "{{ steps.look-up.text }}"}'], ['{from: look-up, to: a}']),
    '["look-up"]',
  ],
  [flow([set('one'), '{id: a, type: set, value: "{{ steps.one.text }}"}']), '{from: one, to: a}'],
  [when('{{ output.data > 1 }}'), 'when: output.data > 1'],
  [when('output.text = “a = b” AND input <> "or"'), 'output.text == "a = b" && input != "or"'],
  // Links.
  [links('{from: one, to: thre}'), 'to: three'],
  [links('{from: one, to: two, if: output.data > 1}'), 'when: output.data > 1'],
  [links('{from: one, to: two, carries: shown}'), 'to: two}'],
  [links('{from: one, to: two}', '{from: two, to: one}'), 'to: one, loop: 3'],
  [links('{from: one, to: two, loop: 2}'), 'to: two}'],
  [flow(['{id: all, type: parallel}', set('one')], ['{from: all, to: one, when: input == ""}']), 'type: inclusive'],
  [asked('{from: ask, to: one, when: output.data.action == "reject"}', '{from: ask, to: two}'), 'default: true'],
  [grouped('{from: one, to: two}'), '{from: one, to: each}'],
  [grouped('{from: one, to: each}', '{from: each, to: two}'), /to: each}\n$/],
  [
    flow(['{id: each, type: group}', set('one', ', parent: each'), set('two', ', parent: eahc')]),
    /(parent: each.*){2}/s,
  ],
  [asked('{from: ask, to: one, when: output.data.action == "aprove"}'), '"approve"'],
  [step('type: script, skill: image, script: resize'), 'skill: images'],
  [step('type: script, skill: images, script: resise'), 'script: resize'],
  [
    step(
      'type: human_task, form: {components: [{id: root, component: Buton, child: yes, action: {event: {name: ok}}}, {id: yes, component: Text, text: OK}]}',
    ),
    'component: Button',
  ],
  // The names of other files, and each step's own rules.
  [step('type: workflow, workflow: pya'), 'workflow: pay'],
  [step('type: workflow, workflow: pay, inputs: {totl: x}'), '{total: x}'],
  [`inputs: [{name: total}]\n${step('type: workflow, workflow: bill')}`, 'total: "{{ inputs.total }}"'],
  [step('type: agent, instructions: x, agent: writter'), 'agent: writer'],
  [step('type: agent, instructions: x, rules: [polit]'), 'rules: [polite]'],
  [flow(['{id: a, type: agent, instructions: x}', '{id: r, type: reply}'], ['{from: a, to: r}']), 'tools: []'],
  [step('type: extract, fields: [{name: kind}]'), 'for_each: incoming.data'],
  [step('type: mcp_call, server: gitub, tool: x'), 'server: github'],
  [step('type: function, module: lib.ts, function: rond'), 'function: round'],
  [step('type: function, module: lib.ts, function: round, arguments: {valeu: 1}'), '{value: 1}'],
  [step('type: email, to: a@example.com, subject: x, account: ofice'), 'account: office'],
  [step('type: api_call, url: "https://example.com", json: {a: 1}'), 'method: POST'],
  [step('type: list, descending: true'), 'type: list}'],
  [step(`type: list, sort_by: '"due date"'`), 'item["due date"]'],
  [step('type: only_new, for_each: incoming.data, key: item.name'), 'from: incoming.data'],
  [step('type: parse, as: text, each: li'), 'as: html'],
  [step('type: parse, as: text, fields: [{name: a}]'), 'as: csv'],
  [step('type: remember, name: n, for_each: "[1]", value: "{{ state.?n.orValue(0) + item }}"'), 'concurrency: 1'],
])('fix %# leaves no problem', async (text, written) => {
  const { fix } = (await problemsOf(text)).find((problem) => problem.fix) ?? {}
  expect(fix).toBeDefined()
  const mended = applyEdits(documentOf(text), structuredClone(fix).edits).text
  expect(mended).toMatch(written)
  // A typed column is no longer text in the next sample of its file.
  const samples = written === 'type: number' ? {} : INFO.samples
  expect((await checkWorkflow('main', parseWorkflowFile(mended), { ...INFO, samples })).problems).toEqual([])
})

test('an agent after the reply, or with tools that were chosen, is no problem', async () => {
  const [reply, agent] = ['{id: r, type: reply}', (more = '') => `{id: a, type: agent, instructions: x${more}}`]
  expect(await problemsOf(flow([reply, agent()], ['{from: r, to: a}']))).toEqual([])
  for (const chosen of [', tools: [search_files]', ', agent: writer'])
    expect(await problemsOf(flow([agent(chosen), reply], ['{from: a, to: r}']))).toEqual([])
})

test.each([
  flow([set('step1'), set('step2')], ['{from: step1, to: step3}']),
  links('{from: one, to: elsewhere}'),
  flow(['{id: a, type: set, value: "{{ steps.b.text }}"}', set('b')], ['{from: a, to: b}']),
  step('type: accumulate, timeout: 30'),
  when('not output.data > 1'),
])('problem %# has no obvious fix', async (text) => {
  expect((await problemsOf(text)).map(({ fix }) => fix)).toEqual([undefined])
})
