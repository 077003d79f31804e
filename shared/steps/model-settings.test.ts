import { expect, test } from 'vitest'
import { checkWorkflow } from '../flow/check/check.ts'
import { EMPTY_WORKSPACE } from '../flow/check/workspace-info.ts'
import { parseWorkflowFile } from '../flow/file/parse.ts'

async function problemsWith(memory) {
  const file = parseWorkflowFile(`nodes:\n  - {id: a, type: agent, instructions: Answer., memory: ${memory}}\n`)
  const { problems } = await checkWorkflow('f', file, EMPTY_WORKSPACE)
  return problems.filter(({ field }) => field === 'memory').map(({ message }) => message)
}

test.each([
  ['true', 'needs a key'],
  ['false', 'For none, leave it out'],
  ['inputs.address', 'Write {{ inputs.address }}'],
  ['item', 'Write {{ item }}'],
])('memory: %s, which everyone would share, is refused', async (memory, words) => {
  expect(await problemsWith(memory)).toEqual([expect.stringContaining(words)])
})

test.each(['chat', 'ann@example.com', 'items', '42', '"{{ input }}"'])('memory: %s is a key', async (memory) => {
  expect(await problemsWith(memory)).toEqual([])
})
