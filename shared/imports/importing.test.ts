import fs from 'node:fs'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parse, stringify } from 'yaml'
import { Refusal } from '../errors.ts'
import { checkWorkflow, isError } from '../flow/check/check.ts'
import { EMPTY_WORKSPACE } from '../flow/check/workspace-info.ts'
import { withValue } from '../flow/edit/data.ts'
import { parseWorkflowFile } from '../flow/file/parse.ts'
import { convertSource } from './importing.ts'

const fixture = (name) => fs.readFileSync(new URL(`testing/${name}`, import.meta.url), 'utf8')
const [SPEC, AGENCY, TEMPLATE, ROUTES] = ['help-desk.yaml', 'orderTotal.json', 'bridge-survey.yaml', 'routes.txt'].map(
  fixture,
)

async function convert(text) {
  try {
    return (await convertSource(text, { providers: ['local'] })).conversions
  } catch (error) {
    if (error instanceof Refusal) return [{ fault: error.message }]
    throw error
  }
}
const fileOf = async (text) => parse((await convert(text))[0].text)

test.each([SPEC, AGENCY, TEMPLATE, ROUTES])(
  'CRLF, a byte-order mark and trailing spaces change nothing (%#)',
  async (text) => {
    expect((await convert(text))[0].fault).toBeUndefined()
    expect(await convert(`\uFEFF${text.replaceAll('\n', '  \r\n')}`)).toEqual(await convert(text))
  },
)

test.each([SPEC, AGENCY, TEMPLATE])('JSON and YAML give the same file (%#)', async (text) => {
  for (const other of [JSON.stringify(parse(text), null, '\t'), stringify(parse(text))])
    expect(await convert(other)).toEqual(await convert(text))
})

test.each(['1.1', '1.10', '2', '"2.0"', 'next'])('a spec of version %s is refused by that name', async (version) => {
  const fault = expect.stringContaining(`is of version ${version.replaceAll('"', '')},`)
  expect(await convert(SPEC.replace('"1.0"', version))).toMatchObject([{ fault }])
  expect(await convert(`version: ${version}\n${stringify(parse(SPEC).agent)}`)).toMatchObject([{ fault }])
})

test.each(['1', '1.0', '1.0.0', ''])('a spec of version "%s" is read', async (version) => {
  expect(await fileOf(SPEC.replace('"1.0"', version))).toEqual(await fileOf(SPEC))
})

test('a code with no quotes keeps its zero', async () => {
  expect(JSON.stringify(await fileOf(SPEC.replace('X-Desk: ferry', 'X-Desk: 01234')))).toContain('"01234"')
})

test('a spec’s steps import without the rest of it, and a tool that is left out is a step to fill in', async () => {
  const { agent } = parse(SPEC)
  expect((await fileOf(stringify(agent))).nodes).toEqual((await fileOf(SPEC)).nodes)
  const [{ text, warnings }] = await convert(stringify({ workflow: agent.workflow }))
  expect(warnings.join()).toContain(`does not say what the tool "${agent.tools[0].name}" calls`)
  expect(parse(text).nodes.find(({ type }) => type === 'api_call')).not.toHaveProperty('url')
})

test('a template gives the same file in each of its containers', async () => {
  const template = parse(TEMPLATE)
  const card = { name: 'Surveyor', url: 'http://other.test', skills: [], workflows: [template] }
  for (const container of [[template], { workflows: [template] }, card])
    expect(await convert(stringify(container))).toEqual(await convert(TEMPLATE))
  const unaddressed = { ...card, workflows: [{ ...template, metadata: {} }] }
  expect((await fileOf(stringify(unaddressed))).nodes[0].url).toBe('http://other.test')
})

test('a template’s catalogue entry and inputs carry over, and its steps are laid out along their links', async () => {
  const { nodes, edges, notes, ...top } = await fileOf(TEMPLATE)
  expect(top).toMatchObject({
    title: 'Survey a bridge',
    description: 'Wind, rust and load in one report.',
    category: 'Structures',
  })
  expect(top.inputs).toEqual([
    { name: 'bridge_id', type: 'string', label: 'Bridge' },
    {
      name: 'context.wind_kmh',
      type: 'number',
      label: 'Wind speed',
      description: 'The strongest gust this year.',
      unit: 'km/h',
    },
    { name: 'context.traffic', type: 'string', label: 'Traffic', options: ['light', 'heavy'] },
    ...['context.tide_m', 'inspector', 'context.bridge', 'deputy'].map((name) => ({
      name,
      type: 'unknown',
      optional: true,
    })),
  ])
  const places = Object.fromEntries(nodes.map(({ id, position }) => [id, position]))
  expect(edges.filter(({ from, to }) => places[from].x < places[to].x)).toHaveLength(6)
  expect(notes).toMatchObject([{ text: expect.stringMatching(/^matching: /) }])
  expect((await convert(TEMPLATE))[0].text).toContain('# Owner: civil-works\n')
})

test('no-break spaces in a list of routes change nothing', async () => {
  expect(await convert(ROUTES.replace(/(?<=Route|Target|Go|to|Does|Not|:) /g, '\u00A0'))).toEqual(await convert(ROUTES))
})

test('a fact keeps its emoji and its digits, on one line', async () => {
  const text = TEMPLATE.replace('civil-works', '"👩\u200D🔧\\nworks"').replace('"2.1.0"', '2.10')
  expect((await convert(text))[0].text).toMatch(/^# Version: 2\.10\n.*\n# Owner: 👩\u200D🔧 works\n/m)
})

test.each([
  ['Equals\nValue: x\nAction: Abort', ['abort', 'otherwise next'], 1],
  ['Always\nAction: Continue', ['otherwise next'], 1],
  ['Always\nAction: Abort\nRoute 2:\nCondition: Always\nAction: Continue', ['abort'], 2],
  [
    'Equals\nValue: x\nAction: Abort\nRoute 2:\nCondition: Equals\nValue: x\nAction: Continue',
    ['abort', 'otherwise next'],
    2,
  ],
])('imported routes have no link or step that cannot be reached (%#)', async (rest, links, warnings) => {
  const { nodes, edges, notes } = await fileOf(`Route 1:\nCondition: ${rest}`)
  expect(edges.slice(1).map((link) => `${link.default ? 'otherwise ' : ''}${link.to}`)).toEqual(links)
  expect([nodes.length, notes.length]).toEqual([links.length + 2, warnings])
})

test('a spec’s condition on an answer that no approval gives is refused', async () => {
  const asking = async (action) =>
    await convert(`agent:
  workflow:
    - {step: ok, type: approval}
    - {step: go, type: condition, if: 'ok.action == "${action}"', then: request_human_approval, else: request_human_approval}`)
  expect((await asking('approve'))[0].fault).toBeUndefined()
  expect((await asking('approved'))[0].fault).toContain('is "approve" or "reject", with "approved"')
})

test('each list of routes has an id of its own to be chosen by', async () => {
  expect((await convert(ROUTES + ROUTES)).map(({ id }) => id)).toEqual(['routes', 'routes-2'])
})

test.each(['input_schema', 'inputSchema'])(
  'what a skill’s %s requires is required, unless a step gives it',
  async (key) => {
    const optional = (from) => ({ from, optional: true })
    const params = {
      part: optional('input.part'),
      listed: { from: 'input.listed' },
      heat: optional('context.heat'),
      made: optional('context.made'),
      fixed: { literal: 1 },
      note: optional('input.note'),
      site: { town: optional('input.town'), street: optional('input.street') },
    }
    const schema = {
      required: ['part', 'listed', 'heat', 'made', 'fixed', 'size', 'conversation_id'],
      properties: { site: { required: ['town'] } },
    }
    const steps = [
      { id: 'make', skill_id: 'make', outputs: [{ to_context: 'made' }] },
      { id: 'try', skill_id: 'try', params },
    ]
    const workflows = [{ id: 'job', inputs: { optional: ['listed'] }, steps }]
    const card = JSON.stringify({
      name: 'Lab',
      url: 'http://lab.test',
      skills: [{ id: 'try', [key]: schema }],
      workflows,
    })
    expect((await fileOf(card)).inputs.map(({ name, optional }) => `${name}${optional ? '?' : ''}`)).toEqual([
      'listed',
      'part',
      'context.heat',
      'town',
      'note?',
      'street?',
    ])
    expect((await convert(card))[0].warnings).toEqual([
      'steps[1].params: The skill requires "size", which is not given here.',
    ])
  },
)

test.each([
  ['["FileRead", "std::read", "std::write"]', ['read', 'write']],
  ['[]', []],
  ['["std::write", "*"]', undefined],
])('raises %s', async (raises, effects) => {
  expect((await fileOf(AGENCY.replace('["FileRead", "std::write"]', raises))).effects).toEqual(effects)
})

test.each([
  [
    SPEC,
    'inputs: [',
    'imputs: [',
    'agent.workflow[0].imputs: This key is unknown, and is left out. Did you mean "inputs"?',
  ],
  [SPEC, 'tool: hold_seat', 'tool: get_sailing', 'agent.tools[1]: No step calls the tool "hold_seat"'],
  [AGENCY, '"FileRead"', '"Network"', 'workflow.raises[0]: Stepwell has no effect like "Network"'],
  [AGENCY, '"limits": { "maxCost"', '"retry": { "maxCost"', 'workflow.steps[2].retry: This key is unknown'],
  [TEMPLATE, 'unit: km/h', 'units: km/h', 'ui.input_overrides["context.wind_kmh"].units: This key is unknown'],
  [
    TEMPLATE,
    'assess_wind\n    depends_on: [look_up]',
    'assess_wind',
    '"look_up" writes context.bridge.span_m, but "wind" does not depend on it',
  ],
  [TEMPLATE, 'from: step.report', 'form: step.report', 'outputs.final.form: This key is unknown'],
  [ROUTES, '\\bdraft', '(?<=a )draft', 'route_3.value: The pattern'],
])('a warning, which is a sticky note too (%#)', async (text, old, fresh, warning) => {
  const changed = text.replace(old, fresh)
  expect((await convert(changed))[0].warnings).toContainEqual(expect.stringContaining(warning))
  expect((await fileOf(changed)).notes.map((note) => note.text)).toEqual((await convert(changed))[0].warnings)
})

test.each([
  ['jobs: []', '', '', /^Line 1, column 1: This is in no known format/],
  ['', '', '', /The file is empty/],
  ['nodes: []', '', '', /is a Stepwell workflow already/],
  [SPEC, 'type: tool', 'type: loop', /^Line 36, .*workflow\[2\].type.*"loop"/],
  [SPEC, 'else: request_human_approval', 'else: skip', /^Line 34, .*"route" has the branch action "skip"/],
  [SPEC, '"timetable"', '"a" and classify.port == "b"', /^Line 32, .*"route" needs one comparison/],
  [SPEC, 'classify.topic', 'reply.text', /^Line 32, .*"route" reads "reply", which has not run/],
  [SPEC, 'confidence_gate: true', '', /"route" reads "classify.topic".*without confidence_gate/],
  [SPEC, '(get_sailing)', '(get_sailings)', /not under agent.tools. Did you mean "get_sailing"/],
  [SPEC, 'step: seat', 'step: route', /^Line 35, .*An earlier step is called "route"/],
  [AGENCY, 'inputs.boxes', 'steps.label', /^Line 15, .*args.b\["\$ref"\].*"total" reads "label", which has not run/],
  [AGENCY, 'inputs.boxes', 'steps.total', /"total" reads "total", which has not run/],
  [AGENCY, 'inputs.boxes', 'inputs.boxs', /there is no "boxs" in it. Did you mean "boxes"/],
  [AGENCY, 'inputs.boxes', 'inputs.boxes + 1', /is not a path/],
  [AGENCY, '"kind": "llm"', '"kind": "code"', /steps\[2\].kind.*tool or llm.*"code"/],
  [AGENCY, '{', '// Exported\n{', /^Line 1, .*JSON cannot have comments/],
  [AGENCY, '60000', '600000', /cannot exceed the workflow’s/],
  [AGENCY, '"maxCost": 1', '"maxCost": 0', /needs a positive number/],
  [AGENCY, '"format": 1', '"format": 2', /^Line 3, .*the only format/],
  [AGENCY, './shop', '../shop', /inside the project’s folder/],
  [
    TEMPLATE,
    '[wind, rust]',
    '[wind, rusty]',
    /^Line \d+, .*steps\[4\].depends_on\[1\].*no step "rusty". Did you mean "rust"/,
  ],
  [
    TEMPLATE,
    'get_bridge',
    'get_bridge\n    depends_on: [wind]',
    /steps\[0\].depends_on\[0\].*in a cycle: .*look_up → wind/,
  ],
  [
    TEMPLATE,
    'input.bridge_id',
    'step.report.result',
    /steps\[0\].params.bridge_id.from.*"look_up" reads "report", which cannot run before it/,
  ],
  [TEMPLATE, 'input.bridge_id', 'env.bridge_id', /needs to begin with "input."/],
  [TEMPLATE, 'mode: dag', 'mode: graph', /execution.mode.*sequential, parallel or dag/],
  [ROUTES, 'Condition: Equals', 'Condition: Resembles', /^Line 7, .*"Resembles"/],
])('a fault names its place (%#)', async (text, old, fresh, fault) => {
  expect(await convert(text.replace(old, fresh))).toMatchObject([{ fault: expect.stringMatching(fault) }])
})

test('a value that is as deep as a source can hold gives a file that can be read', async () => {
  const nested = (depth) => `${'['.repeat(depth)}1${']'.repeat(depth)}`
  const template = (depth) => `{id: a, steps: [{id: a, skill_id: a, params: {x: ${nested(depth)}}}]}`
  expect(parseWorkflowFile((await convert(template(96)))[0].text).faults).toEqual([])
  expect((await convert(template(97)))[0].fault).toMatch(/^Line 1, .*nested 100 deep at most/)
})

describe('a mangled source gives a file that reads back, or a message', () => {
  async function holds(source) {
    for (const { fault, text, data } of await convert(source)) {
      if (fault !== undefined) expect(fault).toMatch(/^(Line \d+, column \d+|This )/)
      else {
        const parsed = parseWorkflowFile(text)
        // As text, since a file does not tell -0 from 0.
        expect(JSON.stringify(parsed.data)).toBe(JSON.stringify(data))
        const { problems } = await checkWorkflow('mangled', parsed, EMPTY_WORKSPACE)
        // What a person has to supply, or a pattern that they were warned of.
        const unforeseen = problems.filter(
          (problem) => isError(problem) && !['url', 'module', 'arguments', 'instructions'].includes(problem.field),
        )
        expect(unforeseen.filter(({ message }) => !message.startsWith('The pattern'))).toEqual([])
      }
    }
  }
  const runs = { seed: 9, numRuns: 100 }
  const pathsIn = (value, path = []) =>
    typeof value === 'object' && value !== null
      ? Object.entries(value).flatMap(([key, item]) => {
          const inner = [...path, Array.isArray(value) ? Number(key) : key]
          return [inner, ...pathsIn(item, inner)]
        })
      : []
  const odd = fc.constantFrom(
    '',
    ' ',
    '{{',
    '"',
    '\n',
    ': ',
    '#',
    '__proto__',
    'in',
    'a.b',
    '{secrets:x}',
    '\u2028',
    'é',
    '[',
    '- ',
  )

  test.each([SPEC, AGENCY, TEMPLATE])('with one value changed (%#)', async (text) => {
    const data = parse(text)
    const path = fc.constantFrom(...pathsIn(data))
    const copied = path.map((keys) => keys.reduce((value, key) => value[key], data))
    const value = fc.oneof(fc.constant(undefined), odd, copied, fc.jsonValue({ maxDepth: 2 }))
    await fc.assert(
      fc.asyncProperty(path, value, (at, fresh) => holds(JSON.stringify(withValue(data, at, fresh)))),
      runs,
    )
  })

  test('with a spec’s steps in any order and number', async () => {
    const { agent } = parse(SPEC)
    const [first] = agent.workflow
    const arm = fc.constantFrom('execute_tool(get_sailing)', 'execute_tool(hold_seat)', 'request_human_approval')
    // biome-ignore lint/suspicious/noThenProperty: it is the format's key
    const condition = fc.record({ then: arm, else: arm }).map((arms) => ({ ...agent.workflow[1], ...arms }))
    const steps = fc.array(fc.oneof(condition, fc.constantFrom(...agent.workflow)), { maxLength: 4 })
    await fc.assert(
      fc.asyncProperty(steps, async (rest) => {
        const workflow = [first, ...rest.map((step, index) => ({ ...step, step: `s${index}` }))]
        const [{ text }] = await convert(JSON.stringify({ agent: { ...agent, workflow } }))
        const { problems } = await checkWorkflow('shuffled', parseWorkflowFile(text), EMPTY_WORKSPACE)
        expect(problems.filter(isError)).toEqual([])
      }),
      { ...runs, numRuns: 40 },
    )
  })

  test.each([SPEC, AGENCY, TEMPLATE, ROUTES])('with a piece of text changed (%#)', async (text) => {
    const mangled = fc
      .tuple(fc.nat(text.length), fc.nat(12), odd)
      .map(([at, cut, piece]) => text.slice(0, at) + piece + text.slice(at + cut))
    await fc.assert(fc.asyncProperty(mangled, holds), runs)
  })
})
