import { expect, test } from 'vitest'
import { EMPTY_WORKSPACE } from '../flow/check/workspace-info.ts'
import { readWorkflow } from '../flow/file/workflow.ts'
import { rulesProposed, rulesWanted, stepNeedingInput } from './needs.ts'

const workflowOf = (steps, edges = []) =>
  readWorkflow({ nodes: steps.map((step, at) => ({ id: `s${at}`, ...step })), edges }, () => {}).workflow

test('a new worker is proposed the rules that the run’s data cannot widen, through called workflows too', () => {
  const workflow = workflowOf([
    { type: 'read_file', path: 'stock.csv' },
    { type: 'save_file', path: 'reports/{{ run.date }}{{ index }}.md' },
    { type: 'save_file', path: '{{ input }}.md' },
    { type: 'api_call', url: 'https://shop.example/{{ input }}' },
    { type: 'email', to: '{{ input }}', subject: 'Low' },
    { type: 'workflow', workflow: 'log' },
  ])
  const log = { inputs: [], calls: [], modules: [], effects: [{ kind: 'write', target: 'log.txt' }] }
  const info = { ...EMPTY_WORKSPACE, workflows: { log } }
  expect(rulesProposed(workflow, info)).toEqual(['write(reports/**.md)', 'web(shop.example)', 'write(log.txt)'])
  const wide = rulesWanted(workflow, info).flatMap(({ rule, isNarrow }) => (isNarrow ? [] : rule))
  expect(wide).toEqual(['write(**.md)', 'email(*)'])
})

test('an address that the worker gives as an input is offered as its host, and not as any host', () => {
  const workflow = workflowOf([
    { type: 'api_call', url: '{{ inputs.address }}' },
    { type: 'email', to: '{{ inputs.to }}', subject: 'News' },
  ])
  expect(rulesWanted(workflow, EMPTY_WORKSPACE, { address: 'https://news.example/feed?a=1' })).toEqual([
    { rule: 'web(news.example)', isNarrow: true },
    { rule: 'email(*)', isNarrow: false },
  ])
})

test.each([
  [{ type: 'read_file', path: '{{ input }}' }, true],
  [{ type: 'set', value: 1, for_each: 'input.split(",")' }, true],
  [{ type: 'search', path: 'documents' }, true],
  [{ type: 'save_file', path: 'a.txt' }, true],
  [{ type: 'summarize' }, true],
  [{ type: 'read_file', path: '{{ run.date }} input {{ inputs.name }}.txt' }, false],
  [{ type: 'agent', instructions: 'Write a poem.' }, false],
  [{ type: 'api_call', url: 'https://shop.example/feed' }, false],
  [{ type: 'exclusive' }, false],
  [{ type: 'set', value: '{{ input' }, false],
])('a workflow that begins with %j needs an input: %s', (step, needs) => {
  const workflow = workflowOf([step, { type: 'save_file', path: 'out.txt' }], [{ from: 's0', to: 's1' }])
  expect(stepNeedingInput(workflow)?.id).toBe(needs ? 's0' : undefined)
})
