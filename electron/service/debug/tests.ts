import fs from 'node:fs'
import path from 'node:path'
import { testOf } from '#shared/debug/recording.ts'
import { scrubbed } from '#shared/debug/scrubbing.ts'
import { readTest, type TestProblem, type TestResult, testText } from '#shared/debug/test-file.ts'
import { messageOf, present, Refusal } from '#shared/errors.ts'
import { isWorkflowName, NAME_HELP, toName, unusedName } from '#shared/flow/file/name.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { redactSecrets } from '#shared/secret-looks.ts'
import type { Json } from '#shared/value.ts'
import { counted, excerpt } from '#shared/wording.ts'
import { Script } from '../../engine/replay/script.ts'
import { findingsOf } from '../../engine/replay/verdict.ts'
import type { Store } from '../../store/store.ts'
import { fileFault } from '../../workspace/files.ts'
import { refuseIfMissing } from '../../workspace/paths.ts'
import { findSecret, listSecrets } from '../../workspace/secrets.ts'
import { activeAgent, readSettings } from '../../workspace/settings.ts'
import { testFiles, testFolder } from '../../workspace/test-files.ts'
import { readWorkflowText, workflowNames } from '../../workspace/workflow-files.ts'
import { writeWhole } from '../../workspace/writing.ts'
import { prepareRun } from '../runs/starting.ts'
import type { EndedRuns } from './ended-runs.ts'

const MOST_PROBLEMS = 20

type TestFile = Pick<TestResult, 'workflow' | 'test' | 'file'>

function open(workspace: string, file: string): ReturnType<typeof readTest> {
  try {
    return readTest(present(readWorkflowText(path.join(workspace, file)), 'The file'))
  } catch (error) {
    return { line: 1, step: null, message: messageOf(error) }
  }
}

function mostOf(problems: TestProblem[]): TestProblem[] {
  const next = problems[MOST_PROBLEMS]
  if (!next) return problems
  const message = `And ${counted(problems.length - MOST_PROBLEMS, 'other difference')}.`
  return [...problems.slice(0, MOST_PROBLEMS), { line: next.line, step: null, message }]
}

/** Whatever is wrong with a test or its workflow is that test's result, and keeps no other from running. */
async function runTest(store: Store, workspace: string, place: TestFile): Promise<TestResult> {
  const read = open(workspace, place.file)
  const broken = { ...place, description: null, status: 'broken' as const, renamed: [] }
  if ('message' in read) return { ...broken, problems: [read] }
  const { test, placeOf } = read
  const { input, inputs = {}, description = null } = test
  const script = new Script(test)
  try {
    const name = place.workflow
    if (!workflowNames(workspace).includes(name))
      throw new Refusal(`There is no workflow "${name}". Rename or remove the folder of its tests.`)
    const start = await prepareRun({ workspace, name, origin: 'command', input, inputs }, store.runs)
    const state = { ...test.called_state, [name]: test.state ?? {} }
    const findings = await findingsOf(
      {
        ...start,
        state,
        data: test.data,
        trigger: test.trigger,
        facts: { ...start.facts, last_success: null, ...test.run },
      },
      script,
    )
    const problems = mostOf(findings.map(({ at, ...finding }) => ({ line: placeOf(at).line, ...finding })))
    return {
      ...place,
      description,
      status: problems.length > 0 ? 'failed' : 'passed',
      problems,
      renamed: script.renamed,
    }
  } catch (error) {
    return { ...broken, description, problems: [{ line: 1, step: null, message: messageOf(error) }] }
  }
}

export async function runTests(store: Store, workspace: string, workflow: string): Promise<TestResult[]> {
  const results: TestResult[] = []
  for (const place of testFiles(workspace, workflow))
    results.push(await runTest(store, workspace, { workflow, ...place }))
  return results
}

/** A file or a page that a run read may hold a secret that no connector was given, and so none has masked. */
async function knownSecrets(workspace: string): Promise<string[]> {
  const found = await Promise.all(listSecrets(workspace).map(({ name }) => findSecret({ key: name, workspace })))
  return found.flatMap((secret) => secret?.value ?? [])
}

/** Writes a run's test, and gives the result of running it once. With no name, it is named after its input. */
export async function saveTest(store: Store, ended: EndedRuns, id: string, name?: string): Promise<TestResult> {
  const { traced, workflow } = ended.read(id)
  const { start, status } = traced.run
  const { workspace } = start
  if (status === 'stopped') throw new Refusal('A run that was stopped makes no test. Run it to its end first.')
  if (start.trial) throw new Refusal('A trial makes no test, since it leaves steps undone. Save a real run.')
  if (start.until !== undefined)
    throw new Refusal('A run of only some steps makes no test. Run the whole workflow first.')
  if (start.file !== undefined || !workflowNames(workspace).includes(workflow))
    throw new Refusal(`Tests are kept beside their workflow, and /${workflow} is not one of ${workspace}.`)

  const agent = activeAgent(readSettings(), workspace)
  const { steps, expect, ...given } = testOf(traced)
  const whole = { ...given, ...(agent && { agent }), steps, expect } as Json
  const clean = scrubbed(whole, await knownSecrets(workspace), redactSecrets) as { input: string }
  const text = testText(clean)
  if (Buffer.byteLength(text) > LIMITS.fileBytes)
    throw new Refusal(
      `Its test would pass the limit of ${megabytes(LIMITS.fileBytes)} for a file. Make a run with less data.`,
    )

  const taken = new Set(testFiles(workspace, workflow).map(({ test }) => test.toLowerCase()))
  const test = name === undefined ? unusedName(toName(excerpt(clean.input, 40)) || status, taken) : toName(name)
  if (!isWorkflowName(test)) throw new Refusal(NAME_HELP)
  if (taken.has(test))
    throw new Refusal(`/${workflow} has a test called ${test} already. Choose another name, or delete that one.`)
  const file = `${testFolder(workflow)}/${test}.yaml`
  refuseIfMissing(workspace)
  try {
    writeWhole(path.join(workspace, file), text)
  } catch (error) {
    throw new Refusal(`${file} cannot be written: ${fileFault(error)}.`)
  }
  return runTest(store, workspace, { workflow, test, file })
}

function testPath(workspace: string, workflow: string, file: string): string {
  if (!testFiles(workspace, workflow).some((test) => test.file === file)) throw new Refusal(`There is no test ${file}.`)
  return path.join(workspace, file)
}

export function deleteTest(workspace: string, workflow: string, file: string): void {
  fs.rmSync(testPath(workspace, workflow, file))
}
