import { type Named, pairSteps } from '#shared/debug/pairing.ts'
import { withGapsOf } from '#shared/debug/scrubbing.ts'
import { inLines, type Recording, type TestResult, type WorkflowTest } from '#shared/debug/test-file.ts'
import { shortDiff } from '#shared/line-diff.ts'
import type { Exchange } from '#shared/run/exchanges.ts'
import type { Frame, RunNode, StepRun } from '#shared/run/state.ts'
import { redactSecrets } from '#shared/secret-looks.ts'
import { isSame, type Json, type KeyPath, own } from '#shared/value.ts'

/** `at` is the way to its line in the test's file. */
export interface Finding {
  at: KeyPath
  step: string | null
  message: string
  diff?: string
}

/** Thrown at a call with no recording. The run may yet end for another reason, as the recorded one did. */
export class Unrecorded {
  readonly finding: Finding

  constructor(finding: Finding) {
    this.finding = finding
  }
}

function splitPath(path: string): { prefix: string; id: string; isBare: boolean } {
  const prefix = path.slice(0, path.lastIndexOf('/') + 1)
  const [id = '', rest] = path.slice(prefix.length).split(/[@[]/)
  return { prefix, id, isBare: rest === undefined }
}

/** A test's recordings as a replay uses them up, and what it finds amiss. */
export class Script {
  readonly findings: Finding[] = []
  readonly renamed: TestResult['renamed'] = []
  readonly test: WorkflowTest
  readonly #named: Map<string, Named[]>
  readonly #frames = new Map<Frame, { prefix: string; pairs: Map<string, string> }>()
  /** By recorded path, how many of its calls have been made. */
  readonly #used = new Map<string, number>()

  constructor(test: WorkflowTest) {
    this.test = test
    const bare = Object.entries(test.steps).map(([path, { type }]) => ({ ...splitPath(path), type }))
    this.#named = Map.groupBy(
      bare.filter(({ isBare }) => isBare),
      ({ prefix }) => prefix,
    )
  }

  #frame(frame: Frame): { prefix: string; pairs: Map<string, string> } {
    const known = this.#frames.get(frame)
    if (known) return known
    const { parent, path, level } = frame
    const prefix = parent ? this.pathOf(parent) + path.slice(parent.path.length) : ''
    const pairs = pairSteps(
      this.#named.get(prefix) ?? [],
      level.steps.map(({ step }) => step),
      () => true,
    )
    for (const [to, from] of pairs)
      if (to !== from && !this.renamed.some((pair) => pair.to === to)) this.renamed.push({ from, to })
    this.#frames.set(frame, { prefix, pairs })
    return { prefix, pairs }
  }

  /** The path under which the file has a step, which may have been renamed since. */
  pathOf({ frame, node: { step }, path }: StepRun): string {
    const { prefix, pairs } = this.#frame(frame)
    return prefix + (pairs.get(step.id) ?? step.id) + path.slice(frame.path.length + step.id.length)
  }

  peek(stepRun: StepRun): Recording {
    return own(this.test.steps, this.pathOf(stepRun)) ?? {}
  }

  take(stepRun: StepRun): Recording {
    const path = this.pathOf(stepRun)
    if (!this.#used.has(path)) this.#used.set(path, 0)
    return this.peek(stepRun)
  }

  /** The step's next call, if it is of the kind that `key` marks. */
  nextCall<K extends string>(
    stepRun: StepRun,
    key: K,
  ): { call: Extract<Exchange, Record<K, unknown>>; at: KeyPath } | undefined {
    const { calls } = this.take(stepRun)
    const path = this.pathOf(stepRun)
    const index = this.#used.get(path) ?? 0
    const call = calls?.[index]
    if (!call || !(key in call)) return undefined
    this.#used.set(path, index + 1)
    return { call: call as Extract<Exchange, Record<K, unknown>>, at: ['steps', path, 'calls', index] }
  }

  unrecorded(stepRun: StepRun, what: string, asked: Json): Unrecorded {
    return new Unrecorded({
      at: ['steps', this.pathOf(stepRun)],
      step: stepRun.path,
      message: `${what} has no recording, so it was not made.`,
      diff: shortDiff('', redactSecrets(inLines(asked))),
    })
  }

  /** What the test leaves out is not compared. */
  compare(runNode: RunNode, what: string, at: KeyPath, expected: Json | undefined, given: Json): void {
    const actual = withGapsOf(expected, given)
    if (expected === undefined || isSame(expected, actual)) return
    const diff = shortDiff(inLines(expected), redactSecrets(inLines(actual)))
    this.findings.push({ at, step: runNode.path || null, message: `${what} has changed.`, diff })
  }

  /** What a script gave says nothing about it once it has been edited. */
  compareScript(
    stepRun: StepRun,
    name: string,
    at: KeyPath,
    recorded: string | undefined,
    today: string | undefined,
  ): void {
    if (recorded === undefined || recorded === today) return
    const message = `The script ${name} has changed since this was recorded. Run the workflow, and save the test again.`
    if (!this.findings.some((known) => known.message === message))
      this.findings.push({ at, step: stepRun.path, message })
  }

  /** An error as it was worded before steps were renamed. */
  withRecordedIds(error: string): string {
    return this.renamed.reduce((text, { from, to }) => text.replaceAll(`Step "${to}"`, `Step "${from}"`), error)
  }

  /** Recordings that nothing asked for. Those of a step that has gone are told of in any case. */
  leftOver(root: Frame): { gone: Finding[]; unasked: Finding[] } {
    this.#frame(root)
    const ids = new Map(
      Array.from(this.#frames, ([{ level }, { prefix, pairs }]) => [
        prefix,
        new Set(level.steps.map(({ step: { id } }) => pairs.get(id) ?? id)),
      ]),
    )
    const [gone, unasked] = [new Map<string, Finding>(), [] as Finding[]]
    for (const [path, { type: _, script: __, ...recording }] of Object.entries(this.test.steps)) {
      const { prefix, id } = splitPath(path)
      const used = this.#used.get(path)
      const finding = (message: string, ...within: KeyPath): Finding => ({
        at: ['steps', path, ...within],
        step: path,
        message,
      })
      if (Object.keys(recording).length === 0) continue
      if (ids.get(prefix)?.has(id) === false) {
        if (!gone.has(id))
          gone.set(
            id,
            finding(`The workflow has no step "${id}" any more. Remove its recording, or save the test again.`),
          )
      } else if (used === undefined) unasked.push(finding('It has a recording, but did not run.'))
      else if (used < (recording.calls?.length ?? 0))
        unasked.push(finding('A recorded call was not made.', 'calls', used))
    }
    return { gone: [...gone.values()], unasked }
  }
}
