import type { Link, Step, Workflow } from '../../flow/file/workflow.ts'
import type { Value } from '../../value.ts'
import { type Case, fatesOf, outputFor, steady } from './cases.ts'

// The rules of a run as a plain interpreter: one step after another, with no events, slots or counters.
// Where a real run would be cut short it goes on with all that does not depend on the cause, and calls that optional.

export interface Unit {
  input: Value
  /** The units that must be over before this one begins. */
  after: string[]
  isOptional: boolean
}

export type Ending = { status: string; output?: Value }
/** Undefined for what never finishes. */
type Result = { output: Value } | { error: string } | { leftOut: string } | undefined
/** A link that is decided. One that is not taken has no value. */
type Decided = { value: Value | undefined; after: string[] }

const BOOM = { error: 'boom' }
const isGateway = ({ type }: Step): boolean => ['exclusive', 'inclusive', 'parallel'].includes(type)
const headed = (parts: [unknown, Value][]): string =>
  parts.map(([name, { text }]) => `## ${name}\n\n${text}`).join('\n\n')

function loopsOf({ nodes, edges }: Workflow): { target: Step; links: Link[]; steps: Step[] }[] {
  const leads = (from: string, to: string): boolean =>
    from === to || edges.some((link) => !link.loop && link.from === from && leads(link.to, to))
  return nodes
    .map((target) => {
      const links = edges.filter(({ loop, to }) => loop && to === target.id)
      const steps = nodes.filter(({ id }) => leads(target.id, id) && links.some(({ from }) => leads(id, from)))
      return { target, links, steps }
    })
    .filter(({ links }) => links.length > 0)
    .sort((a, b) => b.steps.length - a.steps.length)
}

/** `seen` has the real endings, by path. It only settles races: an ending that the rules rule out is never taken. */
export function followRules(given: Case, seen: Map<string, Ending>, waitsEnd: boolean) {
  const fates = fatesOf(given)
  const units = new Map<string, Unit>()
  const skipped = new Set<string>()
  const excuse = (prefix: string): void => {
    for (const [path, unit] of units) if (path.startsWith(prefix)) unit.isOptional = true
  }

  function perform(name: string, step: Step, path: string, input: Value): Result {
    if (isGateway(step)) return { output: input }
    if (step.type === 'group') {
      const ending = workflow(name, `${path}/`, input, step.id)
      if (!ending || ending.status === 'failed') return ending && BOOM
      return ending.output ? { output: ending.output } : { leftOut: ending.status }
    }
    if (fates.waits(path) && !waitsEnd) return undefined
    for (let attempt = 1; attempt <= (step.retry?.attempts ?? 1); attempt++) {
      if (step.type === 'workflow') {
        const ending = workflow(String(step.settings.workflow), `${path}${attempt > 1 ? `#${attempt}` : ''}/`, {
          text: input.text,
          data: null,
        })
        if (!ending) return undefined
        if (ending.status === 'done' && ending.output) return { output: ending.output }
      } else if (!fates.fails(path, attempt)) return { output: outputFor(path, input) }
    }
    return BOOM
  }

  function performEach(name: string, step: Step, path: string, input: Value): Result {
    const results = Array.from({ length: fates.items(path) }, (_, index) => {
      units.set(`${path}[${index}]`, { input, after: [], isOptional: false })
      return perform(name, step, `${path}[${index}]`, input)
    })
    if (!step.keep_going && results.includes(BOOM)) {
      excuse(`${path}[`)
      return BOOM
    }
    if (results.includes(undefined)) return undefined
    const kept = results.flatMap((result, index): [number, Value][] =>
      result && 'leftOut' in result
        ? []
        : [[index + 1, result && 'output' in result ? result.output : { text: 'boom', data: BOOM }]],
    )
    const [text, values] = [headed(kept), kept.map(([, value]) => value)]
    return { output: { text, data: values.map(({ text, data }) => data ?? text) } }
  }

  function workflow(name: string, prefix: string, first: Value, group?: string): Ending | undefined {
    const { on_error, ...whole } = given.workflows[name] as Workflow
    const nodes = whole.nodes.filter(({ parent }) => parent === group)
    const edges = whole.edges.filter(({ from }) => nodes.some(({ id }) => id === from))
    const loops = loopsOf({ nodes, edges })
    const decided = new Map<Link, Decided>()
    const timesBack = new Map<Link, number>()
    const visits = new Map<Step, number>()
    const outputs = new Map<Step, Value>()
    const stops: Ending[] = []
    let [hasFailed, isStuck] = [false, false]

    /** Undefined if a condition cannot be evaluated. */
    function linksTaken(step: Step, path: string, links: Link[]): Link[] | undefined {
      const holds = (link: Link): boolean | undefined =>
        link.loop && (timesBack.get(link) ?? 0) >= link.loop
          ? false
          : !link.when || fates.holds(path, whole.edges.indexOf(link))
      const plain = links.filter((link) => !link.when && !link.loop && !link.default && !link.error)
      const otherwise = links.filter((link) => link.default)
      for (const link of links.filter(({ when, loop }) => loop || (when && step.type === 'exclusive'))) {
        if (holds(link) === undefined) return undefined
        if (holds(link)) return [link]
      }
      if (step.type === 'exclusive') return [...otherwise, ...plain].slice(0, 1)
      const conditional = links.filter(({ when, loop }) => when && !loop)
      if (conditional.some((link) => holds(link) === undefined)) return undefined
      return [...plain, ...(conditional.some(holds) ? conditional.filter(holds) : otherwise)]
    }

    /** Gives what has to be over for the step to be, or nothing if it never is. */
    function visit(step: Step, carried?: Decided): string[] | undefined {
      const count = visits.get(step) ?? 0
      visits.set(step, count + 1)
      outputs.delete(step)
      const path = `${prefix}${step.id}${count > 0 ? `@${count}` : ''}`
      const incoming = carried ? [] : edges.filter(({ to, loop }) => to === step.id && !loop)
      const outgoing = edges.filter(({ from }) => from === step.id)
      for (const link of outgoing) decided.delete(link)
      if (!incoming.every((link) => decided.has(link))) return undefined

      const after = carried?.after ?? incoming.flatMap((link) => decided.get(link)?.after ?? [])
      const brought = incoming.flatMap((link): [string, Value][] => {
        const value = decided.get(link)?.value
        return value ? [[link.from, value]] : []
      })
      if (incoming.length > 0 && brought.length === 0) {
        for (const link of outgoing) decided.set(link, { value: undefined, after })
        skipped.add(path)
        return after
      }
      const joined = brought.length > 1 ? { text: headed(brought), data: null } : brought[0]?.[1]
      const input = carried?.value ?? joined ?? first
      units.set(path, { input, after, isOptional: false })

      const passes = step.skip_if && fates.skips(path)
      const result = passes ? { output: input } : (step.for_each ? performEach : perform)(name, step, path, input)
      if (!result) {
        isStuck = true
        return undefined
      }
      if ('leftOut' in result) {
        if (result.leftOut === 'rejected') return void stops.push({ status: 'rejected' })
        for (const link of outgoing) decided.set(link, { value: undefined, after: [path] })
        skipped.add(path)
        return [path]
      }
      let value = 'output' in result ? result.output : undefined
      if (value && step.type === 'stop' && !passes)
        return void stops.push(
          group && fates.rejects(path) ? { status: 'rejected' } : { status: 'done', output: value },
        )
      let taken = value && linksTaken(step, path, outgoing)
      if (value && taken) outputs.set(step, value)
      else {
        const error = `Step "${step.id}" failed: boom`
        value = { text: error, data: { error } }
        taken = outgoing.filter((link) => link.error)
        hasFailed ||= taken.length === 0
        if (taken.length === 0) return undefined
      }
      for (const link of outgoing) decided.set(link, { value: taken.includes(link) ? value : undefined, after: [path] })
      return [path]
    }

    function goRound(loop: (typeof loops)[number]): string[] | undefined {
      for (const link of loop.links) timesBack.delete(link)
      const isInside = (id: string): boolean => loop.steps.some((step) => step.id === id)
      const exits = edges.filter(({ from, to }) => isInside(from) && !isInside(to))
      for (let carried: Decided | undefined; ; ) {
        const after = visitAll(loop.steps, loop.target, carried)
        const back = after && loop.links.find((link) => decided.get(link)?.value)
        if (!back) {
          for (const link of exits) {
            if (after) decided.set(link, { value: decided.get(link)?.value, after })
            else decided.delete(link)
          }
          return after
        }
        timesBack.set(back, (timesBack.get(back) ?? 0) + 1)
        carried = { value: decided.get(back)?.value, after }
      }
    }

    /** Goes through steps in the order of their links, taking each loop among them as a whole. */
    function visitAll(steps: Step[], target?: Step, carried?: Decided): string[] | undefined {
      const inner = loops.filter((loop) => loop.target !== target && loop.steps.every((step) => steps.includes(step)))
      const loopOf = (step: Step) => inner.find((loop) => loop.steps.includes(step))
      const linked = (from: Step, to: Step): boolean =>
        edges.some((link) => !link.loop && link.from === from.id && link.to === to.id)
      const over: (string[] | undefined)[] = []
      for (let left = steps; left.length > 0; ) {
        const block = left
          .map((step) => loopOf(step)?.steps ?? [step])
          .find((some) => !left.some((other) => !some.includes(other) && some.some((step) => linked(other, step))))
        const [first] = block as [Step]
        const loop = loopOf(first)
        over.push(loop ? goRound(loop) : visit(first, first === target ? carried : undefined))
        left = left.filter((step) => !block?.includes(step))
      }
      return over.includes(undefined) ? undefined : [...new Set(over.flat() as string[])]
    }

    visitAll(nodes)
    if (stops.length > 0 || (hasFailed && !on_error)) {
      excuse(prefix)
      const endings: Ending[] = [...stops]
      if (hasFailed) endings.push({ status: 'failed' })
      const real = seen.get(prefix)
      return (
        endings.find(
          ({ status, output }) => status === real?.status && (!output || steady(output) === steady(real.output)),
        ) ?? endings[0]
      )
    }
    if (isStuck) return undefined
    const last = nodes
      .filter(({ id }) => edges.every(({ from, error, loop }) => from !== id || error || loop))
      .flatMap((step) => outputs.get(step) ?? [])
    const output = last.length === 1 ? last[0] : { text: last.map(({ text }) => text).join('\n\n'), data: null }
    return { status: hasFailed ? 'failed' : 'done', output: group && last.length === 0 ? undefined : output }
  }

  return { ending: workflow('main', '', { text: 'in', data: null }), units, skipped }
}
