import { expect, test } from 'vitest'
import { checkWorkflow } from '../flow/check/check.ts'
import { EMPTY_WORKSPACE } from '../flow/check/workspace-info.ts'
import { parseYaml } from '../flow/file/yaml.ts'

const a = { id: 'a', type: 'set', value: [{ n: 1 }] }
const b = { ...a, id: 'b' }
const gather = { id: 'b', type: 'accumulate' }
const link = (from, to, rest = {}) => ({ from, to, ...rest })
const ONE = [link('a', 'b'), link('b', 'save')]
const BOTH = [link('a', 'save'), link('b', 'save')]

async function problems(save, second, edges) {
  const text = JSON.stringify({ nodes: [a, second, { id: 'save', type: 'save_file', ...save }], edges })
  return (await checkWorkflow('flow', parseYaml(text), EMPTY_WORKSPACE)).problems.map(
    ({ severity, message }) => `${severity}: ${message}`,
  )
}

test.each([
  ['error: l.csv takes data', { path: 'l.csv' }, gather, ONE],
  ['error: l.jsonl takes data', { path: 'l.jsonl', append: true }, b, BOTH],
  ['error: {{ input }}.ods would not open', { path: '{{ input }}.ods' }, b, ONE],
  ['error: l.json would no longer be JSON', { path: 'l.json', append: true }, b, ONE],
  ['error: Every item would replace', { path: '{{ run.date }}.md', for_each: 'incoming.data' }, b, ONE],
  ['warning: No link leads to this step', { path: 'l.md' }, b, []],
])('%s', async (message, save, second, edges) => {
  expect(await problems(save, second, edges)).toEqual([expect.stringContaining(message)])
})

test.each([
  [{ path: 'l.md' }, gather, ONE],
  [{ path: 'l.csv', input: '{{ steps.a.data }}' }, b, BOTH],
  [
    { path: 'l.csv' },
    b,
    [link('a', 'b', { when: 'input == ""' }), link('a', 'save', { default: true }), link('b', 'save')],
  ],
  [{ path: '{{ item.n }}.md', for_each: 'incoming.data' }, b, ONE],
  [{ path: 'l.csv', append: true, for_each: 'incoming.data', input: '{{ item }}' }, b, ONE],
])('%j is in order', async (save, second, edges) => {
  expect(await problems(save, second, edges)).toEqual([])
})
