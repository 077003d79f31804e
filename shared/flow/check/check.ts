import type { Cause } from '../../errors.ts'
import { LIMITS, megabytes } from '../../limits.ts'
import type { Complain } from '../../schema/setting.ts'
import { isObject, type Json, type JsonObject, type KeyPath, toText } from '../../value.ts'
import { counted } from '../../wording.ts'
import { type Link, readWorkflow, type Step, type Workflow } from '../file/workflow.ts'
import type { ParsedYaml, Place } from '../file/yaml.ts'
import { type Graph, type GraphStep, graphOf } from '../graph/graph.ts'
import { effectsOf, listEffect } from '../graph/outline.ts'
import { checkExpressions, type Site } from './expressions.ts'
import { type Fix, type Mend, nearestValue, REMOVE } from './fixes.ts'
import { checkLink } from './links.ts'
import { checkToolsBeforeReply } from './replies.ts'
import { refuseSecrets } from './secrets.ts'
import { checkStep } from './steps.ts'
import { checkListCondition, checkListUse } from './whole-lists.ts'
import type { WorkspaceInfo } from './workspace-info.ts'

export interface Problem extends Place {
  severity: 'error' | 'warning'
  /** For a link, the step that it comes from. */
  step: string | null
  field: string | null
  message: string
  /** Set where the window treats it in a way of its own. */
  cause?: Cause
  /** Set where there is one obvious way to mend it. */
  fix?: Fix
  /** From the top of the file, such as `['nodes', 2, 'retry', 'delay']`. */
  path: KeyPath
}

export interface Checked {
  /** Undefined if the file could not be read at all. It can run only if no problem is an error. */
  workflow: Workflow | undefined
  problems: Problem[]
  effects: string[]
}

export const FILE_TOO_LARGE = `A workflow file can be ${megabytes(LIMITS.fileBytes)} at most.`

// Each error looks through the file for its place and for the word that was meant.
const MOST_ERRORS = 200
class TooManyErrors extends Error {}

/** A blank workflow cannot run, but nothing in it is wrong. */
export function isMistake({ cause }: Problem): boolean {
  return cause?.code !== 'no_steps'
}

export function isError({ severity }: Problem): boolean {
  return severity === 'error'
}

/** The verdict on a file that cannot be read as a workflow at all. */
export function unreadable(message: string, place: Place = { line: 1, column: 1 }): Checked {
  const problem: Problem = {
    severity: 'error',
    step: null,
    field: null,
    line: place.line,
    column: place.column,
    message,
    path: [],
  }
  return { workflow: undefined, problems: [problem], effects: [] }
}

type Read = Omit<ParsedYaml, 'document'>

export async function checkWorkflow(name: string, parsed: Read, info: WorkspaceInfo): Promise<Checked> {
  const [fault] = parsed.faults
  if (fault) return unreadable(fault.message, fault)
  const file = parsed.data ?? {}
  if (!isObject(file)) return unreadable('A workflow needs keys with values, such as "nodes" and "edges".')
  const stepCount = Array.isArray(file.nodes) ? file.nodes.length : 0
  if (stepCount > LIMITS.steps) {
    return unreadable(
      `A workflow can have ${counted(LIMITS.steps, 'step')} at most. Move some into one that it calls.`,
      parsed.placeOf(['nodes']),
    )
  }

  const checked: Checked = { workflow: undefined, problems: [], effects: [] }
  const stopped = await findProblems(name, file, parsed, info, checked).catch((error) => {
    if (!(error instanceof TooManyErrors)) throw error
    return unreadable(`The check stopped after ${MOST_ERRORS} errors. Mend those first.`)
  })
  checked.problems.sort((a, b) => a.line - b.line || a.column - b.column).push(...(stopped?.problems ?? []))
  return checked
}

/** Fills `checked` in as it goes, so that what it has found is there if it stops early. */
async function findProblems(
  name: string,
  file: JsonObject,
  parsed: Read,
  info: WorkspaceInfo,
  checked: Checked,
): Promise<void> {
  const { problems } = checked
  let errors = 0
  const reporter =
    (severity: Problem['severity'], base: KeyPath = []): Complain =>
    (rest, message, about) => {
      if (severity === 'error' && ++errors > MOST_ERRORS) throw new TooManyErrors()
      const path = [...base, ...rest]
      const [cause, fix] = typeof about === 'function' ? [undefined, about(file, path)] : [about]
      problems.push({
        severity,
        ...subjectOf(file, path),
        ...parsed.placeOf(path),
        message,
        path,
        ...(cause && { cause }),
        ...(fix && { fix }),
      })
    }

  const { workflow, places, unread } = readWorkflow(file, reporter('error'))
  checked.workflow = workflow
  checked.effects = [...new Set(workflow.nodes.flatMap((step) => effectsOf(step, info)).map(listEffect))]
  const graph = graphOf(workflow)
  const site: Site = {
    graph,
    info,
    unread: { steps: unread, inputs: problems.some(({ path }) => path[0] === 'inputs') },
  }
  const at = (list: string, entry: Step | Link): KeyPath => [list, places.get(entry) ?? 0]

  if (workflow.nodes.length === 0 && problems.length === 0)
    reporter('error')(['nodes'], 'This workflow has no steps yet. Add one.', { code: 'no_steps', details: {} })
  for (const [index, field] of (workflow.inputs ?? []).entries())
    refuseSecrets(field.default ?? null, reporter('error', ['inputs', index, 'default']))
  for (const node of graph.steps) {
    const path = at('nodes', node.step)
    const misplaced = graph.misplaced.get(node.step)
    if (misplaced && !unread.has(node.step.parent ?? ''))
      reporter('error', path)(['parent'], misplaced, mendParent(node, graph))
    if (node.members?.steps.length === 0 && unread.size === 0)
      reporter('error', path)([], 'This group has no steps yet. Put one in it, or remove it.')
    await checkStep({ ...site, node, name, complain: reporter('error', path), warn: reporter('warning', path) })
    checkListUse(node, graph, reporter('error', path))
    checkToolsBeforeReply(node, site, reporter('error', path))
  }
  for (const link of workflow.edges)
    checkLink(link, site, reporter('error', at('edges', link)), reporter('warning', at('edges', link)))
  for (const link of graph.links) checkListCondition(link, graph, reporter('error', at('edges', link.link)))
  for (const { link, message, mend } of graph.faults) reporter('error')(at('edges', link), message, mend)
  if (workflow.result !== undefined) checkExpressions(workflow.result, 'typed', site, reporter('error', ['result']))
  if (workflow.subject !== undefined) checkSubject(workflow.subject, site, reporter('error', ['subject']))
}

function checkSubject(subject: string, site: Site, complain: Complain): void {
  const reads = checkExpressions(subject, 'text', site, complain).flatMap((expression) => expression.reads)
  if (reads.some(({ path }) => path[0] === 'steps'))
    complain([], 'A run gets its subject before any step has run. Read input, inputs, trigger, run or state instead.')
}

function mendParent({ step: { id, parent = '' } }: GraphStep, graph: Graph): Mend | undefined {
  if (graph.byId.has(parent)) return parent === id ? REMOVE : undefined
  return nearestValue(graph.steps.flatMap(({ step, members }) => (members && step.id !== id ? step.id : [])))
}

function subjectOf(file: Record<string, Json>, [key, index, field]: KeyPath): Pick<Problem, 'step' | 'field'> {
  const list = key === 'nodes' || key === 'edges' ? file[key] : undefined
  if (!Array.isArray(list) || typeof index !== 'number')
    return { step: null, field: key === undefined ? null : String(key) }
  const entry = list[index]
  const id = isObject(entry) ? entry[key === 'nodes' ? 'id' : 'from'] : undefined
  return {
    step: id === undefined || id === null ? null : toText(id),
    field: field === undefined ? null : String(field),
  }
}
