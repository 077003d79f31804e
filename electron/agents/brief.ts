import { USUAL_TURNS } from '#shared/agents/files.ts'
import { USUAL_CHAT_TOOLS, USUAL_TOOLS } from '#shared/agents/tools.ts'
import type { StepContext } from '#shared/run/context.ts'
import type { AgentSettings } from '#shared/steps/model-settings.ts'
import { standsFor } from '../workspace/agent-faults.ts'
import { findAgentFile, listAgentFiles, refuseFaulty } from '../workspace/agent-files.ts'
import { activeAgent } from '../workspace/settings.ts'
import { enclosed } from './enclosed.ts'
import { type Guardrail, readGuardrails } from './guardrails.ts'
import { lines, stock } from './prompt.ts'
import type { Rule } from './rules.ts'

/** What the workspace's files say to a step. It is recorded, so that a turn goes on as it began. */
export type Brief = {
  /** The agent's own prompt, and then the skills. */
  prompts: string[]
  /** Stepwell's own lines in those. A brief that an earlier version recorded has none. */
  stock?: string[]
  model?: string
  tools: string[]
  temperature?: number
  maxTokens?: number
  maxTurns: number
  rules: Rule[]
  guardrails: Guardrail[]
}

function readRules(workspace: string, named: string[], agent: string | undefined): Rule[] {
  const standing = listAgentFiles(workspace, 'rules').filter((rule) => {
    const agents = standsFor(rule)
    return agents === 'all' || agents.some((name) => name === agent)
  })
  return [...new Set([...standing.map((file) => refuseFaulty(file).name), ...named])].map((name) => {
    const { values, body } = findAgentFile(workspace, 'rules', name)
    return { name, action: values.action ?? 'warn', text: body }
  })
}

export function readBrief(
  context: StepContext,
  { agent: named, model, tools: ticked, skills = [], rules = [] }: AgentSettings,
): Brief {
  const { workspace } = context
  const settings = context.settings()
  const name = named ?? activeAgent(settings, workspace)
  const agent = name === undefined ? undefined : findAgentFile(workspace, 'agents', name)
  const usualTools = context.history ? USUAL_CHAT_TOOLS : USUAL_TOOLS
  const { default_model, temperature, max_tokens, max_turns = USUAL_TURNS } = agent?.values ?? {}
  // Only an agent's file bounds a step's tools.
  const tools = (agent ? agent.values.tools : ticked) ?? usualTools
  const skillPrompts = skills.map((skill) => {
    const { path, body } = findAgentFile(workspace, 'skills', skill)
    return lines(stock(`Follow the skill "${skill}", from ${path}:`), enclosed('skill', body))
  })
  return {
    prompts: [...(agent?.body ? [agent.body] : []), ...skillPrompts.map(({ text }) => text)],
    stock: skillPrompts.flatMap((prompt) => prompt.stock),
    model: model ?? default_model ?? settings.model,
    tools: [...tools],
    temperature,
    maxTokens: max_tokens,
    maxTurns: max_turns,
    rules: readRules(workspace, rules, name),
    guardrails: readGuardrails(workspace),
  }
}
