import { expect, test } from 'vitest'
import { READY_FORMS } from '../../forms/ready-forms.ts'
import { parseWorkflowFile } from '../file/parse.ts'
import { checkWorkflow } from './check.ts'
import { EMPTY_WORKSPACE } from './workspace-info.ts'

const CHOICE = READY_FORMS.find(({ label }) => label === 'A choice').form
const set = (id) => ({ id, type: 'set', value: id })

async function problemsOf(nodes, edges, top = {}) {
  const text = JSON.stringify({ ...top, nodes: [...nodes, set('x'), set('y'), set('z')], edges }, null, 1)
  const { problems } = await checkWorkflow('main', parseWorkflowFile(text), EMPTY_WORKSPACE)
  return problems.map(({ severity, path, message }) => `${severity} at ${path[1]}: ${message}`)
}

const afterForm = (when, settings = {}, top = {}) =>
  problemsOf([{ id: 'ask', type: 'human_task', ...settings }], [{ from: 'ask', to: 'x', when }], top)

test.each([
  'output.data.action == "aprove"',
  '"aprove" == output.data["action"]',
  'steps.ask.data.action != "aprove"',
  '!(output.data.action == "aprove") && input != ""',
  'output.data.action != "aprove" || input == ""',
  'output.data.action in ["aprove"]',
])('a button that the form lacks is an error: %s', async (when) => {
  expect(await afterForm(when)).toEqual([
    expect.stringMatching(/^error.* is never "aprove"\. Compare it with "approve" or "reject"\.$/),
  ])
})

test.each(['output.data.action in ["approve", "ok"]', 'output.data.action == "approve" || output.data.action == "ok"'])(
  'beside one that it has, that is a warning: %s',
  async (when) => expect(await afterForm(when)).toEqual([expect.stringMatching(/^warning.* is never "ok"/)]),
)

test('the answer is known behind gateways, unless something else may come through them', async () => {
  const behind = (ask, more = []) =>
    problemsOf(
      [
        { id: 'ask', type: 'human_task', ...ask },
        { id: 'a', type: 'parallel' },
        { id: 'b', type: 'exclusive' },
      ],
      [
        { from: 'ask', to: 'a' },
        { from: 'a', to: 'b' },
        { from: 'b', to: 'x', when: 'output.data.action == "yes"' },
        ...more,
      ],
    )
  expect(await behind({})).toEqual([expect.stringMatching(/^error at 2: output.data.action is never "yes"/)])
  expect(await behind({ skip_if: 'input == ""' })).toEqual([])
  expect(await behind({}, [{ from: 'y', to: 'b' }])).toEqual([])
  expect(await behind({}, [{ from: 'x', to: 'b', loop: 2 }])).toEqual([])
})

test('a single choice is one of its options', async () => {
  expect(await afterForm('output.data.choice == "high"', { form: CHOICE })).toEqual([])
  expect(await afterForm('output.data.choice == "High"', { form: CHOICE })).toEqual([
    expect.stringContaining('is never "High". Compare it with "low", "normal", "high" or null.'),
  ])
})

test('A2UI’s own choice is a list of its options', async () => {
  const components = CHOICE.components.map((one) => (one.options ? { ...one, variant: 'mutuallyExclusive' } : one))
  const about = (when) => afterForm(when, { form: { components } })
  expect(await about('output.data.choice == "high"')).toEqual([
    'error at 0: output.data.choice is a list, so it never equals "high". Write `"high" in output.data.choice`.',
  ])
  expect(await about('"High" in output.data.choice')).toEqual([
    'error at 0: output.data.choice never holds "High". Look for "low", "normal" or "high".',
  ])
  expect(await about('output.data.choice[0] == "High"')).toEqual([expect.stringContaining('is never "High"')])
  expect(await about('"high" in output.data.choice && output.data.choice[0] != "low"')).toEqual([])
})

test('what a template or a button fills in may be anything', async () => {
  const changed = (change) => ({
    form: { ...CHOICE, components: CHOICE.components.map((one) => ({ ...one, ...change[one.id] })) },
  })
  const sending = (event) => changed({ choose: { action: { event } } })
  expect(await afterForm('output.data.action == "a"', sending({ name: '{{ input }}' }))).toEqual([])
  expect(await afterForm('output.data.choice == "a"', sending({ name: 'go', context: { choice: 'a' } }))).toEqual([])
  expect(await afterForm('"a" in output.data.choice', changed({ choice: { options: '{{ [input] }}' } }))).toEqual([])
})

test('so it is with an input’s options and type', async () => {
  const inputs = [
    { name: 'size', options: ['S', 'M'] },
    { name: 'rush', type: 'boolean' },
  ]
  expect(await afterForm('inputs.size == "L" && inputs.rush == "true"', {}, { inputs })).toEqual([
    'error at 0: inputs.size is never "L". Compare it with "S" or "M".',
    'error at 0: inputs.rush is never "true". Compare it with true or false.',
  ])
})

const WHEN = { when: 'input == ""' }
const ALWAYS = { when: 'true' }
const OTHERWISE = { default: true }
const outOf = (type, ...links) =>
  problemsOf(
    [{ id: 'g', type }],
    links.map((link, index) => ({ from: 'g', to: link.loop ? 'g' : 'xyz'[index], ...link })),
  )

test.each([
  ['exclusive', {}, {}, 1, 'use All ways'],
  ['exclusive', {}, OTHERWISE, 0, 'that is the one to "y"'],
  ['exclusive', OTHERWISE, OTHERWISE, 1, 'is its Otherwise link'],
  ['exclusive', ALWAYS, WHEN, 1, 'Put this one before it'],
  ['exclusive', ALWAYS, { loop: 2 }, 1, 'Put this one before it'],
  ['exclusive', WHEN, WHEN, 1, 'has the same condition'],
  ['inclusive', OTHERWISE, ALWAYS, 0, 'always holds'],
])('out of %s, %j and %j leave one no chance', async (type, first, second, at, words) => {
  expect(await outOf(type, first, second)).toEqual([expect.stringMatching(`^error at ${at}: .*never taken.*${words}`)])
})

test.each([
  ['exclusive', [{}, WHEN, { error: true }]],
  ['exclusive', [{ ...WHEN, loop: 2 }, WHEN, {}]],
  ['exclusive', [{ ...ALWAYS, loop: 2 }, WHEN, OTHERWISE]],
  ['exclusive', [WHEN, ALWAYS, OTHERWISE]],
  ['inclusive', [{}, {}, OTHERWISE]],
  ['inclusive', [ALWAYS, WHEN, WHEN]],
])('out of %s, %j are in order', async (type, links) => expect(await outOf(type, ...links)).toEqual([]))

test('only a link that brings one answer can carry what was shown', async () => {
  const from = (ask, more = {}) =>
    problemsOf([{ id: 'ask', ...ask }], [{ from: 'ask', to: 'x', carries: 'shown', ...more }])
  const refused = [expect.stringMatching(/^error at 0: Only a link that brings one person’s answer/)]
  expect(await from({ type: 'human_task' })).toEqual([])
  expect(await from({ type: 'human_task' }, { error: true })).toEqual(refused)
  expect(await from({ type: 'human_task', for_each: '[1]', input: '{{ item }}' })).toEqual(refused)
  expect(await from({ type: 'parallel' })).toEqual(refused)
})

test.each([
  [{}, [expect.stringContaining('error at 1: This link is taken after Reject too')]],
  [{ default: true }, []],
  [{ when: 'true' }, []],
])('beside a link for Reject, a link with %j', async (rest, problems) => {
  const edges = [
    { from: 'ask', to: 'x', when: 'output.data.action == "reject"' },
    { from: 'ask', to: 'y', ...rest },
  ]
  expect(await problemsOf([{ id: 'ask', type: 'human_task' }], edges)).toEqual(problems)
})
