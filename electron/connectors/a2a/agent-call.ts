import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { SendMessageRequest } from '@a2a-js/sdk'
import type { Client } from '@a2a-js/sdk/client'
import { Refusal, withoutEffect } from '#shared/errors.ts'
import { isObject, type Json } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import type { Site } from '../http/auth.ts'
import type { FetchCall } from '../http/fetch.ts'
import { askingOnce, type WebCall } from '../http/guard.ts'
import { type Mask, withMaskedErrors } from '../masking.ts'
import { findAgent } from './card.ts'
import { type AgentOutcome, type AgentReply, type AgentTask, replyFrom } from './replies.ts'

/** With `task`, it answers that task's question. */
export type AgentMessage = { text: string; data?: Json; skill?: string; task?: AgentTask }

export interface AgentCall extends FetchCall {
  /** Asked once the signal has fired. True leaves the task running, for a run that will be taken up again. */
  willResume?(): boolean
}

type Connect = (signal: AbortSignal) => Promise<Client>

const FIRST_POLL_MS = 50
const LONGEST_POLL_MS = 3000
const MOST_MISSED_POLLS = 4
const STALE_QUESTION_MS = 5000
const CANCEL_MS = 800

/** Returns as soon as the agent has taken the message. A `working` reply is for `waitForAgent`. */
export function sendToAgent(agent: Site, message: AgentMessage, call: AgentCall): Promise<AgentReply> {
  const { mask, signal } = call
  let mayHaveArrived = false
  const onPosted = (): void => {
    mayHaveArrived = true
  }
  return withAgent<AgentReply>(agent, message.task, { ...call, onPosted }, async (client) => {
    const result = await client.sendMessage(requestFor(message), { signal }).catch((error) => fail(error, mask))
    const reply = replyFrom(result, mask)
    return message.task && repeatsQuestion(reply, message.task) ? { state: 'working', task: message.task } : reply
  }).catch((error: unknown) => Promise.reject(withoutEffect(error, !mayHaveArrived)))
}

/** It only reads, so it is safe to repeat after a crash. */
export function waitForAgent(agent: Site, task: AgentTask, call: AgentCall): Promise<AgentOutcome> {
  const { mask, signal } = call
  return withAgent(agent, task, call, async (client) => {
    const staleUntil = Date.now() + STALE_QUESTION_MS
    let missed = 0
    for (let pause = FIRST_POLL_MS; ; pause = Math.min(pause * 1.5, LONGEST_POLL_MS)) {
      await sleep(pause, undefined, { signal })
      const result = await client.getTask({ tenant: '', id: task.taskId }, { signal }).catch((error: unknown) => {
        // One lost poll should not cost a task that may have run for an hour.
        const mayPass = error instanceof Error && !(error instanceof Refusal)
        return mayPass && ++missed <= MOST_MISSED_POLLS ? undefined : fail(error, mask)
      })
      if (!result) continue
      missed = 0
      const reply = replyFrom(result, mask)
      if (reply.state !== 'working' && !(repeatsQuestion(reply, task) && Date.now() < staleUntil)) return reply
    }
  })
}

/** For a task that nothing is waiting on, such as one whose question was withdrawn. */
export function cancelAgentTask(agent: Site, { taskId }: AgentTask, call: WebCall): Promise<void> {
  return withAgent(agent, undefined, call, async (client) => {
    await client.cancelTask({ tenant: '', id: taskId, metadata: undefined }).catch((error) => fail(error, call.mask))
  })
}

async function withAgent<T>(
  agent: Site,
  task: AgentTask | undefined,
  call: AgentCall,
  work: (client: Client) => Promise<T>,
): Promise<T> {
  const { mask, signal } = call
  const guard = askingOnce(call.guard)
  let connect: Connect | undefined
  try {
    return await withMaskedErrors(call, async () => {
      connect = await findAgent(agent, { ...call, guard })
      return work(await connect(signal))
    })
  } catch (error) {
    if (task && signal.aborted && !call.willResume?.()) {
      const brief = AbortSignal.timeout(CANCEL_MS)
      // Stop does not depend on whether the agent listens.
      await Promise.resolve(connect ?? findAgent(agent, { guard, mask, signal: brief }))
        .then((found) => found(brief))
        .then((client) => client.cancelTask({ tenant: '', id: task.taskId, metadata: undefined }))
        .catch(() => undefined)
    }
    throw error
  }
}

/** Just after an answer, a task may still show the question that was answered. */
function repeatsQuestion(reply: AgentReply, { questionId }: AgentTask): boolean {
  return reply.state === 'input-required' && reply.task.questionId === questionId
}

function requestFor({ text, data = null, skill, task }: AgentMessage): SendMessageRequest {
  const kept = isObject(data) ? Object.fromEntries(Object.entries(data).filter(([, value]) => value !== null)) : data
  const parts = [...(text !== '' || kept === null ? [{ text }] : []), ...(kept === null ? [] : [{ data: kept }])]
  return SendMessageRequest.fromJSON({
    message: {
      messageId: randomUUID(),
      role: 'ROLE_USER',
      parts,
      taskId: task?.taskId,
      contextId: task?.contextId,
      // The protocol has no field for the skill.
      metadata: skill ? { skill } : undefined,
    },
    configuration: { returnImmediately: true },
  })
}

function fail(error: unknown, mask: Mask): never {
  if (error instanceof Refusal || !(error instanceof Error)) throw error
  // The parser quotes a piece of the reply, which may be a piece of a secret.
  const said = error instanceof SyntaxError ? 'its reply is not JSON.' : excerpt(mask.text(error.message), 500)
  throw new Error(`The call to the agent failed: ${said}`)
}
