import { compile } from '../expr/expression.ts'
import type { GraphStep } from '../flow/graph/graph.ts'
import { calledBy } from '../flow/graph/outline.ts'
import { stepDefinitions } from '../steps/registry.ts'
import { changesOf, mayUseTools } from '../steps/traits.ts'
import { isObject, type Json, toText } from '../value.ts'
import { stepsBefore, withAncestors } from './queries.ts'
import type { Frame, Run, StepRun } from './state.ts'

// Which claimed item lies behind an item of a later step, and which have been dealt with when a run ends.

export type Keys = (string | null)[]

/** A list, with the key of the claimed item behind each of its items. */
type Traced = { items: Json[]; keys: Keys }

function listIn(data: Json | undefined): Json[] {
  return Array.isArray(data) ? data : [data ?? null]
}

/** Items that are alike take their keys in turn. */
function keysByValue(items: Json[], { items: known, keys }: Traced): Keys {
  const places = Map.groupBy(known.keys(), (index) => toText(known[index] ?? null))
  const taken = new Map<string, number>()
  return items.map((item) => {
    const text = toText(item)
    const [alike = [], count] = [places.get(text), taken.get(text) ?? 0]
    taken.set(text, count + 1)
    return keys[alike[Math.min(count, alike.length - 1)] ?? -1] ?? null
  })
}

/** For items that SQL or code has rebuilt: each is its key, or has it in one field, the same for all. */
function keysByField(items: Json[], keys: Keys): Keys | undefined {
  const [first] = items
  const fields = isObject(first) ? Object.keys(first) : []
  const columns = [items, ...fields.map((field) => items.map((item) => (isObject(item) && item[field]) ?? null))]
  const claimed = new Set(keys)
  const [only, ...others] = columns
    .map((column) => column.map(toText))
    .filter((column) => column.every((text) => claimed.has(text)))
  return others.every((other) => `${other}` === `${only}`) ? only : undefined
}

function isPlainMap(source: string | undefined): boolean {
  const kind = source === undefined ? undefined : compile(source).syntax.exprKind
  const step = kind?.case === 'comprehensionExpr' ? kind.value : undefined
  const adds = step?.loopStep?.exprKind.case === 'callExpr' && step.loopStep.exprKind.value.function === '_+_'
  return adds && step?.iterRange?.exprKind.case === 'selectExpr' && step.result?.exprKind.case === 'identExpr'
}

/** Follows the items of a run's claims through its steps. */
class Tracer {
  readonly #lists = new Map<StepRun, Keys>()
  readonly #origin: StepRun | undefined

  /** With `origin`, it follows the items of that step alone. */
  constructor(origin?: StepRun) {
    this.#origin = origin
  }

  /** What a step gave, where it is known what that was made of. */
  #given(stepRun: StepRun): Traced | undefined {
    const { keys, list, output } = stepRun
    if (keys) return { items: listIn(output?.data ?? output?.text), keys }
    if (!list) return undefined
    const all = this.keysOfList(stepRun)
    const done = list.items.filter((item) => item.output && !item.leftOut)
    return {
      items: done.map((item) => item.output?.data ?? item.output?.text ?? null),
      keys: done.map(({ index = -1 }) => all[index] ?? null),
    }
  }

  keysOfList(repeated: StepRun): Keys {
    const keys =
      this.#lists.get(repeated) ??
      this.keysOf(repeated.list?.values ?? [], repeated, isPlainMap(repeated.node.step.for_each))
    this.#lists.set(repeated, keys)
    return keys
  }

  /** `areInStep` says that there is one of the items for each that a step before gave, in its order. */
  keysOf(items: Json[], reader: StepRun, areInStep = false): Keys {
    const origin = this.#origin
    const follows = (stepRun: StepRun): boolean =>
      !origin || stepRun === origin || stepsBefore(stepRun).includes(origin)
    const lists = stepsBefore(reader)
      .filter((stepRun) => (stepRun.keys || stepRun.list) && follows(stepRun))
      .flatMap((stepRun) => this.#given(stepRun) ?? [])
      .filter(({ keys }) => keys.some((key) => key !== null))
    let found: Keys = items.map(() => null)
    for (const list of lists) found = keysByValue(items, list).map((key, index) => found[index] ?? key)
    const [nearest] = lists
    if (!nearest || found.some((key) => key !== null)) return found
    return (
      (areInStep && nearest.items.length === items.length ? nearest.keys : keysByField(items, nearest.keys)) ?? found
    )
  }
}

/** Undefined if no claimed item is behind any of them. */
export function keysBehind(items: Json[], reader: StepRun): Keys | undefined {
  if (!stepsBefore(reader).some(({ keys }) => keys)) return undefined
  const keys = new Tracer().keysOf(items, reader)
  return keys.some((key) => key !== null) ? keys : undefined
}

function mayChangeThings({ step, members }: GraphStep): boolean {
  if (members) return members.steps.some(mayChangeThings)
  const usesTools = mayUseTools(stepDefinitions[step.type], step.settings.tools ?? [])
  return calledBy(step) !== undefined || usesTools || changesOf(step).length > 0
}

function stepsAfter(first: GraphStep, endsAt: (node: GraphStep) => boolean = () => false): GraphStep[] {
  const found = new Set([first])
  for (const node of found) {
    if (node !== first && endsAt(node)) continue
    for (const { link, to } of node.outgoing) if (!link.error && link.loop === undefined) found.add(to)
  }
  return [...found].slice(1)
}

/** The next repeated step on each branch. One that only prepares the items for a step that acts is passed over. */
function dealers({ node, frame }: StepRun): StepRun[] {
  const deals = (other: GraphStep): boolean =>
    other.step.for_each !== undefined && (mayChangeThings(other) || !stepsAfter(other).some(mayChangeThings))
  return stepsAfter(node, deals)
    .filter(deals)
    .flatMap(({ index }) => frame.steps[index] ?? [])
    .filter(({ phase }) => phase !== 'skipped')
}

function hasEndedWell({ phase, outcome }: Frame): boolean {
  return phase === 'ended' && (outcome?.status === 'done' || outcome?.status === 'rejected')
}

/** Whether the run that has ended has dealt with an item that the step at `path` claimed. */
export function dealtWith(run: Run, path: string): (key: string) => boolean {
  const origin = run.nodes.get(path)
  if (origin?.kind !== 'step') return () => false
  const frames = [...withAncestors(origin)].filter((runNode) => runNode.kind === 'frame')
  // A called workflow, or an item of a group, may have done all that there was to do before the run failed.
  const isOwnJob = stepsAfter(origin.node).some(mayChangeThings)
  if (isOwnJob ? hasEndedWell(origin.frame) : frames.every(hasEndedWell)) return () => true

  const tracer = new Tracer(origin)
  const tests = dealers(origin).map((dealer): ((key: string) => boolean) => {
    const keys = tracer.keysOfList(dealer)
    const isDone = (index: number): boolean => {
      const phase = dealer.list?.items[index]?.phase
      return phase === 'done' || phase === 'skipped'
    }
    const [done, open] = [true, false].map((wanted) => new Set(keys.filter((_, index) => isDone(index) === wanted)))
    // Where the items cannot be told apart, all of them have to be done.
    if (done?.has(null) && open?.size === 0 && done.size === 1) return () => true
    return (key) => done?.has(key) === true && !open?.has(key)
  })
  return (key) => tests.length > 0 && tests.every((isDealt) => isDealt(key))
}
