import { expect, test } from 'vitest'
import { failuresNotice, tasksNotice } from './notices.ts'

const failed = (subject, workflow = 'bills') => ({ workflow, subject, error: 'It is corrupt.' })
const LOST = { ...failed('March'), error: null, failed_items: 2, trouble: { reason: 'a.pdf: It is corrupt.' } }

test.each([
  [[failed('a.pdf')], '/bills failed', 'a.pdf · It is corrupt.'],
  [[...'abcde'].map((name) => failed(name)), '5 runs of /bills failed', 'e, d, c and 2 others'],
  [[failed('a.pdf'), failed('', 'news')], '2 runs failed', '/news, /bills a.pdf'],
  [[LOST], '2 items of /bills failed', 'March · a.pdf: It is corrupt.'],
  [[{ ...failed('a.pdf'), failed_items: 1 }], '/bills failed', 'a.pdf · It is corrupt.'],
  [[LOST, failed('April')], '2 runs of /bills went wrong', 'April, March'],
  [[failed(''), failed('')], '2 runs of /bills failed', 'It is corrupt.'],
])('failures are told with their count and subjects: %#', (failures, title, body) => {
  expect(failuresNotice(failures)).toEqual({ title, body })
})

test('so are tasks', () => {
  expect(tasksNotice(9, [failed('Tea'), failed('Tins')])).toBe('9 workflow tasks waiting: Tea, Tins and 7 others')
  expect(tasksNotice(4, [failed('')])).toBe('4 workflow tasks waiting')
})
