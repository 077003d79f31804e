import { expect, test } from 'vitest'
import { promptsOf, withValue } from './fields.ts'
import { DEFAULT_FORM } from './form.ts'
import { formWith, ORDER } from './testing/forms.ts'

test('a terminal gets the fields and the buttons', () => {
  expect(promptsOf(DEFAULT_FORM)).toEqual({
    texts: [],
    fields: [{ path: '/note', label: 'Note', kind: 'text', options: [], value: '' }],
    actions: [
      { name: 'approve', label: 'Approve' },
      { name: 'reject', label: 'Reject' },
    ],
  })
})

test('the rows of a list are told apart', () => {
  const { texts, fields, actions } = promptsOf(ORDER)
  expect(texts).toEqual(['a', 'b'])
  expect(fields[1]).toMatchObject({ path: '/lines/1/count', label: 'Count (row 2)', kind: 'number', value: 2 })
  expect(actions[1]).toEqual({
    name: 'pick',
    label: 'Pick (row 2): b',
    source: { component: 'pick', path: '/lines/1' },
  })
})

test('quoted words in a date format stay as they are', () => {
  const text = { call: 'formatDate', args: { value: '2027-01-31T19:00:00Z', format: "MMM d 'at' h a" } }
  expect(promptsOf(formWith([{ id: 'x', component: 'Text', text }])).texts).toEqual(['Jan 31 at 7 PM'])
})

test('withValue copies, makes what is missing, and leaves prototypes alone', () => {
  const data = { a: [{ b: 1 }] }
  expect(withValue(data, '/a/0/c~1d/0', 2)).toEqual({ a: [{ b: 1, 'c/d': [2] }] })
  expect(data).toEqual({ a: [{ b: 1 }] })
  expect(JSON.stringify(withValue({}, '/__proto__/x', 1))).toBe('{"__proto__":{"x":1}}')
})
