import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { withAncestors } from './queries.ts'
import { canGoOn } from './reopen.ts'
import { type Case, cases, hashOf } from './testing/cases.ts'
import { Simulation } from './testing/simulation.ts'

/** One call of random workflows, in which nothing fails by itself and no `stop` races with another branch. */
function calling({ workflows, ...rest }: Case): Case {
  const withoutStops = ({ nodes, ...workflow }) => ({
    ...workflow,
    nodes: nodes.map((step) => (step.type === 'stop' ? { ...step, type: 'set' } : step)),
  })
  const main = { nodes: [{ id: 'call', type: 'workflow', settings: { workflow: 'top' } }], edges: [] }
  const [top, child, leaf] = [workflows.main, workflows.child, workflows.leaf].map(withoutStops)
  return { ...rest, failing: 0, workflows: { main, top, child, leaf } }
}

const isCaught = (part) =>
  part.kind === 'step' && (part.node.step.keep_going || part.node.outgoing.some(({ link }) => link.error))

/** Some orders fail once, and at some the outermost call times out. That call never runs out of tries. */
function troubled(simulation: Simulation, luck: number, met: Set<string>): Simulation {
  simulation.interfere = ({ type, runNode }) => {
    const { path } = runNode
    const timedOut = { type: 'try.failed', path: 'call', error: 'boom', retryAt: 0 } as const
    const failure = { type: 'step.failed', path, error: 'boom', retryAt: 0 } as const
    const key = `${type} ${path}`
    const roll = met.has(key) ? undefined : hashOf(`${luck} ${key}.`) % 12
    met.add(key)
    if (roll === 0 && path.includes('/')) return timedOut
    // A group tries again by itself, after a failure inside it or as if its own time-out had passed.
    const group = withAncestors(runNode).find((part) => part.group)?.group
    const hasFailed = type === 'conclude' && runNode.group && runNode.failure
    if (group && (roll === 3 || (hasFailed && roll % 2 === 1))) return { ...timedOut, path: group.path }
    if (runNode.kind === 'frame') return undefined
    if (type === 'execute' && runNode.calls) {
      const name = `call:${runNode.attempts}`
      const outcome = runNode.records?.get(name)
      if (!outcome) return { type: 'call.resumed', path, name }
      expect(outcome.status === 'done' || canGoOn(runNode.calls[0])).toBe(true)
      if (outcome.status !== 'done') return path === 'call' ? timedOut : failure
    }
    const mayFail =
      path !== 'call' && (type === 'execute' || type === 'decide') && !withAncestors(runNode).some(isCaught)
    return mayFail && roll < 3 ? failure : undefined
  }
  return simulation
}

const finished = ({ journal }: Simulation) =>
  journal.flatMap((event) => (event.type === 'step.done' ? `${event.path} ${event.output.text}` : [])).sort()

test('wherever a called workflow or a group breaks off, and across a crash, it goes on to do each thing once', async () => {
  let [resumed, regrouped] = [0, 0]
  const property = fc.property(cases.map(calling), fc.nat(200), (given, crashAt) => {
    const met = new Set<string>()
    const before = troubled(new Simulation(given), given.luck, met)
    while (before.journal.length < crashAt && before.next());
    const after = troubled(new Simulation(given, JSON.parse(JSON.stringify(before.journal))), given.luck, met).finish()
    expect([after.run.status, before.faults, after.faults, after.run.waiting.size]).toEqual(['done', [], [], 0])
    expect(finished(after)).toEqual(finished(new Simulation(given).finish()))
    resumed += after.journal.filter(({ type }) => type === 'call.resumed').length
    regrouped += after.journal.filter(
      ({ type, path }) => type === 'try.started' && after.run.nodes.get(path).node.members,
    ).length
  })
  await fc.assert(property, { seed: 5, numRuns: 600 })
  expect(resumed).toBeGreaterThan(1000)
  expect(regrouped).toBeGreaterThan(200)
})
