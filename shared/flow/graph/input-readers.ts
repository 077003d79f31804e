import { stepDefinitions } from '../../steps/registry.ts'
import { asksAModel, changesOf, keepsInput } from '../../steps/traits.ts'
import { isObject, type Json } from '../../value.ts'
import type { Step, Workflow } from '../file/workflow.ts'
import { goesBack, graphOf } from './graph.ts'

// Whether a workflow gives what it is started with to anything but a model. In doubt, it does.

/** A step that changes something passes its input on if it is skipped after a crash. */
function dropsInput(step: Step): boolean {
  return stepDefinitions[step.type].input === 'ignores' && !keepsInput(step) && changesOf(step).length === 0
}

function textsIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return [value]
  return Array.isArray(value) || isObject(value) ? Object.values(value).flatMap(textsIn) : []
}

function templatesIn(value: Json | undefined): string[] {
  return textsIn(value).flatMap((text) => (text.includes('{{') ? text.slice(text.indexOf('{{')) : []))
}

/** The source of a step's expressions, less those that only fill in a prompt. */
function expressionsOf(step: Step): string[] {
  const { type, settings, input, skip_if, for_each } = step
  const own = Object.entries(settings).flatMap(([key, value]) => {
    if (key === 'instructions' && asksAModel(step)) return []
    const { evaluation, control } = stepDefinitions[type].settings[key] ?? {}
    return evaluation === 'expression' || control === 'typescript' ? textsIn(value) : templatesIn(value)
  })
  return [...own, ...(asksAModel(step) ? [] : templatesIn(input)), skip_if ?? '', for_each ?? '']
}

function isReadBeyondPrompts({ nodes, edges, result }: Workflow, read: RegExp): boolean {
  const sources = [...nodes.flatMap(expressionsOf), ...edges.map(({ when = '' }) => when), ...templatesIn(result)]
  return !nodes.some(asksAModel) || sources.some((source) => read.test(source))
}

export function onlyModelsReadInput(workflow: Workflow): boolean {
  const first = graphOf(workflow).steps.filter(({ incoming }) => incoming.every(goesBack))
  const isTakenUp = first.some(({ step, outgoing }) => {
    const sources = [...expressionsOf(step), ...outgoing.map(({ link }) => link.when ?? '')]
    const isHarmless = asksAModel(step) || dropsInput(step) || step.input !== undefined
    return !isHarmless || step.skip_if !== undefined || sources.some((source) => /\bincoming\b/.test(source))
  })
  return !isTakenUp && !isReadBeyondPrompts(workflow, /\binput\b/)
}

/** With no name after it, `inputs` may stand for any of them. */
function readOf(name: string): RegExp {
  return new RegExp(String.raw`\binputs\b(?!\.(?!${name.replace(/\W/g, '.')}\b)\w)`)
}

/** For one of its named `inputs`. */
export function onlyModelsRead(workflow: Workflow, name: string): boolean {
  return !isReadBeyondPrompts(workflow, readOf(name))
}

export function nothingReads({ nodes, edges, result }: Workflow, name: string): boolean {
  const read = readOf(name)
  const sources = [
    ...nodes.flatMap((step) => [...expressionsOf(step), ...templatesIn([step.settings, step.input ?? null])]),
    ...edges.flatMap((link) => [link.when ?? '', ...templatesIn(link.if)]),
    ...templatesIn(result),
  ]
  return !sources.some((source) => read.test(source))
}
