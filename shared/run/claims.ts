import { present } from '../errors.ts'
import { compile } from '../expr/expression.ts'
import type { GraphStep, Level } from '../flow/graph/graph.ts'
import { calledBy } from '../flow/graph/outline.ts'
import { stepDefinitions } from '../steps/registry.ts'
import { changesOf, mayUseTools } from '../steps/traits.ts'
import { isObject, type Json, toText } from '../value.ts'
import { stepOf, stepsBefore, withAncestors } from './queries.ts'
import type { Frame, StepRun } from './state.ts'

// Which claimed item lies behind an item of a later step, and which have been dealt with when a run ends.

export type Keys = (string | null)[]

/** A list, with the key of the claimed item behind each of its items. */
type Traced = { items: Json[]; keys: Keys }

function resultOf({ output }: StepRun): Json {
  return output?.data ?? output?.text ?? null
}

function listIn(data: Json): Json[] {
  return Array.isArray(data) ? data : [data]
}

/** Stands for all the keys that were claimed inside a group or a call, or an item of one. */
function keyOfAllIn({ path }: StepRun): string {
  return `\0${path}`
}

/** The nearest first, and then those before the groups and calls that it is in, if these run only once. */
function stepsBehind(reader: StepRun): StepRun[] {
  const { parent } = reader.frame
  return [...stepsBefore(reader), ...(parent && parent.index === undefined ? stepsBehind(parent) : [])]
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
  readonly #origins: ReadonlySet<GraphStep> | undefined

  /** With `origins`, a step that claims and the groups and calls around it, it follows that step's items alone. */
  constructor(origins?: ReadonlySet<GraphStep>) {
    this.#origins = origins
  }

  /** What a step gave, where it is known what that was made of. */
  #given(stepRun: StepRun): Traced[] {
    const { keys, list, node } = stepRun
    if (keys) return [{ items: listIn(resultOf(stepRun)), keys }]
    const done = (list?.items ?? [stepRun]).filter((item) => item.output && !item.leftOut)
    const items = done.map(resultOf)
    if (this.#origins?.has(node)) return [{ items, keys: done.map(keyOfAllIn) }, this.#claimedInside(done)]
    const all = list && this.keysOfList(stepRun)
    return all ? [{ items, keys: done.map(({ index = -1 }) => all[index] ?? null) }] : []
  }

  /** The lists that groups or calls gave, end to end. */
  #claimedInside(parts: StepRun[]): Traced {
    const lists = parts.map((part) => {
      const items = listIn(resultOf(part))
      return { items, keys: this.keysOf(items, part.calls?.at(-1)?.steps.toReversed() ?? []) }
    })
    return { items: lists.flatMap(({ items }) => items), keys: lists.flatMap(({ keys }) => keys) }
  }

  keysOfList(repeated: StepRun): Keys {
    const keys =
      this.#lists.get(repeated) ??
      this.keysOf(repeated.list?.values ?? [], stepsBehind(repeated), isPlainMap(repeated.node.step.for_each))
    this.#lists.set(repeated, keys)
    return keys
  }

  /** `areInStep` says that there is one of the items for each that the nearest of `before` gave, in its order. */
  keysOf(items: Json[], before: StepRun[], areInStep = false): Keys {
    const origins = this.#origins
    const isOrigin = ({ node }: StepRun): boolean => origins?.has(node) ?? true
    const given = before
      .filter((stepRun) => isOrigin(stepRun) || ((stepRun.keys || stepRun.list) && stepsBehind(stepRun).some(isOrigin)))
      .map((stepRun) => this.#given(stepRun).filter(({ keys }) => keys.some((key) => key !== null)))
    let found: Keys = items.map(() => null)
    for (const list of given.flat()) found = keysByValue(items, list).map((key, index) => found[index] ?? key)
    if (found.some((key) => key !== null)) return found
    const nearest = given.find((lists) => lists.length > 0) ?? []
    const inStep = areInStep ? nearest.find((list) => list.items.length === items.length) : undefined
    return inStep?.keys ?? nearest.map(({ keys }) => keysByField(items, keys)).find(Boolean) ?? found
  }
}

/** Undefined if no claimed item is behind any of them. */
export function keysBehind(items: Json[], reader: StepRun): Keys | undefined {
  const before = stepsBehind(reader)
  const keys = before.some(({ keys }) => keys) ? new Tracer().keysOf(items, before) : []
  return keys.some((key) => key !== null) ? keys : undefined
}

/** The run's operations that only read. */
type Reading = readonly string[]

function mayChangeThings({ step, members }: GraphStep, reading: Reading): boolean {
  if (members) return members.steps.some((member) => mayChangeThings(member, reading))
  const usesTools = mayUseTools(stepDefinitions[step.type], step.settings.tools ?? [])
  return calledBy(step) !== undefined || usesTools || changesOf(step, reading).length > 0
}

function nextOf({ outgoing }: GraphStep): GraphStep[] {
  return outgoing.flatMap(({ link, to }) => (link.error || link.loop !== undefined ? [] : to))
}

/** These steps and all that follow them, as far as those that it `endsAt`. */
function stepsFrom(first: GraphStep[], endsAt: (node: GraphStep) => boolean = () => false): GraphStep[] {
  const found = new Set(first)
  for (const node of found) if (!endsAt(node)) for (const next of nextOf(node)) found.add(next)
  return [...found]
}

function leadsToChange(node: GraphStep, reading: Reading): boolean {
  return stepsFrom(nextOf(node)).some((later) => mayChangeThings(later, reading))
}

function repeatsAChange(level: Level | undefined, reading: Reading): boolean {
  const repeats = (node: GraphStep): boolean =>
    node.step.for_each === undefined ? repeatsAChange(node.members, reading) : mayChangeThings(node, reading)
  return level?.steps.some(repeats) ?? false
}

/** The round of a step that the result of `giver` has come to, or else its latest. */
function roundAfter(giver: StepRun, latest: StepRun): StepRun {
  const { previous } = latest
  return previous && stepsBehind(previous).includes(giver) ? roundAfter(giver, previous) : latest
}

/**
 * The next repeated step on each branch, be it inside a group or a call that runs once. One that only prepares the
 * items for a step that acts is passed over.
 */
function dealersFrom(first: GraphStep[], frame: Frame, giver: StepRun, reading: Reading): StepRun[] {
  const runOf = ({ index }: GraphStep): StepRun => roundAfter(giver, present(frame.steps[index]))
  const deals = (node: GraphStep): boolean => {
    const { phase, calls } = runOf(node)
    if (phase === 'skipped') return false
    if (node.step.for_each === undefined) return repeatsAChange(node.members ?? calls?.at(-1)?.level, reading)
    return mayChangeThings(node, reading) || (frame === giver.frame && !leadsToChange(node, reading))
  }
  return stepsFrom(first, deals)
    .filter(deals)
    .map(runOf)
    .flatMap((dealer) => {
      const inner = dealer.calls?.at(-1)
      const starts = inner?.level.steps.filter(({ incoming }) => incoming.length === 0) ?? []
      return inner ? dealersFrom(starts, inner, giver, reading) : dealer
    })
}

/** Whether the steps after `giver` have dealt with an item, which may go by several keys. */
function dealtAfter(giver: StepRun, tracer: Tracer, reading: Reading): (keys: string[]) => boolean {
  const tests = dealersFrom(nextOf(giver.node), giver.frame, giver, reading).map(
    (dealer): ((keys: string[]) => boolean) => {
      const listed = tracer.keysOfList(dealer)
      const isDone = (index: number): boolean => {
        const phase = dealer.list?.items[index]?.phase
        return phase === 'done' || phase === 'skipped'
      }
      const done = new Set(listed.filter((_, index) => isDone(index)))
      const open = new Set(listed.filter((_, index) => !isDone(index)))
      // Where the items cannot be told apart, all of them have to be done.
      if (done.has(null) && done.size === 1 && open.size === 0) return () => true
      return (keys) => keys.some((key) => done.has(key)) && !keys.some((key) => open.has(key))
    },
  )
  return (keys) => tests.length > 0 && tests.every((isDealt) => isDealt(keys))
}

function hasEndedWell({ frame: { phase, outcome } }: StepRun): boolean {
  return phase === 'ended' && (outcome?.status === 'done' || outcome?.status === 'rejected')
}

/** Tells of a run that has ended whether it has dealt with the items that its steps claimed. */
export class Dealings {
  readonly #tests = new Map<string, (keys: string[]) => boolean>()

  readonly #reading: Reading

  constructor(reading: Reading = []) {
    this.#reading = reading
  }

  of(origin: StepRun): (key: string) => boolean {
    // The step, and then each group or call around it, as far as the one whose items are acted on.
    const around = [...withAncestors(origin)].flatMap((runNode) => (runNode.kind === 'frame' && runNode.parent) || [])
    const all = [origin, ...around]
    const acted = all.findIndex(({ node }) => leadsToChange(node, this.#reading))
    const way = acted < 0 ? all : all.slice(0, acted + 1)
    // A called workflow, or an item of a group, may have done all that there was to do before the run failed.
    if (way.every(hasEndedWell)) return () => true

    const giver = stepOf(present(way.find((part) => !hasEndedWell(part))))
    if (acted >= 0 && giver !== stepOf(present(way.at(-1)))) return () => false
    const name = [giver.path, ...way.map(({ node }) => node.step.id)].join(' ')
    const test =
      this.#tests.get(name) ?? dealtAfter(giver, new Tracer(new Set(way.map(({ node }) => node))), this.#reading)
    this.#tests.set(name, test)
    return (key) => test([key, ...around.map(keyOfAllIn)])
  }
}
