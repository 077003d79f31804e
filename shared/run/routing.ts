import { isAlways, isConditional, isPlain } from '../flow/file/workflow.ts'
import { type GraphLink, goesBack } from '../flow/graph/graph.ts'
import { stepDefinitions } from '../steps/registry.ts'
import { endsWorkflow } from '../steps/traits.ts'
import { counted } from '../wording.ts'
import type { StepRun, Verdict } from './state.ts'
import { isQuietStep } from './workflow-state.ts'

// Which of a step's links are taken, and why.

const verdict = (taken: boolean, why: string): Verdict => Object.freeze({ taken, why })
const VERDICTS = {
  plain: verdict(true, 'It has no condition.'),
  fallback: verdict(true, 'No condition held.'),
  notFallback: verdict(false, 'Another link’s condition held.'),
  caught: verdict(true, 'The step failed.'),
  failed: verdict(false, 'The step failed.'),
  noFailure: verdict(false, 'The step did not fail.'),
  skipped: verdict(false, 'The step was skipped.'),
  quiet: verdict(false, 'Nothing is new.'),
  oneWay: verdict(false, 'The gateway took another link.'),
  wentBack: verdict(false, 'The step took a loop link.'),
}

function takesOne({ node }: StepRun): boolean {
  return stepDefinitions[node.step.type].gateway === 'first'
}

/** The link that has held and shuts out all the others, if one has. */
function soleWay(stepRun: StepRun): GraphLink | undefined {
  const last = stepRun.node.tests[stepRun.tested - 1]
  return last && stepRun.frame.verdicts[last.index]?.taken && (goesBack(last) || takesOne(stepRun)) ? last : undefined
}

export function noteVerdict(stepRun: StepRun, link: number, decided: Verdict): void {
  stepRun.frame.verdicts[link] = decided
  stepRun.tested += 1
}

/** How often a link may still go back. */
export function roundsLeft({ frame }: StepRun, { link, index }: GraphLink): number {
  return (link.loop ?? Number.POSITIVE_INFINITY) - (frame.timesBack[index] ?? 0)
}

export function atLimit({ link }: GraphLink): string {
  return `It has gone back ${counted(link.loop ?? 0, 'time')}, which is its limit.`
}

/** Goes through the step's conditions until one has to be evaluated. False when none is left to be. */
export function needsVerdict(stepRun: StepRun): boolean {
  if (isQuietStep(stepRun)) return false
  for (
    let test = stepRun.node.tests[stepRun.tested];
    test && !soleWay(stepRun);
    test = stepRun.node.tests[stepRun.tested]
  ) {
    if (roundsLeft(stepRun, test) === 0 && !stepRun.frame.looksAtLimit?.has(test.index))
      noteVerdict(stepRun, test.index, verdict(false, atLimit(test)))
    else if (isConditional(test.link)) return true
    else noteVerdict(stepRun, test.index, VERDICTS.plain)
  }
  return false
}

/** Gives every outgoing link of a step that is over its verdict. */
export function decideLinks(stepRun: StepRun): void {
  const { verdicts } = stepRun.frame
  const decide =
    stepRun.phase === 'failed'
      ? afterFailure
      : stepRun.phase === 'skipped' && !stepRun.passed
        ? () => VERDICTS.skipped
        : afterSuccess(stepRun)
  for (const link of stepRun.node.outgoing) verdicts[link.index] = decide(link)
  if (stepRun.ranOut && stepRun.phase !== 'failed' && !hasWayOut(stepRun)) {
    const { to, loop = 0 } = stepRun.ranOut.link
    stepRun.warning = `The loop back to "${to}" reached its limit of ${counted(loop, 'time')} while its condition still held, and no link is for that case.`
  }
}

/** Whether a link was taken that a loop which had ended well would not have taken, as far as the links tell. */
function hasWayOut({ node, frame }: StepRun): boolean {
  const taken = node.outgoing.filter(({ index }) => frame.verdicts[index]?.taken)
  const stops = ({ to }: GraphLink): boolean => endsWorkflow(to.step)
  // Otherwise is the usual way on, unless another link is.
  const hasUsualWay = node.tests.some((test) => !goesBack(test) && !stops(test))
  return taken.some((way) => (way.link.default ? hasUsualWay || stops(way) : !isPlain(way.link) && !isAlways(way.link)))
}

function afterFailure({ link }: GraphLink): Verdict {
  return link.error ? VERDICTS.caught : VERDICTS.failed
}

function afterSuccess(stepRun: StepRun): (link: GraphLink) => Verdict {
  if (isQuietStep(stepRun)) return () => VERDICTS.quiet
  const { node, frame } = stepRun
  const isExclusive = takesOne(stepRun)
  const fallback = (): GraphLink | undefined =>
    node.outgoing.find(({ link }) => link.default) ?? node.outgoing.find(({ link }) => isPlain(link))
  const only = soleWay(stepRun) ?? (isExclusive ? fallback() : undefined)
  const anyHeld = node.tests.some(({ index }) => frame.verdicts[index]?.taken)

  return (graphLink) => {
    const { link, index } = graphLink
    const tried = frame.verdicts[index]
    if (tried) return tried
    if (link.error) return VERDICTS.noFailure
    if (only && only !== graphLink) return goesBack(only) ? VERDICTS.wentBack : VERDICTS.oneWay
    if (link.default) return anyHeld ? VERDICTS.notFallback : VERDICTS.fallback
    return VERDICTS.plain
  }
}
