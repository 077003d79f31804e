import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Step, Workflow } from '../flow/file/workflow.ts'
import { failedAs } from './endings.ts'
import type { RunEvent } from './events.ts'
import { readOn } from './log.ts'
import { isOver } from './queries.ts'
import { receiptOf } from './receipt.ts'
import { type Case, cases, steady } from './testing/cases.ts'
import { type Ending, followRules } from './testing/rules.ts'
import { Simulation } from './testing/simulation.ts'

const BEGINNINGS = ['step.started', 'step.listed', 'step.passed']

/** Every way in which a simulated run departs from the rules. */
function breaches(given: Case, { journal, run, inputs, faults }: Simulation, waitsEnd = true): string[] {
  const found = [...faults]
  const endings = new Map<string, Ending>()
  const [began, lastEvent, done] = [new Map<string, number>(), new Map<string, number>(), new Set<string>()]
  const closed: string[] = []
  for (const [index, event] of journal.entries()) {
    if (event.type === 'run.ended') endings.set('', event)
    if (!('path' in event)) continue
    const { path, type } = event
    if (closed.some((prefix) => path.startsWith(prefix))) found.push(`${path} goes on after what holds it has ended`)
    if (type === 'call.ended') endings.set(path, event)
    if (type === 'call.ended') closed.push(path)
    // A group's members end with its own event.
    if (type === 'step.done' && run.nodes.get(path).node.members) {
      endings.set(`${path}/`, {
        status: event.ends ?? (event.leftOut === 'rejected' ? 'rejected' : 'done'),
        output: event.output,
      })
      closed.push(`${path}/`)
    }
    if (type === 'step.failed' && !endings.has(`${path}/`)) endings.set(`${path}/`, { status: 'failed' })
    if (type === 'step.failed') closed.push(`${path}[`, `${path}/`)
    if (BEGINNINGS.includes(type)) {
      if (began.has(path)) found.push(`${path} began twice`)
      began.set(path, index)
    }
    if (type === 'step.done' && done.has(path)) found.push(`${path} finished twice`)
    if (type === 'step.done') done.add(path)
    lastEvent.set(path, index)
  }

  const { ending, units, skipped } = followRules(given, endings, waitsEnd)
  for (const path of began.keys()) if (!units.has(path)) found.push(`${path} should not have run`)
  for (const [path, { input, after, isOptional }] of units) {
    if (!began.has(path) && !isOptional) found.push(`${path} never ran`)
    if (inputs.has(path) && steady(inputs.get(path)) !== steady(input)) found.push(`${path} got the wrong input`)
    for (const other of began.has(path) ? after : [])
      if (!(lastEvent.get(other) < began.get(path))) found.push(`${path} began before ${other} was over`)
  }
  for (const { path, phase, passed } of run.root.steps)
    if (phase === 'skipped' && !passed && !skipped.has(path)) found.push(`${path} should not be skipped`)

  if (run.status !== (ending?.status ?? 'running')) found.push(`It is ${run.status}, not ${ending?.status}`)
  else if (ending?.output && steady(ending.output) !== steady(run.root.outcome.output))
    found.push('The output is wrong')
  if (!ending && run.root.slot !== 'none') found.push('It waits, but does not come to rest')
  if (ending && run.waiting.size > 0) found.push('It has ended, but something still waits')
  return found
}

test('random runs keep to the rules, in whatever order things finish', async () => {
  const reached = new Set<string>()
  const property = fc.property(cases, (given) => {
    const simulation = new Simulation(given).finish()
    expect(breaches(given, simulation)).toEqual([])
    const { root, nodes } = simulation.run
    reached.add(simulation.run.status)
    if (root.level.loops.some(({ outer, links }) => outer && root.timesBack[links[0].index])) reached.add('inner loop')
    if ([...nodes.keys()].some((path) => /\]\/.*@.*\//.test(path))) reached.add('call in a loop in a list')
    for (const { path, leftOut, index } of nodes.values()) {
      if (leftOut) reached.add(`${leftOut} ${index === undefined ? 'group' : 'item'}`)
      if (/^s\d\[\d\]\/s\d_s\d\[\d\]\/s\d_s\d_s\d@/.test(path)) reached.add('loop in nested groups')
      if (/^s\d@\d\[\d\]\/s\d_/.test(path)) reached.add('group in a loop')
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 3000 })
  expect(reached).toEqual(
    new Set([
      'done',
      'failed',
      'rejected',
      'inner loop',
      'call in a loop in a list',
      'loop in nested groups',
      'group in a loop',
      'filtered group',
      'filtered item',
      'rejected item',
    ]),
  )
})

test('while some steps wait, everything else goes as far as it can', async () => {
  const property = fc.property(cases, (given) => {
    expect(breaches(given, new Simulation(given).finish(false), false)).toEqual([])
  })
  await fc.assert(property, { seed: 2, numRuns: 1500 })
})

test('a journal cut after any event goes on to the same result, and repeats nothing', async () => {
  let groups = 0
  const ordersOf = ({ orders }: Simulation) =>
    [...orders.values()].map(({ type, runNode }) => `${type} ${runNode.path}`).sort()
  const property = fc.property(cases, (given) => {
    fc.pre(new Simulation(given).finish().journal.length < 120)
    const whole = new Simulation(given)
    do {
      const resumed = new Simulation(given, JSON.parse(JSON.stringify(whole.journal)))
      expect(ordersOf(resumed)).toEqual(ordersOf(whole))
      if (resumed.run.status === 'running') resumed.emit({ type: 'run.resumed' })
      expect(breaches(given, resumed.finish())).toEqual([])
    } while (whole.next())
    groups += [...whole.run.nodes.values()].filter(({ group }) => group).length
  })
  await fc.assert(property, { seed: 3, numRuns: 150 })
  expect(groups).toBeGreaterThan(50)
})

test('a stop after any event leaves nothing at work or waiting, and a receipt that says so', async () => {
  const property = fc.property(cases, fc.nat(60), (given, length) => {
    const simulation = new Simulation(given)
    while (simulation.journal.length < length && simulation.next());
    fc.pre(simulation.run.status === 'running')
    simulation.emit({ type: 'run.ended', ...failedAs('stopped', null) })
    expect(simulation.next()).toBe(false)
    expect(
      [...simulation.run.nodes.values()].filter((runNode) => !isOver(runNode) && runNode.phase !== 'pending'),
    ).toEqual([])
    const { run, log } = readOn(undefined, simulation.journal)
    expect(JSON.stringify(receiptOf(run, log))).not.toMatch(/"status":"(running|waiting)"/)
  })
  await fc.assert(property, { seed: 4, numRuns: 500 })
})

const gateways = (ids: string[]): Step[] => ids.map((id) => ({ id, type: 'inclusive', settings: {} }))
const simulate = (main: Workflow) => new Simulation({ workflows: { main }, luck: 0, order: 0, failing: 0 }).finish()
const begun = (journal: RunEvent[]) => journal.flatMap((event) => (event.type === 'step.started' ? event.path : []))

test('with concurrency 1, ready steps run in the order of the file', () => {
  const edges = [
    { from: 'b', to: 'd' },
    { from: 'b', to: 'a' },
  ]
  const { journal } = simulate({ concurrency: 1, nodes: gateways(['a', 'b', 'c', 'd']), edges })
  expect(begun(journal)).toEqual(['b', 'a', 'c', 'd'])
})

test('a skip runs down 5,000 steps', () => {
  const ids = Array.from({ length: 5000 }, (_, index) => `s${index}`)
  const edges = ids.slice(1).map((to, index) => ({ from: ids[index], to, error: index === 0 }))
  const { run, journal } = simulate({ nodes: gateways(ids), edges })
  expect([run.status, begun(journal), run.root.steps.at(-1).phase]).toEqual(['done', ['s0'], 'skipped'])
})
