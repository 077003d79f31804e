import type { StepDefinition } from '../../steps/definition.ts'
import { stepDefinitions } from '../../steps/registry.ts'
import { asksAPerson, deliversInput } from '../../steps/traits.ts'
import type { Json, JsonObject } from '../../value.ts'
import { modelOf, textOf } from '../canvas/model.ts'
import { LINK_KEYS } from '../file/keys.ts'
import { type Link, type Step, stepTypeOf } from '../file/workflow.ts'
import { type GraphLink, type GraphStep, graphOf } from '../graph/graph.ts'
import type { Edit } from './edits.ts'

// Links that carry what a person was shown, in place of their answer.

/** A gateway or a wait, whose output is what its link brought. */
export function onlyRelays(definition: StepDefinition | undefined, step: { input?: Json; for_each?: Json }): boolean {
  const relays = definition?.output === 'input' && !deliversInput(definition)
  return relays && step.input === undefined && step.for_each === undefined
}

/** The links by which one person's answer comes to a link's end, that link first. None if anything else may come. */
function wayFromTask(last: GraphLink): GraphLink[] {
  const way = new Set([last])
  for (const { link, from } of way) {
    if (link.error) break
    if (asksAPerson(from.step)) return from.step.for_each === undefined ? [...way] : []
    const [only, another] = from.incoming
    if (only && !another && onlyRelays(stepDefinitions[from.step.type], from.step) && from.loop?.target !== from)
      way.add(only)
  }
  return []
}

export function taskBehind(link: GraphLink): GraphStep | undefined {
  return wayFromTask(link).at(-1)?.from
}

/** The links of a file that may be half made, each with its index there. Only what bears on their way is read. */
function linksIn(file: JsonObject): [GraphLink, number][] {
  const { steps, links } = modelOf(file)
  const nodes = steps.flatMap(({ key: id, entry }): Step[] => {
    const [type, input] = [stepTypeOf(entry), entry.input ?? undefined]
    return type ? [{ id, type, input, for_each: textOf(entry.for_each) || undefined, settings: {} }] : []
  })
  const edges = links.map(
    ({ from, to, entry: { error, loop, carries } }): Link => ({
      from,
      to,
      error: error === true,
      loop: loop ? 1 : undefined,
      carries: carries ? LINK_KEYS.carries.schema.safeParse(carries).data : undefined,
    }),
  )
  return graphOf({ nodes, edges }).links.map((link) => [link, links[link.index]?.index ?? 0])
}

/** The indexes of the links that can carry what a person saw. */
export function linksAfterTasks(file: JsonObject): number[] {
  // The inspector asks at every key, and the graph of a large workflow takes a while.
  if (!modelOf(file).steps.some(({ definition }) => definition?.output === 'answer')) return []
  return linksIn(file).flatMap(([link, index]) => (taskBehind(link) ? index : []))
}

/** Names the task and the step, where a link brings an answer to a step that saves or sends it. */
function deliveryOf(link: GraphLink): string | undefined {
  const { type, input } = link.to.step
  const way = deliversInput(stepDefinitions[type]) && input === undefined ? wayFromTask(link) : []
  const task = way.at(-1)?.from
  return task && way.every((each) => each.link.carries !== 'shown') ? `${task.step.id} ${link.to.step.id}` : undefined
}

/**
 * What has to follow a change of links. A step that saves or sends, and has just come to get an answer, gets what the
 * person saw instead. A link with no task behind it any more carries its step's output again.
 */
export function carryingEdits(before: JsonObject, after: JsonObject): Edit[] {
  const known = new Set(linksIn(before).map(([link]) => deliveryOf(link)))
  return linksIn(after).flatMap(([link, index]): Edit[] => {
    const path = ['edges', index, 'carries']
    if (link.link.carries) return taskBehind(link) ? [] : [{ type: 'set', path, value: undefined }]
    const delivery = deliveryOf(link)
    return delivery && !known.has(delivery) ? [{ type: 'set', path, value: 'shown' }] : []
  })
}
