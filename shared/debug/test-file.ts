import { Document, isMap, isScalar, stringify } from 'yaml'
import { z } from 'zod'
import { present } from '../errors.ts'
import { type ParsedYaml, parseYaml } from '../flow/file/yaml.ts'
import { isCode } from '../flow/file/yaml-data.ts'
import { anyValue, choice, explainIssue, flag, group, keysAndValues, listOf, text } from '../schema/schemas.ts'
import { isObject, type Json, type KeyPath, toText } from '../value.ts'

// A workflow's test: what a run was given, asked and told, and how it has to come out.

const KINDS_OF_CALL = {
  reply: group({
    model: text.optional(),
    system: text.optional(),
    tools: listOf(text).optional(),
    prompt: text.optional(),
    reply: text,
    tool_calls: listOf(group({ name: text, arguments: anyValue.default({}) })).optional(),
    ending: text.optional(),
    redacted: flag.optional(),
  }),
  tool: group({
    tool: text,
    result: text,
    failed: flag.optional(),
    redacted: flag.optional(),
    script: group({ skill: text, name: text, hash: text }).optional(),
  }),
  server: group({ server: text, offers: listOf(keysAndValues) }),
  person: group({ person: text, answer: keysAndValues }),
}

/** A union would say only that nothing fits, and not what is wrong at which line. */
const exchange = z.unknown().transform((value, context) => {
  const [, kind] = Object.entries(KINDS_OF_CALL).find(([key]) => isObject(value) && key in value) ?? []
  const read = (kind ?? KINDS_OF_CALL.reply).safeParse(value)
  if (read.success) return read.data
  for (const issue of read.error.issues) context.addIssue({ ...issue })
  return z.NEVER
})

const recording = group({
  /** By this a recording follows a step that is renamed. */
  type: text.transform((type) => type.trim().toLowerCase()).optional(),
  /** A hash of the script that gave what is recorded. */
  script: text.optional(),
  request: keysAndValues.optional(),
  calls: listOf(exchange).optional(),
  output: text.optional(),
  data: anyValue.optional(),
  error: text.optional(),
})

const testFile = group({
  description: text.optional(),
  input: text.default(''),
  /** What the first steps get as their data, where that is not the input itself. */
  data: anyValue.optional(),
  inputs: keysAndValues.optional(),
  /** What expressions read as `run`. */
  run: keysAndValues.optional(),
  /** And as `trigger`. */
  trigger: keysAndValues.optional(),
  /** What expressions read as `state` at first, and by name the same for the workflows that it calls. */
  state: keysAndValues.optional(),
  called_state: z.record(z.string(), keysAndValues, 'needs workflows’ names, each with its values.').optional(),
  /** The agent for steps that name none. */
  agent: text.optional(),
  /** By path. */
  steps: z.record(z.string(), recording, 'needs steps’ ids, each with its recording.').default({}),
  expect: group({
    status: choice(['done', 'failed', 'rejected']).default('done'),
    branches: listOf(text.refine((link) => link.includes('->'), 'needs a link, as in "size -> ask".')).optional(),
    output: text.optional(),
    data: anyValue.optional(),
    error: text.optional(),
  }),
})

export type Recording = z.output<typeof recording>
export type WorkflowTest = z.output<typeof testFile>

/** Why a test failed, or cannot be read. `diff` goes from what was expected to what happened. */
export interface TestProblem {
  line: number
  step: string | null
  message: string
  diff?: string
}

export interface TestResult {
  workflow: string
  test: string
  /** From the workspace. */
  file: string
  description: string | null
  /** A broken test could not be run at all. */
  status: 'passed' | 'failed' | 'broken'
  problems: TestProblem[]
  /** The steps whose recordings were found under another id. */
  renamed: { from: string; to: string }[]
}

const TEXT_KEYS = new Set(['input', 'output', 'reply', 'prompt', 'result'])

function isText(path: KeyPath, _file: Json, spelling: string): boolean {
  if (isCode(spelling)) return true
  return TEXT_KEYS.has(String(path.at(-1))) && path.filter((key) => typeof key === 'string').length <= 4
}

export function parseTest(source: string): ParsedYaml {
  return parseYaml(source, isText)
}

export function readTest(source: string): { test: WorkflowTest; placeOf: ParsedYaml['placeOf'] } | TestProblem {
  const { data, faults, placeOf } = parseTest(source)
  if (faults[0]) return { line: faults[0].line, step: null, message: faults[0].message }
  const read = testFile.safeParse(data ?? {})
  if (read.success) return { test: read.data, placeOf }
  const { path, message } = explainIssue(present(read.error.issues[0]))
  return { line: placeOf(path).line, step: null, message }
}

const STYLE = { lineWidth: 0, aliasDuplicateObjects: false, blockQuote: 'literal', merge: true } as const

export function testText(test: Json): string {
  const document = new Document(test, STYLE)
  const steps = document.get('steps')
  for (const { value } of isMap(steps) ? steps.items : [])
    if (isMap(value)) value.flow = value.items.length === 1 && value.has('type')
  for (const { key } of isMap(document.contents) ? document.contents.items : [])
    if (isScalar(key)) key.spaceBefore = key.value === 'steps' || key.value === 'expect'
  return document.toString(STYLE)
}

/** A value laid out for a diff, with a line for each of its parts. */
export function inLines(value: Json | undefined): string {
  if (typeof value !== 'object' || value === null) return toText(value ?? '')
  return stringify(value, { ...STYLE, sortMapEntries: true }).trimEnd()
}
