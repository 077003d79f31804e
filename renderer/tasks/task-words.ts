import type { TaskSummary } from '#shared/api.ts'
import { AGENT_TURN, runName } from '#shared/chat.ts'
import { taskStepText } from '#shared/run/receipt-text.ts'
import { folderName } from '../core/location.ts'

export function taskPlace(task: TaskSummary): string {
  const [{ workflow, workspace }, step] = [task, taskStepText(task)]
  return `${folderName(workspace)} · ${runName(workflow)}${step && workflow !== AGENT_TURN ? ` › ${step}` : ''}`
}

/** Tasks are alike if one step of one workflow asks them, for the same kind of reason. */
export function areAlike(a: TaskSummary, b: TaskSummary): boolean {
  return a.workspace === b.workspace && a.workflow === b.workflow && a.step === b.step && a.kind === b.kind
}
