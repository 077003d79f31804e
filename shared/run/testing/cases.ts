import * as fc from 'fast-check'
import type { Link, Step, Workflow } from '../../flow/file/workflow.ts'
import { graphOf } from '../../flow/graph/graph.ts'

/** Random workflows, of which `main` may call `child`, and `child` may call `leaf`. Groups nest in them. */
export interface Case {
  workflows: Record<string, Workflow>
  /** Decides what steps and conditions do. */
  luck: number
  /** Decides the order in which things finish. */
  order: number
  /** The share of tries that fail. */
  failing: number
}

export function hashOf(text: string): number {
  let hash = 2166136261
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 2654435761)
    hash ^= hash >>> 15
  }
  return hash >>> 0
}

/** What happens to each unit of work, whenever it comes to it. The model and the simulation both ask here. */
export function fatesOf({ luck, failing }: Case) {
  const roll = (...key: unknown[]): number => hashOf(`${luck} ${key.join(' ')}.`) / 2 ** 32
  return {
    skips: (path: string): boolean => roll(path, 'skip') < 0.5,
    items: (path: string): number => Math.floor(roll(path, 'items') * 6),
    waits: (path: string): boolean => roll(path, 'wait') < 0.15,
    /** For a `stop` in a group. */
    rejects: (path: string): boolean => roll(path, 'reject') < 0.5,
    fails: (path: string, attempt: number): boolean => roll(path, 'fail', attempt) < failing,
    /** Undefined for a condition that cannot be evaluated. */
    holds: (path: string, link: number): boolean | undefined =>
      roll(path, 'broken', link) < failing / 4 ? undefined : roll(path, 'holds', link) < 0.6,
  }
}

/** Which item of a list is the first to fail is a race, so its number is left out of comparisons. */
export function steady(value: unknown): string {
  return JSON.stringify(value).replace(/Item \d+: /g, '')
}

/** An output that tells who made it and from what. */
export function outputFor(path: string, input: unknown): { text: string; data: { from: number } | null } {
  const from = hashOf(steady(input))
  return { text: `${path}<${from}`, data: from % 2 ? { from } : null }
}

const sometimes = <T>(value: fc.Arbitrary<T>, oneIn: number): fc.Arbitrary<T | undefined> =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: oneIn - 1 }, { arbitrary: value, weight: 1 })
const weighted = <T extends string>(weights: Record<T, number>): fc.Arbitrary<T> =>
  fc.oneof(...Object.entries<number>(weights).map(([key, weight]) => ({ arbitrary: fc.constant(key as T), weight })))
const upTo = (max: number): fc.Arbitrary<number> => fc.integer({ min: 1, max })

const LINKS = { plain: {}, when: { when: 'x' }, default: { default: true }, error: { error: true } }

/** Steps and links as the members of a group. */
function inside(parent: string, { nodes, edges }: Workflow): Workflow {
  const named = (id: string): string => `${parent}_${id}`
  return {
    nodes: nodes.map((step) => ({ ...step, id: named(step.id), parent: step.parent ? named(step.parent) : parent })),
    edges: edges.map((link) => ({ ...link, from: named(link.from), to: named(link.to) })),
  }
}

/** `depth` is how deep its groups may nest. */
function workflows(size: number, depth: number, calls?: string): fc.Arbitrary<Workflow> {
  const holders = { workflow: calls ? 5 : 0, group: depth > 0 ? 5 : 0 }
  const kind = weighted({ set: 20, exclusive: 5, inclusive: 3, parallel: 2, stop: 1, ...holders })
  const members = depth > 0 ? workflows(4, depth - 1, depth > 1 ? calls : undefined) : fc.constant(undefined)
  const each = fc.record({
    concurrency: sometimes(upTo(3), 2),
    rate: sometimes(fc.constant(1), 4),
    keep_going: fc.boolean(),
  })
  const step = fc.record({
    what: kind.chain((type) =>
      fc.record({
        type: fc.constant(type),
        members: type === 'group' ? members : fc.constant(undefined),
        each: sometimes(each, type === 'group' ? 2 : 4),
      }),
    ),
    skip_if: sometimes(fc.constant('x'), 8),
    retry: sometimes(fc.record({ attempts: upTo(3) }), 5),
    place: fc.nat(99),
    links: fc.array(
      fc.record({ span: upTo(4), kind: weighted({ plain: 8, when: 5, default: 1, error: 2 }), place: fc.nat(99) }),
      { minLength: 1, maxLength: 3 },
    ),
    back: sometimes(fc.record({ span: fc.nat(4), loop: upTo(2), when: sometimes(fc.constant('x'), 2) }), 3),
  })
  const top = { concurrency: sometimes(upTo(3), 2), on_error: sometimes(fc.constant('continue' as const), 2) }
  return fc.record({ steps: fc.array(step, { minLength: 1, maxLength: size, size: 'max' }), ...top }).map((drawn) => {
    const { steps: all, ...rest } = drawn
    const steps = all.map(({ what, ...step }) => ({ ...what, ...step }))
    const nodes = steps
      .map(({ type, skip_if, retry, each, place }, index) => {
        const repeats = each && ['set', 'workflow', 'group'].includes(type) && { for_each: 'x', ...each }
        const settings = type === 'workflow' ? { workflow: calls } : {}
        // Another try of a group goes on from where it broke off, which has a test of its own.
        const tries = type !== 'group' && { retry }
        return { place, step: { id: `s${index}`, type, skip_if, ...tries, ...repeats, settings } as Step }
      })
      .sort((a, b) => a.place - b.place)
      .map(({ step }) => step)

    const placed = steps.flatMap(({ type, links }, index) =>
      links
        .filter(({ span }, at) => index + span < steps.length && links.findIndex((link) => link.span === span) === at)
        .map(({ span, kind, place }) => ({
          place,
          link: { from: `s${index}`, to: `s${index + span}`, ...(type !== 'parallel' && LINKS[kind]) } as Link,
        })),
    )
    let edges = placed.sort((a, b) => a.place - b.place).map(({ link }) => link)
    edges = edges.filter((link) => !link.default || link === edges.find((one) => one.default && one.from === link.from))

    // Only the loops that the check allows are kept.
    for (const [index, { back, type, place }] of steps.entries()) {
      if (!back || back.span > index) continue
      const when = type === 'parallel' ? undefined : back.when
      const link = { from: `s${index}`, to: `s${index - back.span}`, loop: back.loop, when }
      const tried = edges.toSpliced(place % (edges.length + 1), 0, link)
      if (graphOf({ nodes, edges: tried }).faults.length === 0) edges = tried
    }
    const inner = steps.flatMap(({ members }, index) => (members ? inside(`s${index}`, members) : []))
    return {
      ...rest,
      nodes: [...inner.flatMap(({ nodes }) => nodes), ...nodes],
      edges: [...edges, ...inner.flatMap(({ edges }) => edges)],
    }
  })
}

export const cases: fc.Arbitrary<Case> = fc.record({
  workflows: fc.record({ main: workflows(10, 2, 'child'), child: workflows(4, 1, 'leaf'), leaf: workflows(2, 0) }),
  luck: fc.nat(),
  order: fc.nat(),
  failing: fc.constantFrom(0, 0.03, 0.15),
})
