import { beforeEach, expect, test, vi } from 'vitest'
import { documentOf } from '#shared/flow/edit/document.ts'
import { useEditor } from './editor-store.ts'
import { clearFieldDrafts, hasFieldDraft, moveFieldDrafts, useFieldDrafts } from './field-drafts.ts'

vi.mock('./api.ts', () => ({ call: vi.fn() }))
vi.mock('../ui/toasts.tsx', () => ({}))

const keep = (typed) => useFieldDrafts.setState({ typed })

beforeEach(() => {
  const text = 'nodes: [{id: a}, {id: a}, {id: b}]\nedges: [{from: a, to: b}, {from: a, to: b}]'
  useEditor.setState({ text, document: documentOf(text) })
})

test('two steps with one id, or two links between the same steps, do not share what was typed', () => {
  keep({ 'a/id/': 'my step', 'a→b/left/when/': 'x > 1' })
  expect([0, 1].map((index) => hasFieldDraft(['nodes', index, 'id']))).toEqual([true, false])
  expect([0, 1].map((index) => hasFieldDraft(['edges', index, 'left']))).toEqual([true, false])
})

test('what was typed for a step and its links follows it to a new id', () => {
  keep({
    'a/id/': 'c',
    'a/value/': '0,50',
    'a→ab/left/if/': 'Good?',
    'b→a 2/left/when/': 'steps.a.text == "a"',
    'ab/value/': '1,0',
  })
  moveFieldDrafts('a', 'c')
  expect(useFieldDrafts.getState().typed).toEqual({
    'c/value/': '0,50',
    'c→ab/left/if/': 'Good?',
    'b→c 2/left/when/': 'steps.c.text == "a"',
    'ab/value/': '1,0',
  })
})

test('a new step does not get what was typed for a deleted one with its id', () => {
  keep({ 'value/id/': 'my step', 'value_2/id/': 'other step' })
  clearFieldDrafts('value')
  expect(useFieldDrafts.getState().typed).toEqual({ 'value_2/id/': 'other step' })
})
