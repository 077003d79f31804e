import { expect, test } from 'vitest'
import { inUsersWords } from '#shared/debug/recording.ts'
import { exchangesOf, traceRun } from '#shared/debug/traces.ts'
import { TestWorkspace } from '../testing/workspace.ts'

const FLOW = `
nodes:
  - {id: sum, type: summarize, skills: [terse], rules: [kind], tools: [read_file]}
  - {id: pick, type: extract, fields: [{name: total, type: number}], confidence_gate: true, input: ""}
  - {id: mend, type: refine, instructions: Tighten, input: ""}
edges: [{from: sum, to: pick, if: Is it short?}, {from: pick, to: mend}]`

test('the journal marks all of our wording in every prompt, and none of the user’s', async () => {
  const space = new TestWorkspace({ f: FLOW })
  space.write('.agents/skills/terse/SKILL.md', 'Be terse.')
  space.write('.agents/rules/kind.md', '---\naction: revise\n---\nBe kind.')
  space.write('.agents/guardrails/clean.md', '---\nstage: input\n---\nBe clean.')
  const replies = ['Yes', 'first', 'No. Rude.', 'second', 'Yes', 'Yes', 'Yes', 'words']
  replies.push('{"result": {"total": 1}, "confidence": 1}', 'Yes', 'tight')
  const model = await space.model(() => replies.shift())
  const { run } = await space.run('f', { input: 'Hello' })

  const { traces } = traceRun(space.service.runs.follow(run, 0).events)
  const calls = ['sum', 'pick', 'mend'].flatMap((step) => exchangesOf(traces.get(step)))
  const usersLines = ({ system = '', prompt, stock }) =>
    `${system}\n${prompt}`.split('\n').filter((line) => line !== '' && !stock.includes(line))
  expect(calls.map((call) => usersLines(call).join(' '))).toEqual([
    'Requirement: Be clean. <text> <input> Hello </input> </text>',
    '<skill> Be terse. </skill> <input> Hello </input>',
    'Rule: Be kind. <text> first </text>',
    '- Rude.',
    'Rule: Be kind. <text> second </text>',
    'Condition: Is it short? <text> second </text>',
    'Requirement: Be clean. <text> </text>',
    expect.stringMatching(/^- total \{"type":"object".*\}$/),
    '',
    'Requirement: Be clean. <text> Tighten </text>',
    'Tighten',
  ])
  expect(calls.map(({ prompt }) => prompt)).toEqual(model.requests.map(({ prompt }) => prompt))
  const saved = await space.service.debugging.saveTest(run)
  expect(saved).toMatchObject({ status: 'passed' })
  expect(space.read(saved.file)).not.toContain('stock')
})

test('a test leaves out wording that is marked, whatever it says', () => {
  const call = {
    system: 'Rhyme.\n\nNew words.',
    prompt: 'More of them:\nA cat',
    stock: ['New words.', 'More of them:'],
  }
  expect(inUsersWords(call)).toEqual({ system: 'Rhyme.', prompt: 'A cat' })
})

test('a test leaves out the wording of journals from before it was marked', () => {
  const system = `Follow the skill "terse", from .agents/skills/terse/SKILL.md:
<skill>
Be terse.
</skill>

You are one step of a workflow. Do what the instructions say, with the input if there is one.
Your last reply goes whole to the next step, so give the result alone, with no remarks around it.`
  expect(inUsersWords({ system, prompt: 'Summarize the input.\n\n<input>\nHello\n</input>' })).toEqual({
    system: '<skill>\nBe terse.\n</skill>',
    prompt: '<input>\nHello\n</input>',
  })
})
