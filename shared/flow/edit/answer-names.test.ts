import { expect, test } from 'vitest'
import { simpleForm } from '../../forms/form.ts'
import { followAnswerRename } from './answer-names.ts'
import { dataAfter } from './edits.ts'

function task(id, { field = 'total', button = 'approve' } = {}, rest = {}) {
  const fields = [{ id: 'it', component: 'TextField', label: 'It', value: { path: `/${field}` } }]
  return { id, type: 'human_task', form: simpleForm({ [button]: 'Yes', reject: 'No' }, fields), ...rest }
}

function renamed(kind, to, nodes, edges, rest = {}) {
  const [before, after] = [{}, { [kind]: to }].map((names) => ({ nodes: [task('ask', names, rest), ...nodes], edges }))
  const from = kind === 'field' ? 'total' : 'approve'
  return dataAfter(after, followAnswerRename(before, after, { kind, from, to }))
}

const set = (id, value, rest = {}) => ({ id, type: 'set', value, ...rest })

test('a field is followed through links, steps that hand the answer on, and code', () => {
  const { nodes, edges } = renamed(
    'field',
    'To pay',
    [
      { id: 'pause', type: 'timer', wait: '1s' },
      set('say', 'The total: {{ incoming.data.total }} {{ steps.ask.data.?total.orValue("total") }}'),
      { id: 'sum', type: 'code', code: 'const total = steps.ask.data.total' },
    ],
    [
      { from: 'ask', to: 'pause', when: 'output.data.total > 5' },
      { from: 'pause', to: 'say' },
      { from: 'say', to: 'sum' },
    ],
  )
  expect(edges[0].when).toBe('output.data["To pay"] > 5')
  expect(nodes[2].value).toBe(
    'The total: {{ incoming.data["To pay"] }} {{ steps.ask.data[?"To pay"].orValue("total") }}',
  )
  expect(nodes[3].code).toBe('const total = steps.ask.data["To pay"]')
})

test('the same name in another form, or in the record that was shown, stays', () => {
  const { nodes } = renamed(
    'field',
    'sum',
    [
      set('bill', { total: 1 }),
      task('other'),
      set('say', '{{ incoming.data.total }} {{ steps.other.data.total }} {{ steps.ask.data.total }} {{ half. }}'),
    ],
    [
      { from: 'other', to: 'bill' },
      { from: 'bill', to: 'ask' },
      { from: 'ask', to: 'say', carries: 'shown' },
    ],
  )
  expect(nodes[3].value).toBe(
    '{{ incoming.data.total }} {{ steps.other.data.total }} {{ steps.ask.data.sum }} {{ half. }}',
  )
})

test('the answers of a repeated task are followed into each item', () => {
  const each = set('say', '{{ item.total }}', { for_each: 'steps.ask.data' })
  const { nodes } = renamed('field', 'sum', [each], [{ from: 'ask', to: 'say' }], { for_each: '[1, 2]' })
  expect(nodes[1].value).toBe('{{ item.sum }}')
})

test.each([
  ['output.data.action == "approve"', 'output.data.action == "pay"'],
  ["'approve' != steps.ask.data.action", '"pay" != steps.ask.data.action'],
  ['output.data.action in ["reject", "approve"]', 'output.data.action in ["reject", "pay"]'],
  [
    'output.data.action == "approve" && output.data.total == "approve" && steps.other.data.action == "approve"',
    'output.data.action == "pay" && output.data.total == "approve" && steps.other.data.action == "approve"',
  ],
])('a button is followed in %s', (when, wanted) => {
  const links = [
    { from: 'other', to: 'ask' },
    { from: 'ask', to: 'say', when },
  ]
  expect(renamed('button', 'pay', [task('other'), set('say', 'Hi')], links).edges[1].when).toBe(wanted)
})
