import fs from 'node:fs'
import path from 'node:path'
import { messageOf, Refusal } from '#shared/errors.ts'
import { type Checked, checkWorkflow, isError, unreadable } from '#shared/flow/check/check.ts'
import type { Outline, WorkspaceInfo } from '#shared/flow/check/workspace-info.ts'
import { isWorkflowName, NAME_HELP, WORKFLOW_SUFFIX } from '#shared/flow/file/name.ts'
import type { Workflow } from '#shared/flow/file/workflow.ts'
import { outlineOf } from '#shared/flow/graph/outline.ts'
import { inheritedOperations } from '#shared/steps/traits.ts'
import { suggestion } from '#shared/wording.ts'
import { realPath } from '../../workspace/paths.ts'
import { loadWorkflow, workflowFile, workflowNames } from '../../workspace/workflow-files.ts'
import { fileSamples } from './file-samples.ts'
import { basicInfo, moduleInfo, operationInfo } from './workspace-info.ts'

/** A workflow of the workspace, or with `file` one that lies elsewhere. */
export interface Target {
  name: string
  file?: string
}

export interface CheckedTarget extends Checked, Target {}

const NOT_LOADED: Outline = { inputs: [], calls: [], modules: [], operations: [], effects: [] }

/** What someone means by a name, or by a path from the current folder. */
export function findTarget(workspace: string, nameOrFile: string): Target {
  const names = workflowNames(workspace)
  const bare = nameOrFile.replace(/^\//, '')
  if (names.includes(bare)) return { name: bare }
  const name = path.basename(nameOrFile).replace(/(\.flow)?\.(ya?ml|json)$/i, '')
  const file = [path.resolve(nameOrFile), path.resolve(workspace, nameOrFile)].find(
    (place) => fs.existsSync(place) && fs.statSync(place).isFile(),
  )
  if (file)
    return names.includes(name) && realPath(file) === realPath(workflowFile(workspace, name))
      ? { name }
      : { name, file }
  if (nameOrFile === `${name}${WORKFLOW_SUFFIX}` && names.includes(name)) return { name }
  const hint = names.length > 0 ? suggestion(name, names) : ` ${workspace} has none: name another folder with -C.`
  throw new Refusal(`There is no workflow "${nameOrFile}".${hint}`)
}

/** Checks workflows against their workspace as it is now. It reads only those that are asked for or called. */
export class WorkspaceCheck {
  readonly info: WorkspaceInfo
  readonly #workspace: string
  readonly #withSamples: boolean
  readonly #checked = new Map<string, CheckedTarget | 'under way'>()

  /** `withSamples` has it look into the files that steps read. That gives only warnings, so a run does without. */
  constructor(workspace: string, { withSamples = false } = {}) {
    this.#withSamples = withSamples
    this.#workspace = workspace
    const workflows = Object.fromEntries(workflowNames(workspace).map((name) => [name, NOT_LOADED]))
    this.info = { ...basicInfo(workspace), workflows, modules: {}, operations: {} }
  }

  async readModules(modules: readonly string[]): Promise<void> {
    for (const module of modules) {
      if (!Object.hasOwn(this.info.modules, module))
        this.info.modules = { ...this.info.modules, [module]: await moduleInfo(this.#workspace, module) }
    }
  }

  /** The modules and the operations that a workflow names. */
  async readNamed({ modules, operations }: Pick<Outline, 'modules' | 'operations'>): Promise<void> {
    await this.readModules(modules)
    for (const key of operations)
      this.info.operations[key] ??= await operationInfo(this.#workspace, this.info.connections, key)
  }

  #outlineOf(workflow: Workflow): Outline {
    const outline = outlineOf(workflow, this.info.connections)
    const inherited = workflow.nodes.flatMap((step) => inheritedOperations(step, this.info))
    return { ...outline, operations: [...new Set([...outline.operations, ...inherited])] }
  }

  /** Reads all that `all` goes by, and checks nothing. While its parts stay the same, so does the result. */
  async grounds(): Promise<unknown[]> {
    const files = Object.keys(this.info.workflows).map((name) => loadWorkflow(workflowFile(this.#workspace, name)))
    for (const loaded of files) if (!('fault' in loaded)) await this.readNamed(this.#outlineOf(loaded.workflow))
    return [JSON.stringify(this.info), ...files.map((loaded) => ('fault' in loaded ? loaded.fault : loaded.text))]
  }

  async all(): Promise<CheckedTarget[]> {
    const results: CheckedTarget[] = []
    for (const name of Object.keys(this.info.workflows)) results.push(await this.one({ name }))
    return results
  }

  /** A name that stands for nothing is a problem like any other, so that it hides none of the rest. */
  async named(nameOrFile: string): Promise<CheckedTarget> {
    try {
      return await this.one(findTarget(this.#workspace, nameOrFile))
    } catch (error) {
      return { name: nameOrFile, file: nameOrFile, ...unreadable(messageOf(error)) }
    }
  }

  async one(target: Target): Promise<CheckedTarget> {
    const { name, file } = target
    const known = file ? undefined : this.#checked.get(name)
    if (typeof known === 'object') return known
    const loaded = loadWorkflow(file ?? workflowFile(this.#workspace, name))
    const outline = 'fault' in loaded ? { ...NOT_LOADED } : this.#outlineOf(loaded.workflow)
    if (!file) {
      this.info.workflows[name] = outline
      this.#checked.set(name, 'under way')
    }
    await this.readNamed(outline)
    for (const called of outline.calls) {
      if (Object.hasOwn(this.info.workflows, called) && !this.#checked.has(called)) await this.one({ name: called })
    }

    const info =
      this.#withSamples && !('fault' in loaded)
        ? { ...this.info, samples: await fileSamples(this.#workspace, loaded.workflow) }
        : this.info
    const checked = {
      ...target,
      ...('fault' in loaded ? unreadable(loaded.fault) : await checkWorkflow(name, loaded.parsed, info)),
    }
    if (!file && !isWorkflowName(name))
      checked.problems.unshift(...unreadable(`Rename this workflow. ${NAME_HELP}`).problems)
    outline.hasErrors = checked.problems.some(isError)
    if (!file) this.#checked.set(name, checked)
    return checked
  }
}
