import { compile } from '../../expr/expression.ts'
import { literalKey, plainRead, spell } from '../../expr/reads.ts'
import type { Syntax } from '../../expr/syntax.ts'
import { parseTemplate, textsIn } from '../../expr/template.ts'
import { writtenButtons } from '../../forms/buttons.ts'
import { REJECT } from '../../forms/form.ts'
import type { Complain } from '../../schema/setting.ts'
import { stepDefinitions } from '../../steps/registry.ts'
import { asksAPerson, changesOf } from '../../steps/traits.ts'
import type { KeyPath } from '../../value.ts'
import { onlyRelays } from '../edit/carrying.ts'
import { type Graph, type GraphLink, type GraphStep, stepsInside } from '../graph/graph.ts'
import { originsOf } from '../graph/list-origins.ts'
import { calledBy } from '../graph/outline.ts'

// What comes after a repeated step happens once, for the whole list. These are the signs that each item was meant.

/** The repeated step whose results are all that a step gives: itself, or one that it only hands on. */
function repeatedBehind(last: GraphStep | undefined): GraphStep | undefined {
  const way = new Set(last ? [last] : [])
  for (const node of way) {
    if (node.step.for_each !== undefined) return node
    const earlier = onlyRelays(stepDefinitions[node.step.type], node.step) && onlySource(node)
    if (earlier) way.add(earlier)
  }
  return undefined
}

function onlySource({ incoming: [only, another] }: GraphStep): GraphStep | undefined {
  return only && !another && !only.link.error && only.link.carries !== 'shown' ? only.from : undefined
}

/** A path into the results of a repeated step, as that step and the keys after its name. */
function listRead([name, ...keys]: KeyPath, node: GraphStep, graph: Graph): [GraphStep, KeyPath] | undefined {
  const named = name === 'steps' ? graph.byId.get(`${keys.shift()}`) : undefined
  const repeated = repeatedBehind(name === 'output' ? node : name === 'incoming' ? onlySource(node) : named)
  return repeated && [repeated, keys]
}

const TEXT_TESTS = ['contains', 'startsWith', 'endsWith', 'matches', '_==_', '_!=_', '@in']
const TEXT_CHANGES = ['trim', 'lower', 'upper', 'lowerAscii', 'upperAscii', 'string']

/** The paths whose values an expression tests as one text or number, which `size()` and `== ""` do not. */
function testedWhole(syntax: Syntax | undefined, isTested = false): KeyPath[] {
  const read = plainRead(syntax)
  if (read) return isTested && !read.tested ? [read.path] : []
  if (syntax?.exprKind.case !== 'callExpr') return []
  const { function: name, target, args } = syntax.exprKind.value
  if (TEXT_CHANGES.includes(name)) return testedWhole(target ?? args[0], isTested)
  const isTest = TEXT_TESTS.includes(name) && args.some((part) => literalKey(part) || name === '@in')
  const [subject, ...rest] = target ? [target, ...args] : args
  return [...testedWhole(subject, isTest), ...rest.flatMap((part) => testedWhole(part, isTest && name !== '@in'))]
}

function cure({ members, step }: GraphStep, what: string): string {
  return members ? `put ${what} inside "${step.id}"` : `put "${step.id}" and ${what} in a group with that "for_each"`
}

function isFieldRead([part, key]: KeyPath): boolean {
  return part === 'data' && typeof key === 'string'
}

/** What does not parse has a problem of its own. */
function unlessBroken<T>(find: () => T[]): T[] {
  try {
    return find()
  } catch {
    return []
  }
}

/** The repeated step whose results a condition takes for one item's. */
function mistakenList(condition: string | undefined, node: GraphStep, graph: Graph): GraphStep | undefined {
  if (condition === undefined) return undefined
  return unlessBroken(() => {
    const { reads, syntax } = compile(condition)
    const tested = testedWhole(syntax).map(spell)
    return reads.flatMap(({ path, tested: isLookUp }) => {
      if (isLookUp) return []
      const [repeated, keys = []] = listRead(path, node, graph) ?? []
      return repeated && (isFieldRead(keys) || (keys.length === 1 && tested.includes(spell(path)))) ? [repeated] : []
    })
  })[0]
}

function forEachItem(repeated: GraphStep, { step }: GraphStep): string {
  return `To decide for each item, ${cure(repeated, `"${step.id}"`)}.`
}

function decidedOnce(repeated: GraphStep, about: GraphStep): string {
  return `This is decided once, and "${repeated.step.id}" gives a list with a result for each item. ${forEachItem(repeated, about)} To test the whole list, use exists() or all() on its data.`
}

export function checkListCondition({ link, from, to }: GraphLink, graph: Graph, complain: Complain): void {
  const judged = link.if !== undefined && repeatedBehind(from)
  if (judged)
    complain(
      ['if'],
      `This is asked once, about all the results of "${judged.step.id}" together. ${forEachItem(judged, to)} To ask about them all, put a Gather step in between.`,
    )
  const tested = mistakenList(link.when, from, graph)
  if (tested) complain(['when'], decidedOnce(tested, to))
}

/** A form that reads a field of one item, where it gets them all. */
function checkForm(node: GraphStep, graph: Graph, complain: Complain): void {
  for (const [at, text] of textsIn(node.step.settings)) {
    const reads = unlessBroken(() =>
      parseTemplate(text).flatMap((part) => (typeof part === 'string' ? [] : part.reads)),
    )
    const [repeated] =
      reads.map(({ path }) => listRead(path, node, graph)).find((read) => read && isFieldRead(read[1])) ?? []
    if (!repeated) continue
    const perItem = `To ask about each item, ${cure(repeated, 'this step')}.`
    complain(at, `This is asked once, and "${repeated.step.id}" gives a list with a result for each item. ${perItem}`)
    return
  }
}

/** What a step's list is made from, back through the steps that hand it on or repeat over it, as far as `end`. */
function listsBehind(last: GraphStep, graph: Graph, end?: GraphStep): (GraphStep | string)[] {
  const [way, lists] = [new Set([last]), [] as (GraphStep | string)[]]
  const goBackTo = (node: GraphStep | undefined): void => {
    const goesOn = node && (node.step.for_each !== undefined || onlyRelays(stepDefinitions[node.step.type], node.step))
    if (goesOn && node !== end) way.add(node)
    else lists.push(node ?? 'input')
  }
  for (const node of way) {
    for (const [name, ...keys] of unlessBroken(() => originsOf(node.step.for_each ?? 'incoming'))) {
      if (name === 'incoming') goBackTo(node.incoming[0]?.from)
      else if (name === 'steps') goBackTo(graph.byId.get(`${keys[0]}`))
      else lists.push(name === 'input' ? name : spell([`${name}`, ...keys]))
    }
  }
  // A list that is written out has no origin but its text.
  return [...lists, ...Array.from(way, ({ step }) => step.for_each ?? '').filter((list) => list.startsWith('['))]
}

/** The answers of a repeated form are only data, so a later step that goes through the list takes rejected items too. */
function checkRejects(ask: GraphStep, graph: Graph, complain: Complain): void {
  if (!writtenButtons(ask.step.settings.form).some(({ action }) => action === REJECT)) return
  const later = new Set([ask])
  for (const { outgoing } of later) for (const { to, link } of outgoing) if (!link.error) later.add(to)
  const all = [...later].flatMap((node) => [node, ...stepsInside(node)])
  const written = all.map((node) => [node !== ask && node.step, node.outgoing.map(({ link }) => link)])
  if (/\baction\b/.test(JSON.stringify(written))) return

  const asked = new Set(listsBehind(ask, graph))
  const listsTheSame = (node: GraphStep): boolean =>
    node !== ask && listsBehind(node, graph, ask).some((list) => asked.has(list))
  const acts = (node: GraphStep): boolean =>
    [node, ...stepsInside(node)].some(({ step }) => changesOf(step).length > 0 || calledBy(step) !== undefined)
  const actor = [...later].find((node) => node.step.for_each !== undefined && acts(node) && listsTheSame(node))
  if (actor)
    complain(
      ['for_each'],
      `"${actor.step.id}" would run for rejected items too, since nothing reads the answers’ "action". Put both steps in a group with this "for_each", which leaves a rejected item out.`,
    )
}

export function checkListUse(node: GraphStep, graph: Graph, complain: Complain): void {
  const tested = mistakenList(node.step.skip_if, node, graph)
  if (tested) complain(['skip_if'], decidedOnce(tested, node))
  if (!asksAPerson(node.step)) return
  if (node.step.for_each === undefined) checkForm(node, graph, complain)
  else checkRejects(node, graph, complain)
}
