import { valueIn } from '#shared/debug/recording.ts'
import { branchesOf } from '#shared/debug/requests.ts'
import { stepRunsOf } from '#shared/debug/traces.ts'
import type { RunStart } from '#shared/run/events.ts'
import { NO_VALUE, type Run } from '#shared/run/state.ts'
import { replayTest } from './replay.ts'
import type { Finding, Script } from './script.ts'

function compareEnding({ root, status }: Run, script: Script): void {
  const { expect } = script.test
  const { output = NO_VALUE, error = null } = root.outcome ?? {}
  const expected = expect.branches?.map((link) => link.replace(/\s*->\s*/, ' -> ').trim())
  const taken = branchesOf(root, (stepRun) => script.pathOf(stepRun))
  // How far the other branches had got when a run, call or item was cut short is chance, and here they go as far as they can.
  const isCutShort =
    (status !== 'done' && status === expect.status) ||
    root.halted !== undefined ||
    stepRunsOf(root).some(({ calls }) => calls?.some(({ halted, failure }) => halted ?? failure))
  const [known, lines] = [new Set(expected), (links: string[]): string => links.toSorted().join('\n')]
  const isAllThere = isCutShort && known.isSubsetOf(new Set(taken))
  if (expected && !isAllThere)
    script.compare(root, 'The choice of branches', ['expect', 'branches'], lines(expected), lines(taken))

  if (status !== expect.status) {
    const message = `The run ended as ${status}, and not as ${expect.status}. ${error ?? ''}`.trim()
    script.findings.push({ at: ['expect', 'status'], step: null, message })
    return
  }
  script.compare(root, 'The error', ['expect', 'error'], expect.error, script.withRecordedIds(error ?? ''))
  script.compare(root, 'The output', ['expect', 'output'], expect.output, output.text)
  const data = expect.data === undefined ? undefined : (valueIn(expect)?.data ?? null)
  script.compare(root, 'The output’s data', ['expect', 'data'], data, output.data)
}

/** Replays a test, and gives all that is not as it says. */
export async function findingsOf(start: RunStart, script: Script): Promise<Finding[]> {
  const { run, isWhole } = await replayTest(start, script)
  if (isWhole) compareEnding(run, script)
  const { gone, unasked } = script.leftOver(run.root)
  // Once a run has gone another way, the recordings that it passed by are only the echo of that.
  return [...gone, ...script.findings, ...(script.findings.length === 0 ? unasked : [])]
}
