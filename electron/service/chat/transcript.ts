import type { Line, NoteLine, Said, StepLine, Transcript } from '#shared/chat.ts'
import { titleOf } from '#shared/flow/file/workflow.ts'
import type { LogEntry, RunLog } from '#shared/run/log.ts'
import { AFTER_REMARK, progressKey } from '#shared/run/model-calls.ts'
import { openTasks, statusOf } from '#shared/run/queries.ts'
import type { Run, RunNode, StepRun } from '#shared/run/state.ts'
import { asksAModel } from '#shared/steps/traits.ts'
import { isObject, type Value } from '#shared/value.ts'
import { previewValue } from '../runs/value-previews.ts'

/** Of a longer run the latest steps are shown, and its receipt has the rest. */
const MOST_STEPS = 200

const speaks = ({ node }: StepRun): boolean => asksAModel(node.step)

function saidOf(value: Value): Said | null {
  const { text } = previewValue({ text: value.text, data: null })
  return text.trim() === '' ? null : { text, isJson: value.data !== null && /^\s*[[{]/.test(text) }
}

/** What a step's model had written when it was stopped. */
export function lastWritten({ modelCalls }: Run, path: string): string {
  const call = modelCalls.get(path)?.at(-1)
  return call && /:model:\d+:cut$/.test(call.name) && isObject(call.value) ? String(call.value.text) : ''
}

/** For each of a step's model calls, what it showed before calling tools. A failure withdraws that, as it does a stream. */
function remarksOf({ modelCalls }: Run, { path, phase }: StepRun): (string | undefined)[] {
  const calls = (phase !== 'failed' && modelCalls.get(path)) || []
  return calls.map(({ value }) => (isObject(value) && value.isRemark ? String(value.text) : undefined))
}

/** A step's stream goes on from its remarks, which have lines of their own. */
function afterRemarks(streamed: string, remarks: (string | undefined)[]): string {
  const leads = remarks.flatMap((remark) => (remark === undefined ? [] : remark + AFTER_REMARK))
  return leads.reduce((rest, lead) => (rest.startsWith(lead) ? rest.slice(lead.length) : rest), streamed)
}

function headingOf({ start }: Run, { frame, node, index, visit }: StepRun): string {
  const title = titleOf(node.step)
  if (start.history && !frame.parent) return title
  const which = [visit > 0 && `round ${visit + 1}`, index !== undefined && `item ${index + 1}`].filter(Boolean)
  return `/${frame.name} › ${[title, ...which].join(', ')}`
}

function stepLine(run: Run, stepRun: StepRun, streamed: string, progress: string | undefined): StepLine {
  const { path, list, wait, output, failure, phase, node } = stepRun
  const isAgent = speaks(stepRun) && !list && !stepRun.passed
  const unfinished = { text: phase === 'stopped' ? lastWritten(run, path) : streamed, data: null }
  return {
    kind: 'step',
    path,
    type: node.step.type,
    heading: headingOf(run, stepRun),
    isAgent,
    status: statusOf(stepRun),
    progress: list ? `${list.settled}/${list.count}` : (progress ?? null),
    wakeAt: wait?.task ? null : (wait?.wakeAt ?? null),
    lines: [],
    said: isAgent ? saidOf(output ?? unfinished) : null,
    error: phase === 'failed' ? (failure?.message ?? null) : null,
  }
}

/** `asked` is the question that was last put in the same place, unless the step's title says it. */
function noteLine({ type, message, isToolSuccess }: LogEntry, asked: string | undefined): NoteLine | undefined {
  if (type === 'task.answered') return { kind: 'answer', text: asked ? `${asked} · ${message}` : message }
  if (type === 'tool') return isToolSuccess ? undefined : { kind: type, text: message }
  if (type === 'warning' || type === 'try.failed') return { kind: 'warning', text: message }
  return type === 'notice' || type === 'review' ? { kind: 'notice', text: message } : undefined
}

/** Steps in the order in which they started. An item is among them only if it has something to say for itself. */
function startedSteps({ run, log }: RunLog): StepRun[] {
  return [...new Set(log.map(({ step }) => step))].flatMap((path) => {
    const runNode = run.nodes.get(path ?? '')
    return runNode?.kind === 'step' && (runNode.index === undefined || speaks(runNode) || runNode.calls) ? runNode : []
  })
}

export function transcriptOf(reading: RunLog, streams: Record<string, string>): Transcript {
  const { run, log } = reading
  const started = startedSteps(reading)
  const shown = new Set(started.slice(-MOST_STEPS))
  const omitted = started.length - shown.size
  // The step that the latest ones lie in may have begun long before them.
  for (const { parent } of shown) {
    const above = parent.kind === 'step' ? parent : parent.parent
    if (above) shown.add(above)
  }

  const lines: Line[] = []
  const steps = new Map<RunNode, StepLine>()
  const linesIn = (runNode: RunNode | undefined): Line[] =>
    runNode ? (steps.get(runNode)?.lines ?? linesIn(runNode.parent)) : lines
  const asked = new Map<RunNode, string>()
  const remarks = new Map(
    Array.from(shown, (stepRun): [RunNode, (string | undefined)[]] => [stepRun, remarksOf(run, stepRun)]),
  )
  for (const entry of log) {
    const runNode = run.nodes.get(entry.step ?? '')
    if (!runNode || (runNode.kind === 'step' && !shown.has(runNode))) continue
    if (runNode.kind === 'step' && !steps.has(runNode)) {
      const streamed = afterRemarks(streams[runNode.path] ?? '', remarks.get(runNode) ?? [])
      const line = stepLine(run, runNode, streamed, streams[progressKey(runNode.path)])
      linesIn(runNode.parent).push(line)
      steps.set(runNode, line)
    }
    const { question } = entry
    if (question !== undefined) {
      asked.set(runNode, runNode.kind === 'step' && question === titleOf(runNode.node.step) ? '' : question)
    }
    // The log has one entry of this type for each model call.
    const remark = entry.type === 'recorded' && saidOf({ text: remarks.get(runNode)?.shift() ?? '', data: null })
    if (remark) linesIn(runNode).push({ kind: 'remark', text: remark.text })
    const note = noteLine(entry, asked.get(runNode))
    if (note) linesIn(runNode).push(note)
  }

  const outcome = run.root.phase === 'ended' ? run.root.outcome : undefined
  const result = outcome?.status === 'done' ? saidOf(outcome.output) : null
  const last = lines.at(-1)
  return {
    workflow: run.start.workflow,
    status: run.status,
    lines,
    omitted,
    tasks: openTasks(run).map(({ task }) => task.id),
    result: last?.kind === 'step' && last.said?.text === result?.text ? null : result,
    // A chat's turn has one step, which nobody has named.
    error: (run.start.history && run.root.steps[0]?.failure?.message) || (outcome?.error ?? null),
    cause: outcome?.cause,
    usage: run.root.usage,
  }
}
