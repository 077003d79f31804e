import { expect, test } from 'vitest'
import { EMPTY_WORKSPACE } from '#shared/flow/check/workspace-info.ts'
import { analyse } from './analysis.ts'

test.each([
  ['agent: {workflow: [{step: greet, action: greet}]}', 'an agent spec'],
  ['Route 1:\n  Value: ERROR:\n', 'a Response Condition’s list of routes'],
])('the editor says how to import another system’s file, and nothing else (%#)', async (text, what) => {
  const { problems } = await analyse({ name: 'desk', text, info: EMPTY_WORKSPACE, placed: {} })
  expect(problems.map(({ message }) => message)).toEqual([
    `This file is ${what}, not a Stepwell workflow. Import it first, with \`stepwell import .agents/workflows/desk.flow.yaml\` or File › Import in the app.`,
  ])
})

test('what the canvas draws is given before the check has ended, and not for a file that does not parse', async () => {
  const events = []
  const request = { name: 'f', info: EMPTY_WORKSPACE, placed: {} }
  const onDrawing = ({ layout }) => events.push(Object.keys(layout))
  for (const text of ['nodes: [{id: a, type: read_file}]', 'nodes: [', '- a list'])
    events.push((await analyse({ ...request, text }, onDrawing)).problems.length > 0)
  expect(events).toEqual([['a'], true, true, true])
})
