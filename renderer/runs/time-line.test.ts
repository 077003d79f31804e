import { expect, test } from 'vitest'
import { scaleOf, waitsOf } from './time-line.ts'

test('a wait belongs to its item and to the step around it, and a long pause leaves room for the work', () => {
  const DAY = 86_400_000
  const entry = (at, step, type) => ({ at, step, type, message: '' })
  const runLog = {
    log: [entry(0, 'ask[0]', 'step.started'), entry(35, 'ask[0]', 'task.opened'), entry(35, null, 'run.waiting')],
  }
  expect(waitsOf(runLog).byPath.get('ask[0]')).toEqual([{ from: 35, to: undefined, what: 'a person' }])

  runLog.log.push(entry(DAY + 35, null, 'run.resumed'), entry(DAY + 36, 'ask[0]', 'task.answered'))
  const { byPath, pauses } = waitsOf(runLog)
  expect(byPath.get('ask')).toEqual([{ from: 35, to: DAY + 36, what: 'a person', isInner: true }])
  const { place, isSqueezed } = scaleOf(0, DAY + 70, pauses)
  expect([35, DAY + 35, DAY + 70].map((moment) => Math.round(place(moment) * 100))).toEqual([35, 65, 100])
  expect([isSqueezed, scaleOf(0, 100, []).place(25)]).toEqual([true, 0.25])
})
