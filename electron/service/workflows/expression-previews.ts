import type { Contents, ExpressionPreview, ExpressionSite, ValueSummary } from '#shared/api/editing.ts'
import { contentOf } from '#shared/content.ts'
import { messageOf, Refusal } from '#shared/errors.ts'
import { compile, follow, type Scope } from '#shared/expr/expression.ts'
import { template } from '#shared/expr/template.ts'
import { titleOf } from '#shared/flow/file/workflow.ts'
import { framesShown } from '#shared/run/groups.ts'
import { firstInputOf, incomingOf, joinSources } from '#shared/run/queries.ts'
import type { Frame, Run, Source, StepRun } from '#shared/run/state.ts'
import type { Evaluation } from '#shared/schema/setting.ts'
import { isObject, type Json, type KeyPath, toText, type Value } from '#shared/value.ts'
import { clipped, counted, excerpt } from '#shared/wording.ts'
import { evaluate } from '../../engine/execution/expressions.ts'
import { frameScope, stepScope } from '../../engine/execution/filling.ts'

// Expressions tried on the data of a run, while they are being typed.

const LONGEST_VALUE = 600
const MOST_MEMBERS = 5000

function framesAt({ root }: Run, { items = {} }: ExpressionSite): Frame[] {
  return framesShown(root, new Map(Object.entries(items)))
}

function workOf(run: Run, site: ExpressionSite, id: string | undefined): StepRun | undefined {
  return framesAt(run, site)
    .flatMap(({ steps }) => steps)
    .find(({ node }) => node.step.id === id)
}

/** In a group it is that of one item. Undefined if the run did not get into the group. */
function frameAt(run: Run, site: ExpressionSite): Frame | undefined {
  return framesAt(run, site).find(({ level }) => level.group?.step.id === site.group)
}

/** What its links brought in the run or, if it is new or linked otherwise, what they would have. */
function incomingAt(run: Run, site: ExpressionSite): Value | undefined {
  const { step, sources } = site
  const frame = frameAt(run, site)
  const stepRun = workOf(run, site, step)
  const before = stepRun?.node.incoming.map(({ from }) => from.step.id)
  if (stepRun?.sources?.length && `${before}` === `${sources}`) return incomingOf(stepRun)
  if (sources.length === 0) return frame && firstInputOf(frame)
  const brought = sources.flatMap((id): Source[] => {
    const from = workOf(run, site, id)
    return from?.output ? [{ heading: titleOf(from.node.step), value: from.output }] : []
  })
  return brought.length > 1 ? joinSources(brought) : brought[0]?.value
}

async function scopeAt(
  run: Run,
  expressionSite: ExpressionSite,
  signal: AbortSignal,
  withItem: boolean,
): Promise<Scope> {
  const { step, forEach, from, defaults } = expressionSite
  const stepRun = workOf(run, expressionSite, step)
  const frame = frameAt(run, expressionSite) ?? run.root
  const scope: Scope = {
    index: 0,
    ...(frame.group && stepScope(run, frame.group)),
    ...frameScope(run, frame),
    inputs: { ...defaults, ...run.root.inputs },
    incoming: incomingAt(run, expressionSite),
    output: stepRun?.output,
    round: stepRun?.round ?? 0,
  }
  if (!withItem) return scope
  const enter = (items: Json | undefined): void => {
    Object.assign(scope, { index: 0, parent_item: scope.item, item: Array.isArray(items) ? items[0] : undefined })
  }
  if (forEach !== undefined) enter(await evaluate(compile(forEach), scope, { signal }))
  if (from === undefined) return scope
  const input = stepRun?.input ?? scope.incoming
  const content = from ? await evaluate(compile(from), scope, { signal }) : input && contentOf(input)
  enter(content === undefined || Array.isArray(content) ? content : [content])
  return scope
}

/** The start of a value as JSON, without going through all of a large one. */
function opening(value: Json, room: number): string {
  if (typeof value !== 'object' || value === null)
    return JSON.stringify(typeof value === 'string' ? clipped(value, Math.max(room, 2)) : value)
  const parts: string[] = []
  let left = room
  for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const part =
      left > 0 ? `${typeof key === 'string' ? `${JSON.stringify(key)}: ` : ''}${opening(item, left - 4)}` : '…'
    parts.push(part)
    if (left <= 0) break
    left -= part.length + 2
  }
  return Array.isArray(value) ? `[${parts.join(', ')}]` : `{${parts.join(', ')}}`
}

function kindOf(value: Json): ValueSummary['kind'] {
  if (typeof value !== 'object') return typeof value as 'string' | 'number' | 'boolean'
  return value === null ? 'null' : Array.isArray(value) ? 'list' : 'record'
}

function glimpse(value: Json): ValueSummary {
  return { kind: kindOf(value), text: Array.isArray(value) ? counted(value.length, 'item') : opening(value, 40) }
}

const LACKS: Record<string, string> = {
  item: 'The list has no item to try this on.',
  parent_item: 'The outer list has no item to try this on.',
  incoming: 'The run did not get as far as this step.',
  output: 'The step before this link gave nothing in the run.',
}

async function valueIn(
  run: Run,
  expressionSite: ExpressionSite,
  value: Json,
  evaluation: Evaluation,
  signal: AbortSignal,
): Promise<Json> {
  const { expressions, fill } =
    evaluation === 'expression'
      ? { expressions: [compile(toText(value))], fill: ([result = null]: readonly Json[]) => result }
      : template(value, evaluation)
  const names = new Set(expressions.flatMap(({ reads }) => reads.map(({ path }) => path[0])))
  const scope = await scopeAt(run, expressionSite, signal, names.has('item') || names.has('parent_item'))
  const lack = Object.entries(LACKS).find(([name]) => names.has(name) && scope[name as keyof Scope] === undefined)
  if (lack) throw new Refusal(lack[1])
  const results: Json[] = []
  for (const expression of expressions) {
    signal.throwIfAborted()
    results.push(await evaluate(expression, scope, { signal }))
    // Many small delays in a row would hold the window's keys up.
    if (expression.loops) await new Promise((turn) => setImmediate(turn))
  }
  return fill(results)
}

export class ExpressionPreviews {
  readonly #underWay = new Map<string, AbortController>()

  async #latestOnly<T>(field: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController()
    this.#underWay.get(field)?.abort()
    this.#underWay.set(field, controller)
    try {
      return await work(controller.signal)
    } finally {
      if (this.#underWay.get(field) === controller) this.#underWay.delete(field)
    }
  }

  async try(
    run: Run,
    expressionSite: ExpressionSite,
    field: string,
    value: Json,
    evaluation: Evaluation,
  ): Promise<ExpressionPreview> {
    try {
      const result = await this.#latestOnly(field, (signal) => valueIn(run, expressionSite, value, evaluation, signal))
      const text = typeof result === 'string' ? clipped(result, LONGEST_VALUE) : opening(result, LONGEST_VALUE)
      return { kind: kindOf(result), text }
    } catch (error) {
      return { kind: 'fault', text: excerpt(messageOf(error), LONGEST_VALUE) }
    }
  }

  async contents(run: Run, expressionSite: ExpressionSite, path: KeyPath): Promise<Contents | null> {
    const scope = await this.#latestOnly('', (signal) =>
      scopeAt(run, expressionSite, signal, path[0] === 'item' || path[0] === 'parent_item'),
    ).catch(() => undefined)
    const value = scope && valueAt(scope, path)
    if (value === undefined) return null
    const entries = Array.isArray(value)
      ? [...value.slice(0, 1).entries()]
      : isObject(value)
        ? Object.entries(value)
        : []
    return {
      ...glimpse(value),
      members: entries.slice(0, MOST_MEMBERS).map(([key, item]) => ({ key, ...glimpse(item) })),
    }
  }
}

function valueAt(scope: Scope, path: KeyPath): Json | undefined {
  const { steps, input, round = 0 } = scope
  if (path.length === 0) return { input, round }
  if (!Object.hasOwn(scope, `${path[0]}`)) return undefined
  // A step's text says most about it.
  if (path.length === 1 && path[0] === 'steps')
    return Object.fromEntries(steps.names().map((id) => [id, (steps.get(id) as Value).text]))
  const { value, depth } = follow(path, scope)
  return depth === path.length ? value : undefined
}
