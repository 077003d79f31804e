import { expect, test } from 'vitest'
import { TestWorkspace } from '../../testing/workspace.ts'
import { editingCalls } from './calls.ts'

const FLOW = `inputs: [{name: rate, type: number, default: 2}]
nodes:
  - {id: orders, type: read_file, path: orders.json}
  - {id: note, type: set, value: Late}
  - {id: never, type: set, value: 1}
  - {id: after, type: accumulate}
edges: [{from: orders, to: note}, {from: note, to: never, when: "false"}, {from: never, to: after}]`

async function afterRun() {
  const space = new TestWorkspace({ flow: FLOW })
  space.write('orders.json', JSON.stringify(Array.from({ length: 3000 }, (_, id) => ({ id, total: id + 5 }))))
  const { run } = await space.run('flow', { input: 'given' })
  const calls = editingCalls(space.service)
  const at = (expressionSite) => ({
    run,
    expressionSite: { step: 'note', sources: ['orders'], defaults: {}, ...expressionSite },
  })
  return {
    attempt: (value, expressionSite = {}, evaluation = 'typed') =>
      calls['expressions.try']({ ...at(expressionSite), field: 'f', value, evaluation }),
    contents: (path, expressionSite = {}) => calls['expressions.contents']({ ...at(expressionSite), path }),
  }
}

test('a setting is worked out on all of a run’s data, as the workflow stands now', async () => {
  const { attempt } = await afterRun()
  const textOf = async (...given) => (await attempt(...given)).text
  expect(await attempt('{{ size(incoming.data) * inputs.rate }}')).toEqual({ kind: 'number', text: '6000' })
  expect(await textOf({ a: ['{{ input }}'] })).toBe('{"a": ["given"]}')
  expect(await textOf('output.text == "Late"', {}, 'expression')).toBe('true')
  expect(await textOf('https://a/{{ "b c" }}?{secrets:key}', {}, 'address')).toBe('https://a/b%20c?{secrets:key}')
  expect(await textOf('{{ item.total + index }}', { forEach: 'incoming.data' })).toBe('5')
  expect(await textOf('item.total', { from: '' }, 'expression')).toBe('5')
  expect(await textOf('{{ item + parent_item.total }}', { forEach: 'incoming.data', from: '[item.id + 1]' })).toBe('6')
  expect(await textOf('{{ incoming.text }}', { step: 'new', sources: ['note'] })).toBe('Late')
  expect(await textOf('{{ incoming.text }}', { sources: [] })).toBe('given')
  expect(await textOf('{{ inputs.added + inputs.rate }}', { defaults: { added: 1, rate: 9 } })).toBe('3')
  expect(await textOf('{{ incoming.data }}')).toMatch(/^\[\{"id": 0, "total": 5\}, .{500,650}…\]$/)
})

test('what a run lacks is named', async () => {
  const { attempt } = await afterRun()
  const fault = (text) => ({ kind: 'fault', text: expect.stringContaining(text) })
  expect(await attempt('{{ steps.never.text }}')).toEqual(fault('"never" has no result'))
  expect(await attempt('{{ incoming.text }}', { step: 'after', sources: ['never'] })).toEqual(fault('as far as'))
  expect(await attempt('{{ item }}', { forEach: '[]' })).toEqual(fault('no item'))
  expect(await attempt('{{ incoming.data[0].totl }}')).toEqual(fault('Did you mean "total"?'))
})

test('an endless expression holds nothing up, and the next one for its field ends it', async () => {
  const { attempt } = await afterRun()
  const endless = attempt('{{ incoming.data.all(a, incoming.data.all(b, incoming.data.all(c, true))) }}')
  await new Promise((turn) => setTimeout(turn))
  expect((await attempt('{{ 1 }}')).text).toBe('1')
  expect(await endless).toEqual({ kind: 'fault', text: expect.stringContaining('aborted') })
})

test('the keys at a path come with a glimpse of each value', async () => {
  const { contents } = await afterRun()
  expect((await contents(['steps'])).members.map(({ key }) => key).sort()).toEqual(['note', 'orders'])
  expect(await contents(['steps', 'orders', 'data'])).toMatchObject({ text: '3,000 items', members: [{ key: 0 }] })
  expect((await contents(['item'], { forEach: 'incoming.data' })).members).toEqual([
    { key: 'id', kind: 'number', text: '0' },
    { key: 'total', kind: 'number', text: '5' },
  ])
  for (const path of [['steps', 'never'], ['incoming', 'nothing'], ['constructor']])
    expect(await contents(path)).toBeNull()
})

test('text kept for a workflow’s fields outlasts the service, and goes where the workflow goes', async () => {
  const space = new TestWorkspace({ flow: FLOW })
  const { folder } = space
  space.service.workflows.keepTyped(folder, 'flow', { field: 'half' })
  space.quit()
  const { workflows } = space.service
  expect(await workflows.list(folder)).toHaveLength(1)
  workflows.rename(folder, 'flow', 'other')
  expect([workflows.typed(folder, 'flow'), workflows.typed(folder, 'other')]).toEqual([{}, { field: 'half' }])
  workflows.delete(folder, 'other')
  expect(workflows.typed(folder, 'other')).toEqual({})
  await workflows.restore(folder, 'other')
  expect(workflows.typed(folder, 'other')).toEqual({ field: 'half' })
})

test('in a group it is tried on one item, for a step that is new and for the group’s result too', async () => {
  const nodes = [
    { id: 'first', type: 'set', value: 'F' },
    { id: 'each', type: 'group', for_each: '[{"lines": [7]}]' },
    { id: 'look', type: 'set', value: 'L', parent: 'each' },
  ]
  const space = new TestWorkspace({ flow: { nodes, edges: [{ from: 'first', to: 'each' }] } })
  const { run } = await space.run('flow')
  const textOf = async (value, site) => {
    const expressionSite = { step: 'new', group: 'each', sources: [], defaults: {}, ...site }
    const request = { run, expressionSite, field: 'f', value, evaluation: 'typed' }
    return (await editingCalls(space.service)['expressions.try'](request)).text
  }
  expect(await textOf('{{ incoming.data.lines[0] }} {{ index }} {{ steps.first.text }}', {})).toBe('7 0 F')
  expect(await textOf('{{ incoming.text }}', { sources: ['look'] })).toBe('L')
  expect(await textOf('{{ item }} {{ size(parent_item.lines) }}', { forEach: 'item.lines' })).toBe('7 1')
  expect(await textOf('{{ steps.look.text }} {{ item.lines[0] }}', { step: 'each' })).toBe('L 7')
})
