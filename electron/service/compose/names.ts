import { Refusal } from '#shared/errors.ts'
import { isWorkflowName, NAME_HELP, toName, unusedName } from '#shared/flow/file/name.ts'
import { listChatCommands } from '../../workspace/chat-commands.ts'
import type { Workflows } from '../workflows/workflows.ts'

/** Leaves room for a number. */
const LONGEST_STEM = 58

/** `wanted`, or the nearest name that no workflow, saved or not, and no chat command has in any letter case. */
export function freeName(workflows: Workflows, workspace: string, wanted: string): string {
  if (!isWorkflowName(wanted)) throw new Refusal(NAME_HELP)
  const names = [...workflows.takenNames(workspace), ...listChatCommands(workspace).map(({ name }) => name)]
  const taken = new Set(names.map((name) => name.toLowerCase()))
  return taken.has(wanted) ? unusedName(toName(wanted.slice(0, LONGEST_STEM)), taken) : wanted
}
