import { hash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { actionOf, runBy, serverOf } from '#shared/agents/tools.ts'
import { connectionPath } from '#shared/connections/connection.ts'
import { hasTemplate } from '#shared/expr/template.ts'
import { WORKFLOW_FOLDER, WORKFLOW_SUFFIX } from '#shared/flow/file/name.ts'
import type { Step } from '#shared/flow/file/workflow.ts'
import { behaviourOf, outlineOf } from '#shared/flow/graph/outline.ts'
import { isCode } from '#shared/functions/module-names.ts'
import { splitOperationKey } from '#shared/openapi/operation.ts'
import { asksAModel, connectionsOf, runsAnAgent, sourceFilesOf } from '#shared/steps/traits.ts'
import { triggerPath } from '#shared/triggers/file.ts'
import { isObject, own } from '#shared/value.ts'
import { routeOf } from '../../connectors/connections/descriptions.ts'
import { readMcpConfig } from '../../connectors/mcp/config.ts'
import { findScript, listSkills } from '../../connectors/scripts/skills.ts'
import type { TriggerId } from '../../store/triggers.ts'
import { standsFor } from '../../workspace/agent-faults.ts'
import { type ListedFile, listAgentFiles } from '../../workspace/agent-files.ts'
import { loadConnectionFile } from '../../workspace/connection-files.ts'
import { fileInWorkspace } from '../../workspace/paths.ts'
import { activeAgent } from '../../workspace/settings.ts'
import { loadTrigger } from '../../workspace/trigger-files.ts'
import {
  type LoadedWorkflow,
  loadWorkflow,
  withCodesAsNumbers,
  workflowFile,
  workflowNames,
} from '../../workspace/workflow-files.ts'
import { importsOf } from '../workflows/source-files.ts'
import { settingsOrDefaults } from '../workflows/workspace-info.ts'

// All that decides what a trigger does. Each part has a digest, under its path or else the words that a notice uses.

export const GONE = 'gone'
const UNREADABLE = 'unreadable'

export function workflowPath(name: string): string {
  return `${WORKFLOW_FOLDER}/${name}${WORKFLOW_SUFFIX}`
}

/** A checkout may change line ends, and an editor add a mark or a last line break. */
export function textDigest(text: string): string {
  return hash('sha256', text.replaceAll('\r\n', '\n').trim())
}

function dataDigest(data: unknown): string {
  const inOrder = (_key: string, value: unknown): unknown =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value
  return hash('sha256', JSON.stringify(data, inOrder))
}

const workflowDigests = new WeakMap<LoadedWorkflow, string>()

export function workflowDigest(loaded: LoadedWorkflow): string {
  if ('fault' in loaded) return UNREADABLE
  const digest = workflowDigests.get(loaded) ?? dataDigest([loaded.isWhole, behaviourOf(withCodesAsNumbers(loaded))])
  workflowDigests.set(loaded, digest)
  return digest
}

function codeDigest(find: () => string): string {
  try {
    const file = find()
    return fs.statSync(file).isFile() ? textDigest(fs.readFileSync(file, 'utf8')) : UNREADABLE
  } catch {
    return GONE
  }
}

function agentFilesDigest(files: ListedFile[]): string {
  return dataDigest(
    files.map(({ name, values, body, problems }) => [name, { ...values, description: null }, body, problems.length]),
  )
}

class Dependencies {
  readonly digests = new Map<string, string>()
  readonly #workspace: string

  constructor({ workspace, name }: TriggerId) {
    this.#workspace = workspace
    const { text, workflow, source } = loadTrigger(workspace, name)
    this.#addFile(triggerPath(name), () => (text === null ? UNREADABLE : textDigest(text)))
    if (workflow !== undefined) this.#addWorkflow(workflow)
    for (const connection of source?.needs.connections ?? []) this.#addConnection(connection)
  }

  /** False if it was there already. */
  #add(place: string, digest: () => string): boolean {
    if (this.digests.has(place)) return false
    this.digests.set(place, digest())
    return true
  }

  #addFile(place: string, digest: () => string): boolean {
    return this.#add(place, () => (fs.existsSync(path.join(this.#workspace, place)) ? digest() : GONE))
  }

  #addWorkflow(name: string): void {
    const loaded = /[/\\\0]/.test(name) ? { fault: '' } : loadWorkflow(workflowFile(this.#workspace, name))
    if (!this.#addFile(workflowPath(name), () => workflowDigest(loaded)) || 'fault' in loaded) return
    const { calls, modules, operations, effects } = outlineOf(loaded.workflow)
    for (const called of calls) this.#addWorkflow(called)
    for (const module of modules) this.#addModule(module)
    for (const connection of loaded.workflow.nodes.flatMap(connectionsOf)) this.#addConnection(connection)
    for (const key of operations) this.#addAction(...splitOperationKey(key))
    for (const { kind, target } of effects) {
      if (kind === 'script' && !hasTemplate(target)) this.#addScript(target)
      if (kind === 'mcp') this.#addServer(target.split(':')[0] ?? '')
    }
    this.#addModelSteps(loaded.workflow.nodes.filter(asksAModel))
  }

  /** JSON that it imports is data, like any file that a step reads. */
  #addModule(module: string): void {
    const digestOf = (place: string): string => codeDigest(() => fileInWorkspace(this.#workspace, place).file)
    this.#add(module, () => digestOf(module))
    this.#add(`Code that ${module} imports`, () =>
      dataDigest(importsOf(this.#workspace, module).filter(isCode).map(digestOf)),
    )
  }

  /** As it is written, so that a new version of an app's defaults switches no worker off. */
  #addConnection(name: string): void {
    this.#addFile(connectionPath(name), () => {
      const { written } = loadConnectionFile(this.#workspace, name)
      return written ? dataDigest(written) : UNREADABLE
    })
  }

  /** An edit of a description's file could make it another request altogether. */
  #addAction(connection: string, id: string): void {
    this.#addConnection(connection)
    this.#add(`The action ${id} of ${connection}`, () => textDigest(routeOf(this.#workspace, connection, id)))
  }

  #addScript(target: string): void {
    const [skill = '', script = ''] = target.split('/')
    this.#add(`The script ${target}`, () => codeDigest(() => findScript(this.#workspace, skill, script).file))
  }

  #addServer(name: string): void {
    this.#add(`The MCP server ${name}`, () => {
      const { servers, problems } = readMcpConfig(this.#workspace)
      const server = own(servers, name)
      return server ? dataDigest(server) : problems.some(({ server = name }) => server === name) ? UNREADABLE : GONE
    })
  }

  #addModelSteps(steps: Step[]): void {
    if (steps.length === 0) return
    const workspace = this.#workspace
    // These hold though no step names them, so one that is added or deleted counts too.
    this.#add('A guardrail', () => agentFilesDigest(listAgentFiles(workspace, 'guardrails')))
    const [active, agents] = [activeAgent(settingsOrDefaults(), workspace), listAgentFiles(workspace, 'agents')]
    const tools = new Set<string>()
    for (const step of steps.filter(runsAnAgent)) {
      this.#add('A rule that is judged after every answer', () =>
        agentFilesDigest(listAgentFiles(workspace, 'rules').filter((rule) => standsFor(rule).length > 0)),
      )
      for (const [kind, name] of sourceFilesOf(step, active))
        if (kind === 'agents' || kind === 'skills' || kind === 'rules') this.#addAgentFile(kind, name)
      const { agent = active, tools: narrowed } = step.settings
      for (const tool of agents.find(({ name }) => name === agent)?.values.tools ?? [])
        if (!Array.isArray(narrowed) || narrowed.includes(tool)) tools.add(tool)
      for (const tool of Array.isArray(narrowed) ? narrowed.map(String) : [])
        if (agent === undefined || actionOf(tool)) tools.add(tool)
    }
    for (const tool of tools) this.#addTool(tool)
  }

  #addAgentFile(kind: 'agents' | 'skills' | 'rules', name: string): void {
    this.#add(`The ${kind.slice(0, -1)} ${name}`, () => {
      const files = listAgentFiles(this.#workspace, kind).filter((file) => file.name === name)
      return files.length > 0 ? agentFilesDigest(files) : GONE
    })
  }

  #addTool(tool: string): void {
    const server = serverOf(tool)
    if (server) this.#addServer(server)
    const action = actionOf(tool)
    if (action) this.#addAction(...action)
    if (runBy(tool) === 'workflows') for (const name of workflowNames(this.#workspace)) this.#addWorkflow(name)
    if (runBy(tool) === 'scripts')
      for (const { name, scripts } of listSkills(this.#workspace))
        for (const script of scripts) this.#addScript(`${name}/${script}`)
  }
}

export function digestsOf(trigger: TriggerId): Record<string, string> {
  return Object.fromEntries(new Dependencies(trigger).digests)
}
