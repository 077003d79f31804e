import type { Connections } from '../../connections/connection.ts'
import type { Failure } from '../../errors.ts'
import type { Signature } from '../../functions/signature.ts'
import type { OperationEntry } from '../../openapi/operation.ts'
import type { Effect } from '../../permissions/effects.ts'
import type { Field } from '../../schema/fields.ts'
import type { Shape } from '../../schema/shape.ts'

/** A workflow as its callers see it. Its effects are its own, without those of the workflows that it calls. */
export interface Outline {
  inputs: Field[]
  calls: string[]
  modules: string[]
  /** By `operationKey`. */
  operations: string[]
  effects: Effect[]
  hasUsualTools?: boolean
  answersCaller?: boolean
  hasErrors?: boolean
}

/** An agent, skill, rule or guardrail that cannot be used as it is written. */
export interface FaultyFile {
  kind: 'agents' | 'skills' | 'rules' | 'guardrails'
  name: string
  message: string
  /** The agents whose steps use it without naming it. */
  standsFor: 'all' | string[]
}

/** What the checker knows of the workspace around a workflow. */
export interface WorkspaceInfo {
  workflows: Record<string, Outline>
  agents: string[]
  rules: string[]
  /** The agent of a step that names none. */
  activeAgent?: string
  /** By agent, the actions among the tools in its file, as `operationKey`s. */
  agentActions?: Record<string, string[]>
  faultyFiles?: FaultyFile[]
  /** Each skill's scripts. */
  skills: Record<string, string[]>
  connections: Connections
  /** Each MCP server's problem, or null. */
  servers: Record<string, string | null>
  /** Why `.mcp.json` cannot be read at all. */
  serversFault?: string
  /** The functions of the modules that were asked for, or why one cannot be read. */
  modules: Record<string, Signature[] | Failure>
  /** Those of the connections' operations that were asked for, by `operationKey`. */
  operations: Record<string, OperationEntry>
  /** By their variables: those that are set, and those that a workspace may not name. */
  secrets: { set: string[]; reserved: string[] }
  mailAccounts: string[]
  /** By step, what the data of the workflow in hand was in a pin, in the last run, or in the file that it reads. */
  samples?: Record<string, Shape>
}

export const EMPTY_WORKSPACE: WorkspaceInfo = {
  workflows: {},
  agents: [],
  rules: [],
  skills: {},
  connections: {},
  servers: {},
  modules: {},
  operations: {},
  secrets: { set: [], reserved: [] },
  mailAccounts: [],
}
