import type { SlashCommand } from '#shared/chat.ts'
import { isError } from '#shared/flow/check/check.ts'
import { listChatCommands } from '../../workspace/chat-commands.ts'
import { WorkspaceCheck } from '../workflows/checking.ts'

/** Workflows and Markdown commands, by name. A workflow hides a command of its name. */
export async function slashCommands(workspace: string): Promise<SlashCommand[]> {
  const workflows = (await new WorkspaceCheck(workspace).all()).map(
    ({ name, workflow, problems }): SlashCommand => ({
      name,
      kind: 'workflow',
      description: workflow?.description ?? workflow?.title ?? '',
      inputs: workflow?.inputs ?? [],
      problem: problems.find(isError)?.message ?? null,
    }),
  )
  const commands = listChatCommands(workspace)
    .filter(({ name }) => !workflows.some((workflow) => workflow.name === name))
    .map(
      ({ name, description, problem }): SlashCommand => ({ name, kind: 'command', description, inputs: [], problem }),
    )
  return [...workflows, ...commands].sort((a, b) => a.name.localeCompare(b.name))
}
