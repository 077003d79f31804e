import { z } from 'zod'
import { actionOf, checks, serverOf, toolChecks } from '../agents/tools.ts'
import { messageOf } from '../errors.ts'
import { nearestValue } from '../flow/check/fixes.ts'
import type { FaultyFile, WorkspaceInfo } from '../flow/check/workspace-info.ts'
import { operationKey } from '../openapi/operation.ts'
import { text, textOr } from '../schema/schemas.ts'
import { naming, pick, plainText, type Setting, templatedText, type ValuesOf } from '../schema/setting.ts'
import { NUMBER, recordOf, type Shape } from '../schema/shape.ts'
import { parseTypeText } from '../schema/type-text.ts'
import { MODEL_HELP, splitModel } from '../settings.ts'
import type { KeyPath } from '../value.ts'
import { own } from '../value.ts'
import { suggestion } from '../wording.ts'
import { type CheckContext, none, type SourceFile } from './definition.ts'

// What the steps that ask a model have in common.

const GATE_HELP = 'needs a number from 0 to 1, or true.'

export const model = plainText({ label: 'Model', placeholder: 'The one in Settings' }, 'model')

export const memory: Setting<string> = {
  ...templatedText({
    label: 'Memory',
    help: 'Goes on with the conversation that this workflow keeps under this key, such as a customer’s address.',
    placeholder: 'None',
  }),
  // As a key, either would have everyone share one conversation.
  schema: text.superRefine((key, context) => {
    if (/^(true|false|yes|no|on|off|none)$/i.test(key.trim()))
      context.addIssue(
        'needs a key for the conversation, such as chat or {{ inputs.address }}. For none, leave it out.',
      )
    else if (/^(input|item|(inputs|incoming|item|parent_item|run|state|steps|trigger)\.[\w.]+)$/.test(key.trim()))
      context.addIssue(`would be the same key in every run. Write {{ ${key.trim()} }}.`)
  }),
}

export const confidenceGate: Setting<number | boolean> = {
  label: 'Confidence gate',
  help: 'The model says how sure it is, from 0 to 1. Below the threshold, a person is asked.',
  control: 'gate',
  schema: z.union([z.boolean(), z.number().min(0, GATE_HELP).max(1, GATE_HELP)], GATE_HELP),
}

const output: Setting<string> = {
  ...plainText(
    { label: 'Output type', help: 'The answer must be JSON of this type.', placeholder: '{title: string}' },
    'code',
  ),
  schema: textOr('needs a type as text. Put quotes around one that begins with { or [.').superRefine(
    (typeText, context) => {
      try {
        parseTypeText(typeText)
      } catch (error) {
        context.addIssue(`is wrong: ${messageOf(error)}`)
      }
    },
  ),
}

export const AGENT_SETTINGS = {
  agent: naming(
    'agents',
    pick({ label: 'Agent', placeholder: 'The active one' }, (_, { agents }) => agents),
  ),
  model: { ...model, placeholder: 'The agent’s, or the default' },
  skills: naming(
    'skills',
    checks({ label: 'Skills', placeholder: 'None' }, (_, { skills }) => Object.keys(skills)),
  ),
  rules: naming(
    'rules',
    checks({ label: 'Rules', placeholder: 'None' }, (_, { rules }) => rules),
  ),
  tools: toolChecks({ label: 'Tools', help: 'What the model may use. With an agent, only those that it has.' }),
  output,
  memory,
  confidence_gate: confidenceGate,
}

export type AgentSettings = ValuesOf<typeof AGENT_SETTINGS>

export type AgentsInfo = Pick<WorkspaceInfo, 'activeAgent' | 'agentActions'>

/** The operations that a step with no `tools` of its own has from its agent's file. */
export function actionsOfAgent(
  { agent, tools }: AgentSettings,
  { activeAgent, agentActions = {} }: AgentsInfo,
): string[] {
  return tools ? [] : (own(agentActions, agent ?? activeAgent ?? '') ?? [])
}

/** `kinds` are the files that the step uses without naming them. */
export function checkAgentSettings(
  settings: AgentSettings,
  { info, complain, warn }: CheckContext,
  kinds: readonly FaultyFile['kind'][] = ['agents', 'rules', 'guardrails'],
): void {
  const faulty = new Set(info.faultyFiles)
  const need = (path: KeyPath, noun: string, name: string | undefined, known: string[]): void => {
    if (name === undefined) return
    const file = faulty.values().find((one) => one.kind === `${noun}s` && one.name === name)
    if (!known.includes(name))
      complain(path, `There is no ${noun} "${name}".${suggestion(name, known)}`, nearestValue(known))
    else if (file && faulty.delete(file)) complain(path, file.message)
  }
  if (settings.model && !splitModel(settings.model)) complain(['model'], `"model" ${MODEL_HELP}`)
  need(['agent'], 'agent', settings.agent, info.agents)
  for (const [at, name] of (settings.skills ?? []).entries())
    need(['skills', at], 'skill', name, Object.keys(info.skills))
  for (const [at, name] of (settings.rules ?? []).entries()) need(['rules', at], 'rule', name, info.rules)
  for (const [at, name] of (settings.tools ?? []).entries()) {
    need(['tools', at], 'MCP server', serverOf(name), Object.keys(info.servers))
    const action = actionOf(name)
    const entry = action && own(info.operations, operationKey(...action))
    if (entry?.fault) (entry.isUnfetched ? warn : complain)(['tools', at], entry.fault)
  }

  // Only warnings, since nothing in the workflow is wrong, and a run may never reach this step.
  const agent = settings.agent ?? info.activeAgent
  for (const { kind, name, standsFor, message } of faulty) {
    const isUsed = kind === 'agents' ? name === agent : standsFor === 'all' || standsFor.some((one) => one === agent)
    if (isUsed && kinds.includes(kind)) warn([], `This step will fail until a file is mended. ${message}`)
  }
}

export function isGated(gate: number | boolean | undefined): boolean {
  return gate !== undefined && gate !== false
}

/** A step's data, given the shape of the result that it asks for. */
export function gatedShape(result: Shape | undefined, gate: number | boolean | undefined): Shape | undefined {
  if (!result || !isGated(gate)) return result
  if (result.kind === 'record') return { ...result, fields: { ...result.fields, confidence: NUMBER } }
  return result.kind === 'unknown' || result.kind === 'union' ? undefined : recordOf({ result, confidence: NUMBER })
}

function agentFiles(
  { agent, skills = [], rules = [], tools = [] }: AgentSettings,
  active: string | undefined,
): SourceFile[] {
  const named = agent ?? active
  return [
    ...(named === undefined ? [] : [named]).map((name): SourceFile => ['agents', name]),
    ...skills.map((name): SourceFile => ['skills', name]),
    ...rules.map((name): SourceFile => ['rules', name]),
    ...tools.map(actionOf).flatMap((action): SourceFile[] => (action ? [['connection', ...action]] : [])),
  ]
}

/** Spread into the definition of a step with `AGENT_SETTINGS`. What its tools do is known only in the run. */
export const AGENT_STEP = {
  input: 'reads',
  output: 'new',
  touches: 'model',
  effects: none,
  changes: none,
  sourceFiles: agentFiles,
  dataShape: ({ output: typeText, confidence_gate }: AgentSettings) =>
    gatedShape(typeText === undefined ? undefined : parseTypeText(typeText), confidence_gate),
  check: checkAgentSettings,
} as const
