import { present } from '../errors.ts'
import { titleOf } from '../flow/file/workflow.ts'
import { shortDiff } from '../line-diff.ts'
import type { StandIn } from '../run/events.ts'
import type { ModelExchange } from '../run/exchanges.ts'
import { WHY_LEFT_OUT } from '../run/groups.ts'
import { shownInputOf, standInOf, statusOf, workflowFrameOf } from '../run/queries.ts'
import type { Frame, RunNode, StepRun, StepStatus } from '../run/state.ts'
import { isSame, type Json, toValue, type Value } from '../value.ts'
import { counted, excerpt, grouped } from '../wording.ts'
import { pairVersions } from './pairing.ts'
import { inLines } from './test-file.ts'
import { calledFrames, exchangesOf, roundsOf, stepRunsOf, type TracedRun } from './traces.ts'

// Two runs, step by step. The earlier one comes first in every pair.

export type Pair<T> = [T, T]

export interface Figures {
  path: string
  status: StepStatus
  standIn: StandIn | null
  took: number | null
  /** Null where the price is not known. */
  cost: number | null
}

export interface ComparedStep {
  title: string
  depth: number
  /** Null in the run that has no such step. */
  sides: Pair<Figures | null>
  /** The labels of what differs. */
  changes: string[]
}

export interface StepComparison {
  /** Of a list's items, those that ended otherwise are listed, or if none did, those that differ at all. */
  steps: ComparedStep[]
  /** The place in `steps` of the first to run among those that differ. */
  first: number | null
}

export type Difference = { label: string; diff: string }

const OUTPUT = 'Output'
const MOST_ITEMS_LISTED = 200
const ITEM_EXCERPT = 100
const LINES_OF_AN_ITEM = 12

/** The text alone, unless there is more in the data than the text tells. */
function shown(value: Value | undefined): Json {
  if (!value || value.data === null) return value?.text ?? ''
  const spellings = [toValue(value.data).text, JSON.stringify(value.data, null, 2)]
  return spellings.includes(value.text) ? value.data : { text: value.text, data: value.data }
}

/** One that failed has no reply. */
type Call = Partial<ModelExchange>

/** How many calls were made, and how many of those answered. */
type Reach = { made: number; answered: number }

function promptText({ system, tools, prompt }: Call): string[] {
  return [
    system && `[system]\n${system}`,
    tools?.length && `[tools]\n${tools.join('\n')}`,
    prompt && `[user]\n${prompt}`,
  ].flatMap((part) => part || [])
}

class Side {
  readonly traced: TracedRun
  readonly #taken = new Map<StepRun, string[]>()
  readonly #order: Map<string, number>

  /** `rename` gives the ids that the other run knows the run's own steps by. */
  constructor(traced: TracedRun, rename: (id: string) => string) {
    this.traced = traced
    this.#order = new Map(Array.from(traced.traces.keys(), (path, place) => [path, place]))
    for (const { sources = [], node, frame } of stepRunsOf(traced.run.root)) {
      const id = workflowFrameOf(frame).parent ? node.step.id : rename(node.step.id)
      for (const { from } of sources) if (from) this.#taken.set(from, [...(this.#taken.get(from) ?? []), id])
    }
  }

  placeOf(stepRun: StepRun | undefined): number {
    return this.#order.get(stepRun?.path ?? '') ?? Number.POSITIVE_INFINITY
  }

  #calls({ path }: RunNode): Call[] {
    const trace = this.traced.traces.get(path)
    const answered = exchangesOf(trace).filter((exchange) => 'reply' in exchange)
    return trace?.unanswered.model ? [...answered, trace.unanswered] : answered
  }

  /** How far a step got that failed. The calls that its successor made beyond that are no difference between them. */
  reach(runNode: RunNode | undefined): Reach | undefined {
    if (runNode?.phase !== 'failed') return undefined
    const calls = this.#calls(runNode)
    return { made: calls.length, answered: calls.filter(({ reply }) => reply !== undefined).length }
  }

  /** All that is compared of a step, in the order in which one leads to the next. */
  aspects(runNode: RunNode | undefined, reach: Reach | undefined): Record<string, Json> {
    if (runNode?.kind === 'frame') {
      const { input, inputs, outcome } = runNode
      return { Input: input, Inputs: inputs, [OUTPUT]: shown(outcome?.output), Error: outcome?.error ?? '' }
    }
    if (runNode?.started === undefined) return {}
    const calls = this.#calls(runNode).slice(0, reach?.made)
    const models = calls.flatMap(({ model }) => model ?? [])
    const tools = calls.slice(0, reach?.answered).flatMap(({ tool_calls }) => tool_calls ?? [])
    return {
      Input: shown(shownInputOf(runNode)),
      // Only a list's items have their settings filled in.
      Settings: runNode.settings ?? (runNode.list ? (runNode.node.step.settings as Json) : ''),
      Model: [...new Set(models)].join('\n'),
      Prompt: calls.flatMap(promptText).join('\n\n'),
      'Tool calls': tools.length > 0 ? tools : '',
      [OUTPUT]: shown(runNode.output),
      Error: runNode.phase === 'failed' ? (runNode.failure?.message ?? '') : '',
      'Links taken': (this.#taken.get(runNode) ?? []).map((id) => `to ${id}`).join('\n'),
    }
  }
}

function figuresOf(stepRun: StepRun | undefined): Figures | null {
  if (!stepRun) return null
  const { path, started, ended, usage } = stepRun
  const took = started === undefined || ended === undefined ? null : ended - started
  return { path, status: statusOf(stepRun), standIn: standInOf(stepRun) ?? null, took, cost: usage.cost_usd }
}

function zipped<T>(a: readonly T[] = [], b: readonly T[] = []): Pair<T | undefined>[] {
  return Array.from({ length: Math.max(a.length, b.length) }, (_, index) => [a[index], b[index]])
}

type ItemPair = { number: number; items: Pair<StepRun | undefined> }

function itemPairs([a, b]: Pair<RunNode | undefined>): ItemPair[] {
  const [before, after] = [a, b].map((runNode) => (runNode?.kind === 'step' ? runNode.list?.items : undefined))
  return zipped(before, after).map((items, index) => ({ number: index + 1, items }))
}

function endOf(item: StepRun | undefined): Json {
  if (!item) return ''
  if (item.phase === 'failed') return `Failed: ${item.failure?.message}`
  if (item.leftOut) return `Left out, since ${WHY_LEFT_OUT[item.leftOut]}`
  return item.output ? shown(item.output) : `(${statusOf(item)})`
}

/** A new prompt makes every item differ, and these are the ones where that mattered. */
function endedOtherwise(pairs: ItemPair[]): ItemPair[] {
  return pairs.filter(({ items: [a, b] }) => !isSame(endOf(a), endOf(b)))
}

function itemCount(changed: ItemPair[], all: ItemPair[]): string {
  return `Output of ${grouped(changed.length)} of ${counted(all.length, 'item')}`
}

/** Item by item, since a diff of two whole lists of labels pairs one item's with another's. */
function itemsDiff(changed: ItemPair[]): string {
  const sections = changed.slice(0, MOST_ITEMS_LISTED).map(({ number, items: [a, b] }) => {
    const input = shownInputOf(present(b ?? a))?.text
    const heading = `@@ Item ${number}${input ? `: ${excerpt(input, ITEM_EXCERPT).replace(/\s+/g, ' ')}` : ''}`
    return `${heading}\n${shortDiff(inLines(endOf(a)), inLines(endOf(b)), LINES_OF_AN_ITEM)}`
  })
  const rest = changed.length - sections.length
  return [...sections, ...(rest > 0 ? [`@@ and ${counted(rest, 'more item')}`] : [])].join('\n')
}

/** The later workflow's steps, each with what it was, and then those that have gone. */
function pairedSteps(a: Frame | undefined, b: Frame | undefined): Pair<StepRun | undefined>[] {
  const pairs = pairVersions(a?.graph.workflow.nodes ?? [], b?.graph.workflow.nodes ?? [])
  const rest = new Map(a?.steps.map((stepRun) => [stepRun.node.step.id, stepRun]))
  const paired = (b?.steps ?? []).map((stepRun): Pair<StepRun | undefined> => {
    const id = pairs.get(stepRun.node.step.id) ?? ''
    const old = rest.get(id)
    rest.delete(id)
    return [old, stepRun]
  })
  return [...paired, ...Array.from(rest.values(), (stepRun): Pair<StepRun | undefined> => [stepRun, undefined])]
}

export class Comparer {
  readonly #sides: Pair<Side>

  constructor(a: TracedRun, b: TracedRun) {
    const pairs = pairVersions(a.run.root.graph.workflow.nodes, b.run.root.graph.workflow.nodes)
    const renamed = new Map(Array.from(pairs, ([now, then]) => [then, now]))
    this.#sides = [new Side(a, (id) => renamed.get(id) ?? id), new Side(b, (id) => id)]
  }

  #differing([a, b]: Pair<RunNode | undefined>): [label: string, before: Json, after: Json][] {
    const [left, right] = this.#sides
    const [before, after] = [left.aspects(a, right.reach(b)), right.aspects(b, left.reach(a))]
    return Object.keys({ ...before, ...after }).flatMap((label) => {
      const [old = '', current = ''] = [before[label], after[label]]
      return isSame(old, current) ? [] : [[label, old, current]]
    })
  }

  /** Takes a path in each run. The empty path is the run itself. */
  differences(paths: Pair<string | null>): Difference[] {
    const parts = this.#sides.map(({ traced }, side) => traced.run.nodes.get(paths[side] ?? '?'))
    const all = itemPairs(parts as Pair<RunNode | undefined>)
    const changed = endedOtherwise(all)
    return this.#differing(parts as Pair<RunNode | undefined>).map(([label, before, after]) =>
      label === OUTPUT && changed.length > 0
        ? { label: itemCount(changed, all), diff: itemsDiff(changed) }
        : { label, diff: shortDiff(inLines(before), inLines(after)) },
    )
  }

  steps(): StepComparison {
    const [left, right] = this.#sides
    const steps: ComparedStep[] = []
    const first = { row: null as number | null, place: Number.POSITIVE_INFINITY }

    const add = (works: Pair<StepRun | undefined>, title: string, depth: number): boolean => {
      const [a, b] = works
      const sides = works.map(figuresOf) as ComparedStep['sides']
      const ran = works.filter((stepRun) => stepRun?.started !== undefined).length
      const all = itemPairs(works)
      const changed = endedOtherwise(all)
      const worded = (label: string): string =>
        label === OUTPUT && changed.length > 0 ? itemCount(changed, all) : label
      const changes = ran === 2 ? this.#differing(works).map(([label]) => worded(label)) : []
      if (sides[0]?.status !== sides[1]?.status) changes.unshift('Status')
      if (changes.length === 0 && a?.index !== undefined) return false
      const place = Math.min(left.placeOf(a), right.placeOf(b))
      if (changes.length > 0 && (first.row === null || place < first.place))
        Object.assign(first, { row: steps.length, place })
      steps.push({ title, depth, sides, changes })

      let listed = 0
      for (const { number, items } of changed.length > 0 ? changed : all)
        if (listed < MOST_ITEMS_LISTED && add(items, `Item ${number}`, depth + 1)) listed += 1
      const [calledThen, calledNow] = works.map((stepRun) => stepRun && calledFrames(stepRun)?.at(-1))
      if (calledThen && calledNow) addFrames(calledThen, calledNow, depth + 1)
      return true
    }

    const addFrames = (a: Frame, b: Frame, depth: number): void => {
      for (const [old, current] of pairedSteps(a, b)) {
        const rounds = zipped(old && roundsOf(old), current && roundsOf(current))
        const title = titleOf((current ?? old)?.node.step ?? { id: '' })
        for (const [index, works] of rounds.entries())
          add(works, rounds.length > 1 ? `${title}, round ${index + 1}` : title, depth)
      }
    }

    addFrames(left.traced.run.root, right.traced.run.root, 0)
    return { steps, first: first.row }
  }
}
