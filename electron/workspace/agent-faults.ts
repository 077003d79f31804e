import { AGENT_FILE_KINDS, type AgentFileKind } from '#shared/agents/files.ts'
import { messageOf } from '#shared/errors.ts'
import type { FaultyFile } from '#shared/flow/check/workspace-info.ts'
import { findAgentFile, type ListedFile, listAgentFiles } from './agent-files.ts'

/** The agents whose every answer a rule is judged on, though no step names it. */
export function standsFor({ values: { when, agents = [] }, problems }: ListedFile<'rules'>): FaultyFile['standsFor'] {
  // One that cannot be read might be meant for every answer.
  if (problems.some(({ key }) => key === undefined || key === 'when')) return 'all'
  if (when === undefined) return []
  return agents.length === 0 ? 'all' : agents
}

function faultOf(workspace: string, kind: AgentFileKind, name: string): string | undefined {
  try {
    findAgentFile(workspace, kind, name)
    return undefined
  } catch (error) {
    return messageOf(error)
  }
}

/** The files that a step would refuse to use, each with what the step would say. */
export function faultyAgentFiles(workspace: string): FaultyFile[] {
  return AGENT_FILE_KINDS.flatMap((kind) =>
    [...Map.groupBy(listAgentFiles(workspace, kind), ({ name }) => name)].flatMap(([name, [file, twin]]) => {
      const message = (twin || file?.problems[0]) && faultOf(workspace, kind, name)
      if (!message) return []
      const standing = kind === 'rules' ? standsFor(file as ListedFile<'rules'>) : []
      return { kind, name, message, standsFor: kind === 'guardrails' ? 'all' : standing }
    }),
  )
}
