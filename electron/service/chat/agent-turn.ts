import { AGENT_TURN } from '#shared/chat.ts'
import type { Workflow } from '#shared/flow/file/workflow.ts'
import type { RunStart } from '#shared/run/events.ts'
import type { Message } from '#shared/run/model-calls.ts'
import { clipped } from '#shared/wording.ts'
import { redactText } from '../../agents/redaction.ts'
import { newId } from '../../engine/execution/ids.ts'
import { activeAgent, readSettings, workspaceMode } from '../../workspace/settings.ts'
import { runnableWorkflows } from '../runs/callable-workflows.ts'
import { WorkspaceCheck } from '../workflows/checking.ts'

const LONGEST_PURPOSE = 4000

/** A message to the active agent, as a run of one step. The message is its input, so nothing in it is a template. */
export async function prepareAgentTurn(workspace: string, message: string, history: Message[]): Promise<RunStart> {
  const settings = readSettings()
  const [agent, mode] = [activeAgent(settings, workspace), workspaceMode(settings, workspace)]
  const workflow: Workflow = {
    // The reviewer weighs each action against this.
    description: `A chat, in which the user has just written: ${clipped(redactText(message), LONGEST_PURPOSE)}`,
    mode,
    nodes: [
      {
        id: 'reply',
        type: 'agent',
        title: agent ?? 'Agent',
        settings: { instructions: 'Answer the user.', ...(agent && { agent }) },
      },
    ],
    edges: [],
  }
  const offered = await runnableWorkflows(new WorkspaceCheck(workspace))
  return {
    run: newId(),
    at: Date.now(),
    workspace,
    workflow: AGENT_TURN,
    workflows: { [AGENT_TURN]: workflow },
    offered,
    history,
    origin: 'chat',
    input: message,
    inputs: {},
    mode,
    modeReason: 'A chat has the workspace’s mode.',
    rules: { allow: [], ask: [], deny: [] },
    facts: {},
  }
}
