import { compile, type Expression } from '../../expr/expression.ts'
import { parseTemplate, textsIn } from '../../expr/template.ts'
import { expressionsOfCode } from '../../functions/code.ts'
import type { Evaluation, Settings } from '../../schema/setting.ts'
import { stepDefinitions } from '../../steps/registry.ts'
import { keepsInput } from '../../steps/traits.ts'
import { type Json, type KeyPath, own } from '../../value.ts'
import { STEP_KEYS } from '../file/keys.ts'
import { isAlways, type Step } from '../file/workflow.ts'
import { type Graph, type GraphStep, leadsNowhere } from './graph.ts'

// What a workflow makes of the button that a person pressed.

/** With `decides` it has its own way with a Reject. With `returns` the answer is its output, for a caller to look at. */
export type AnswerUse = 'decides' | 'returns' | 'ignores'

interface Reading {
  expression: Expression
  isCondition: boolean
}

/** The editor asks about files that are half typed, in which what does not parse reads nothing. */
function readingsIn(value: Json | undefined, evaluation: Evaluation): Reading[] {
  const isCondition = evaluation === 'expression'
  return Array.from(textsIn(value ?? null)).flatMap(([, text]) => {
    try {
      const parts = isCondition ? [compile(text)] : parseTemplate(text)
      return parts.flatMap((expression) => (typeof expression === 'string' ? [] : { expression, isCondition }))
    } catch {
      return []
    }
  })
}

function readingsOf(step: Step): Reading[] {
  const keys: Settings = { ...STEP_KEYS, ...stepDefinitions[step.type].settings }
  return Object.entries({ ...step, ...step.settings }).flatMap(([key, value]) => {
    const { evaluation, control } = own(keys, key) ?? {}
    if (control === 'typescript')
      return expressionsOfCode(`${value}`).map((expression) => ({
        expression,
        isCondition: /\baction\b/.test(`${value}`),
      }))
    return evaluation ? readingsIn(value, evaluation) : []
  })
}

function isWhole([key, ...rest]: KeyPath): boolean {
  return rest.length === 0 && (key === undefined || key === 'data' || key === 'text')
}

class AnswerTrail {
  readonly #graph: Graph
  /** The group that the answer is given in. */
  readonly #group: GraphStep | undefined
  /** The steps whose result is the answer, or has all of it. */
  readonly #holders: Set<GraphStep>
  /** The steps that it comes in to. */
  readonly #receivers = new Set<GraphStep>()

  constructor(graph: Graph, source: GraphStep) {
    this.#graph = graph
    this.#group = source.group
    this.#holders = new Set([source])
    const setters = graph.steps.filter(({ step }) => stepDefinitions[step.type].output === 'value')
    for (let known = 0; known < this.#holders.size; ) {
      known = this.#holders.size
      for (const holder of this.#holders) this.#follow(holder)
      for (const node of setters) if (this.#copies(node.step.settings.value, node)) this.#holders.add(node)
    }
  }

  #follow({ outgoing }: GraphStep): void {
    for (const { to } of outgoing.filter(({ link }) => !link.error && link.carries !== 'shown')) this.#receive(to)
  }

  #receive(node: GraphStep): void {
    this.#receivers.add(node)
    if (node.step.input !== undefined) return
    if (keepsInput(node.step)) this.#holders.add(node)
    if (node.step.for_each !== undefined) return
    for (const member of node.members?.steps ?? []) if (member.incoming.length === 0) this.#receive(member)
  }

  /** The paths into the answer that an expression reads, in a step or its links, or else in the workflow's result. */
  #pathsIn({ reads }: Expression, node?: GraphStep): KeyPath[] {
    return reads.flatMap(({ path: [name, ...rest], tested }) => {
      if (tested) return []
      if (name === 'incoming') return node && this.#receivers.has(node) ? [rest] : []
      const from = name === 'steps' ? this.#graph.byId.get(String(rest.shift())) : name === 'output' && node
      return from && this.#holders.has(from) ? [rest] : []
    })
  }

  #copies(value: Json | undefined, node?: GraphStep): boolean {
    return readingsIn(value, 'typed').some(({ expression }) => this.#pathsIn(expression, node).some(isWhole))
  }

  /** To put the whole answer into a request or a mail is not to look at it. To test all of it is. */
  #readsAction({ expression, isCondition }: Reading, node?: GraphStep): boolean {
    return this.#pathsIn(expression, node).some(
      (path) => path.at(-1) === 'action' || (isWhole(path) && (isCondition || /\baction\b/.test(expression.source))),
    )
  }

  get isRead(): boolean {
    const { steps, links, workflow } = this.#graph
    const anyReads = (readings: Reading[], node?: GraphStep): boolean =>
      readings.some((reading) => this.#readsAction(reading, node))
    return (
      links.some(({ link, from }) =>
        link.if === undefined ? anyReads(readingsIn(link.when, 'expression'), from) : this.#holders.has(from),
      ) ||
      steps.some((node) => anyReads(readingsOf(node.step), node)) ||
      anyReads(readingsIn(workflow.result, 'typed'))
    )
  }

  get isReturned(): boolean {
    const group = this.#group
    const { result } = group ? group.step.settings : this.#graph.workflow
    if (result !== undefined) return this.#copies(result)
    return this.#holders.values().some((node) => node.group === group && leadsNowhere(node))
  }
}

/** `source` gives the answer: a task, or the call of a workflow that returns one. */
export function answerUse(graph: Graph, source: GraphStep): AnswerUse {
  if (source.outgoing.some(({ link }) => isAlways(link))) return 'decides'
  const trail = new AnswerTrail(graph, source)
  return trail.isRead ? 'decides' : trail.isReturned ? 'returns' : 'ignores'
}
