import { expect, test } from 'vitest'
import { parseWorkflowFile } from '../file/parse.ts'
import { readWorkflow } from '../file/workflow.ts'
import { outlineOf } from '../graph/outline.ts'
import { checkWorkflow, isError } from './check.ts'
import { EMPTY_WORKSPACE } from './workspace-info.ts'

const agent = { id: 'ask', type: 'agent', instructions: 'Answer' }
const reply = { id: 'reply', type: 'reply' }
const call = (workflow) => ({ id: workflow, type: 'workflow', workflow })
const CALLED = { usual: agent, chosen: { ...agent, tools: [] }, outer: call('usual'), replying: reply }

async function errorsOf(...nodes) {
  const workflows = Object.fromEntries(
    Object.entries(CALLED).map(([name, step]) => [name, outlineOf(readWorkflow({ nodes: [step] }, () => {}).workflow)]),
  )
  const file = parseWorkflowFile(JSON.stringify({ nodes, edges: [{ from: nodes[0].id, to: nodes[1].id }] }))
  const { problems } = await checkWorkflow('main', file, { ...EMPTY_WORKSPACE, workflows })
  return problems.filter(isError).map(({ message }) => message.split('. ')[0])
}

test('an agent before a reply has to choose its tools, whichever of the two is in a called workflow', async () => {
  expect(await errorsOf(agent, reply)).toEqual(['Choose this step’s tools'])
  expect(await errorsOf(agent, call('replying'))).toEqual(['Choose this step’s tools'])
  expect(await errorsOf(call('outer'), reply)).toEqual(['Choose the tools of each Agent step in /usual'])
  expect(await errorsOf(call('usual'), call('replying'))).toEqual(['Choose the tools of each Agent step in /usual'])
})

test('one with chosen tools may, and so may one after the reply', async () => {
  expect(await errorsOf(call('chosen'), reply)).toEqual([])
  expect(await errorsOf(reply, call('usual'))).toEqual([])
})
