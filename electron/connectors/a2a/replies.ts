import { type Message, type Part, Role, type Task, TaskState } from '@a2a-js/sdk'
import { Refusal } from '#shared/errors.ts'
import { type Json, jsonOf, type Value } from '#shared/value.ts'
import { clipped } from '#shared/wording.ts'
import type { Mask } from '../masking.ts'

/** `questionId` is the message in which the agent last asked for input. */
export type AgentTask = { taskId: string; contextId: string; questionId?: string }

export type AgentOutcome =
  ({ state: 'done' } & Value) | { state: 'input-required'; question: string; data: Json; task: AgentTask }

export type AgentReply = AgentOutcome | { state: 'working'; task: AgentTask }

function valueFrom(parts: Part[], mask: Mask): Value {
  const text = parts
    .flatMap(({ content }) => (content?.$case === 'text' || content?.$case === 'url' ? content.value : []))
    .join('\n')
  const dataParts = parts.flatMap(({ content }): Json[] => (content?.$case === 'data' ? [content.value ?? null] : []))
  const data = mask.json(dataParts.length > 1 ? dataParts : (dataParts[0] ?? jsonOf(text)))
  return { text: text === '' && data !== null ? JSON.stringify(data) : mask.text(text), data }
}

/** Its artifacts, or else the last thing that the agent said. */
function resultOf({ artifacts, status, history }: Task): Part[] {
  const parts = artifacts.flatMap((artifact) => artifact.parts)
  const said = status?.message?.parts
  if (parts.length === 0) return said ?? history.findLast(({ role }) => role === Role.ROLE_AGENT)?.parts ?? []
  return parts.some(({ content }) => content?.$case === 'text') ? parts : [...(said ?? []), ...parts]
}

/** The SDK resolves with a task that has failed. Here that throws. */
export function replyFrom(result: Message | Task, mask: Mask): AgentReply {
  if ('messageId' in result) return { state: 'done', ...valueFrom(result.parts, mask) }
  const task = { taskId: mask.text(result.id), contextId: mask.text(result.contextId) }
  const message = result.status?.message
  const { text, data } = valueFrom(message?.parts ?? [], mask)
  const reason = text ? `: ${clipped(text, 2000)}` : '.'
  switch (result.status?.state) {
    case TaskState.TASK_STATE_SUBMITTED:
    case TaskState.TASK_STATE_WORKING:
      return { state: 'working', task }
    case TaskState.TASK_STATE_COMPLETED:
      return { state: 'done', ...valueFrom(resultOf(result), mask) }
    case TaskState.TASK_STATE_INPUT_REQUIRED: {
      const question = text || 'The agent needs more input.'
      const questionId = mask.text(message?.messageId ?? '')
      return { state: 'input-required', question, data, task: { ...task, questionId } }
    }
    case TaskState.TASK_STATE_FAILED:
      throw new Error(`The agent’s task failed${reason}`)
    case TaskState.TASK_STATE_CANCELED:
      throw new Error(`The agent’s task was cancelled${reason}`)
    case TaskState.TASK_STATE_REJECTED:
      throw new Refusal(`The agent rejected the task${reason}`)
    case TaskState.TASK_STATE_AUTH_REQUIRED:
      throw new Refusal(`The agent needs credentials, which go in the step’s "auth"${reason}`)
    default:
      throw new Error(`The agent’s task is in no known state${reason}`)
  }
}
