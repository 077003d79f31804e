import { renamedSettings, renamedWorkflow } from '../flow/file/renamed.ts'
import { nameNow, type Rename, renamedRules } from '../references.ts'
import type { RunEvent, RunStart } from '../run/events.ts'
import { mapValues } from '../value.ts'
import { stepRunsOf, type TracedRun, traceRun } from './traces.ts'

function renamedStart(start: RunStart, renames: readonly Rename[], name: (then: string) => string): RunStart {
  function byName<T>(things: Record<string, T>, change = (thing: T): T => thing): Record<string, T> {
    return Object.fromEntries(
      Object.entries(things).map(([key, thing]) => [key.replace(/^[^/]+/, name), change(thing)]),
    )
  }
  const { workflow, workflows, offered, state, sources, rules } = start
  return {
    ...start,
    workflow: name(workflow),
    workflows: byName(workflows, (then) => renamedWorkflow(then, renames)),
    offered: offered && byName(offered, (then) => renamedWorkflow(then, renames)),
    state: state && byName(state),
    sources: sources && byName(sources),
    rules: { ...rules, ...mapValues({ ...rules }, (list) => renamedRules(list, renames)) },
  }
}

/** An ended run as if things had had their new names all along, so that a rerun takes no rename for an edit. */
export function traceRenamed(events: RunEvent[], renames: readonly Rename[]): TracedRun {
  const [start] = events
  if (renames.length === 0 || start?.type !== 'run.started') return traceRun(events)
  // A file from elsewhere has only its name in common with the workspace's workflow.
  const name = (then: string): string =>
    start.file && then === start.workflow ? then : nameNow('workflows', then, renames)
  const traced = traceRun(
    events.map((event) => {
      if (event.type === 'run.started') return { ...event, ...renamedStart(event, renames, name) }
      return event.type === 'call.started' ? { ...event, workflow: name(event.workflow) } : event
    }),
  )
  for (const stepRun of stepRunsOf(traced.run.root))
    stepRun.settings &&= renamedSettings(stepRun.node.step.type, stepRun.settings, renames)
  return traced
}
