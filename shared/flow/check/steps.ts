import type { Expression } from '../../expr/expression.ts'
import { spell } from '../../expr/reads.ts'
import { hasTemplate } from '../../expr/template.ts'
import { takesFiles } from '../../files/inputs.ts'
import { valueAt } from '../../forms/pointer.ts'
import { LIMITS } from '../../limits.ts'
import { type Effect, findRule, parseRule } from '../../permissions/effects.ts'
import type { Complain, Settings } from '../../schema/setting.ts'
import { stepDefinitions } from '../../steps/registry.ts'
import { asksAModel, usesInput } from '../../steps/traits.ts'
import { type Json, own } from '../../value.ts'
import { STEP_KEYS } from '../file/keys.ts'
import { unusedName } from '../file/name.ts'
import { inputMayBeFile } from '../graph/file-input.ts'
import type { Graph, GraphStep } from '../graph/graph.ts'
import { nothingReads } from '../graph/input-readers.ts'
import { inputIsJoined } from '../graph/joined-input.ts'
import { mayListItsInput } from '../graph/list-origins.ts'
import { calledBy, effectsOf, listEffect } from '../graph/outline.ts'
import { shapesAround } from '../shapes/shapes.ts'
import { checkCode } from './code.ts'
import { checkExpressions, type Site, shapeOfTemplate } from './expressions.ts'
import { addTo, changeTo, type Mend, REMOVE, setKey, setTo } from './fixes.ts'
import { refuseSecrets } from './secrets.ts'

export interface Checking extends Site {
  node: GraphStep
  /** The name of the workflow that is being checked. */
  name: string
  complain: Complain
  warn: Complain
}

export async function checkStep(checking: Checking): Promise<void> {
  const { graph, node, info, complain, warn } = checking
  const { step } = node
  if (graph.byId.get(step.id) !== node)
    complain(['id'], `An earlier step has the id "${step.id}" too. Give each its own.`, mendId(step.id, graph))
  for (const key of ['time', 'cost'] as const) {
    if ((step.limits?.[key] ?? 0) > (graph.workflow.limits?.[key] ?? Number.POSITIVE_INFINITY)) {
      complain(['limits', key], `A step’s ${key} limit cannot be higher than the workflow’s.`, (file, path) =>
        setTo(valueAt(file, ['limits', key]), 'Use the workflow’s limit')(file, path),
      )
    }
  }
  checkRepetition(checking)
  checkFileInputs(checking)
  const badCall = callFault(checking)
  if (badCall) complain(['workflow'], badCall)
  checkEffects(checking)
  const shapeOf = (value: Json): ReturnType<typeof shapeOfTemplate> =>
    shapeOfTemplate(value, { ...checking, inItem: step.for_each !== undefined })
  await stepDefinitions[step.type].check?.(step.settings, {
    info,
    node,
    inputMayBeFile: () => inputMayBeFile(node),
    followsClaim: node.incoming.some(({ from }) => stepDefinitions[from.step.type].claimsItems),
    shapes: shapesAround(checking, node),
    inputIsJoined: () => inputIsJoined(node),
    complain,
    warn,
    shapeOf,
  })
}

function mendId(id: string, { byId }: Graph): Mend {
  const free = unusedName(id, new Set(byId.keys()), '_')
  return setTo(free, changeTo(free))
}

/** A first step gets the run's text, and would work on that in place of the file. */
function checkFileInputs({ graph: { workflow }, node: { step, incoming }, complain }: Checking): void {
  if (incoming.length > 0 || step.parent !== undefined || step.input !== undefined) return
  if (!stepDefinitions[step.type].readsDocuments && !asksAModel(step)) return
  const unread = workflow.inputs?.find((field) => takesFiles(field) && nothingReads(workflow, field.name))
  if (unread)
    complain(
      ['input'],
      `No step gets the file "${unread.name}". To give it to this one, set its input to {{ ${spell(['inputs', unread.name])} }}.`,
      setTo(`{{ ${spell(['inputs', unread.name])} }}`, `Give it “${unread.name}”`),
    )
}

function checkRepetition(checking: Checking): void {
  const { node, complain, warn } = checking
  const { step } = node
  const definition = stepDefinitions[step.type]
  const repeats = step.for_each !== undefined
  const keys: Settings = { ...STEP_KEYS, ...definition.settings }

  const expressions = Object.entries({ ...step, ...step.settings }).flatMap(([key, value]) => {
    const { evaluation, takesSecrets, perItem, control } = own(keys, key) ?? {}
    if (!evaluation && key !== 'title' && own(keys, key))
      refuseSecrets(value, (path, message) => complain([key, ...path], message))
    const warnOfShape: Complain = (path, ...said) => warn([key, ...path], ...said)
    const warnOfSecret = takesSecrets && warnOfShape
    const site = {
      ...checking,
      inItem: repeats && key !== 'for_each' && key !== 'skip_if',
      inOwnList: perItem,
      inResult: node.members && key === 'result',
      warnOfSecret,
      warnOfShape,
    }
    if (control === 'typescript') return checkCode(`${value}`, site, (_, ...said) => complain([key], ...said))
    return evaluation
      ? checkExpressions(value, evaluation, site, (path, ...said) => complain([key, ...path], ...said))
      : []
  })

  if (repeats && definition.gateway) complain(['for_each'], 'A gateway cannot have "for_each".', REMOVE)
  else if (repeats && !node.members && !itemsDiffer(node, expressions)) {
    const cure = usesInput(step) ? 'Try input: "{{ item }}".' : 'Put {{ item }} in one of its settings.'
    const mend =
      usesInput(step) && step.input === undefined ? setKey('input', '{{ item }}', 'Give it each item') : undefined
    warn(['for_each'], `Every item will do the same, since nothing here reads item or index. ${cure}`, mend)
  }
  for (const key of ['concurrency', 'rate', 'keep_going'] as const) {
    if (!repeats && step[key]) warn([key], `"${key}" does nothing without "for_each".`, REMOVE)
  }
}

function itemsDiffer(node: GraphStep, expressions: Expression[]): boolean {
  const { input, for_each } = node.step
  if (expressions.some(({ reads }) => reads.some(({ path }) => path[0] === 'item' || path[0] === 'index'))) return true
  const list = expressions.find(({ source }) => source === for_each)
  return !list || (input === undefined && usesInput(node.step) && mayListItsInput(node, list.source))
}

function callFault({ node, name, info }: Checking): string | undefined {
  const called = calledBy(node.step)
  if (called === undefined) return undefined
  // Each round follows every chain of calls one call further, keeping one chain for each workflow reached.
  let chains = new Map([[called, [name, called]]])
  for (let depth = 1; chains.size > 0; depth += 1) {
    const circle = chains.values().find((chain) => new Set(chain).size < chain.length)
    if (circle) return `Workflows cannot call each other in a loop: ${circle.join(' → ')}.`
    if (depth > LIMITS.callDepth)
      return `Calls can go ${LIMITS.callDepth} workflows deep at most, and this one goes deeper.`
    chains = new Map(
      [...chains].flatMap(([last, chain]) =>
        (own(info.workflows, last)?.calls ?? []).map((next) => [next, [...chain, next]]),
      ),
    )
  }
  return own(info.workflows, called)?.hasErrors ? `/${called} has problems of its own. Mend those first.` : undefined
}

function checkEffects({ graph, node, info, complain }: Checking): void {
  const declared = graph.workflow.effects
  if (!declared) return
  // Of a target with a template only the kind can be told now. The run checks the rest.
  const isDeclared = (effect: Effect): boolean =>
    hasTemplate(effect.target)
      ? declared.some((rule) => parseRule(rule)?.kind === effect.kind)
      : findRule(declared, effect) !== undefined
  const stray = effectsOf(node.step, info).find((effect) => !isDeclared(effect))
  if (stray)
    complain(
      [],
      `${listEffect(stray)} is not among the workflow’s "effects". Add it there, or change this step.`,
      addTo(['effects'], [listEffect(stray)], `Allow ${listEffect(stray)}`),
    )
}
