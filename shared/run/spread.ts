import { present } from '../errors.ts'
import { taskBehind } from '../flow/edit/carrying.ts'
import { titleOf } from '../flow/file/workflow.ts'
import { type GraphLink, goesBack, type Loop } from '../flow/graph/graph.ts'
import { shownBy } from './approved-value.ts'
import { failureOf } from './queries.ts'
import { decideLinks } from './routing.ts'
import { enter } from './slots.ts'
import { type Frame, type Run, type Source, StepRun } from './state.ts'

// How the end of one step reaches the others: joins, skips and the rounds of loops.

export function openFrame(run: Run, frame: Frame): void {
  frame.phase = 'open'
  for (const stepRun of frame.steps) if (stepRun.undecided === 0) reach(run, stepRun, [])
}

function reach(run: Run, stepRun: StepRun, sources: Source[]): void {
  stepRun.sources = sources
  stepRun.frame.open += 1
  run.nodes.set(stepRun.path, stepRun)
  enter(run, stepRun, 'ready')
}

function sourceOf(frame: Frame, link: GraphLink): Source {
  const { from } = link
  const asked = link.link.carries === 'shown' && taskBehind(link)
  const task = asked ? frame.steps[asked.index] : undefined
  const stepRun = present(frame.steps[from.index])
  const error = stepRun.phase === 'failed' ? failureOf(stepRun).message : undefined
  const value = error ? { text: error, data: { error } } : task ? shownBy(task) : present(stepRun.output)
  return { heading: titleOf(from.step), value, from: stepRun, task }
}

/** Takes a step that is over, and follows its links as far as they decide anything. */
export function spread(run: Run, first: StepRun): void {
  const { frame } = first
  const isTaken = (link: GraphLink): boolean => frame.verdicts[link.index]?.taken === true
  // A list in place of recursion, since a skip may run down thousands of steps.
  const over = [first]

  // A dead link counts as decided, or a join would wait for ever.
  function deliver({ to }: GraphLink): void {
    const stepRun = present(frame.steps[to.index])
    stepRun.undecided -= 1
    if (stepRun.undecided > 0) return
    const sources = to.incoming.filter(isTaken).map((link) => sourceOf(frame, link))
    if (sources.length > 0) reach(run, stepRun, sources)
    else {
      stepRun.phase = 'skipped'
      frame.results[to.index] = undefined
      over.push(stepRun)
    }
  }

  for (const stepRun of over) {
    decideLinks(stepRun)
    for (const link of stepRun.node.outgoing) if (!goesBack(link) && !link.leaves) deliver(link)
    for (let loop = stepRun.node.loop; loop; loop = loop.outer) {
      const progress = present(frame.loops[loop.index])
      progress.unsettled -= 1
      if (progress.unsettled > 0) break
      const back = loop.links.find(isTaken)
      if (back) {
        goRound(run, frame, loop, back)
        break
      }
      for (const exit of loop.exits) deliver(exit)
    }
  }
}

function goRound(run: Run, frame: Frame, loop: Loop, back: GraphLink): void {
  const carried = sourceOf(frame, back)
  frame.timesBack[back.index] = (frame.timesBack[back.index] ?? 0) + 1

  for (const node of loop.steps) {
    const begins = node.loop?.target === node ? node.loop : undefined
    if (!begins) continue
    const round = begins === loop ? present(frame.loops[loop.index]).round + 1 : 0
    frame.loops[begins.index] = { round, unsettled: begins.nodes }
    if (begins !== loop) for (const { index } of begins.links) frame.timesBack[index] = 0
  }

  for (const node of loop.steps) {
    const previous = present(frame.steps[node.index])
    const stepRun = new StepRun(frame, node, frame, `${frame.path}${node.step.id}@${previous.visit + 1}`)
    stepRun.visit = previous.visit + 1
    stepRun.previous = previous
    stepRun.round = present(frame.loops[present(node.loop).index]).round
    // Links from outside the loop keep their verdicts.
    stepRun.undecided = node.incoming.filter(({ from }) => loop.steps.has(from)).length
    frame.steps[node.index] = stepRun
    for (const { index } of node.outgoing) frame.verdicts[index] = undefined
  }
  reach(run, present(frame.steps[loop.target.index]), [carried])
}
