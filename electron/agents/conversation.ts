import { setTimeout as sleep } from 'node:timers/promises'
import { Refusal } from '#shared/errors.ts'
import type { ModelWork, StepContext } from '#shared/run/context.ts'
import {
  AFTER_REMARK,
  type CallRecord,
  errorOf,
  type Fault,
  isWholeEnding,
  type Message,
  type PromptHead,
  type Reply,
} from '#shared/run/model-calls.ts'
import { isSame } from '#shared/value.ts'
import type { Attachments } from './attachments.ts'
import { BusyTries, CUT_OFF } from './busy-tries.ts'
import { findModel } from './models.ts'
import { paceOf } from './pace.ts'
import { estimateCost, usageOfCutOff } from './prices.ts'
import { redactReply } from './redaction.ts'

const CROWDED: Fault = {
  kind: 'refused',
  message: 'The reply was cut off, and what is remembered may have left it no room.',
  cause: { code: 'prompt_too_long', details: {} },
}

/** What a conversation needs of a step's context, which is little enough to be had outside a run. */
export type ModelContext = Pick<
  StepContext,
  'signal' | 'settings' | 'stream' | 'clearStream' | 'hasRetry' | 'hasCostLimit' | 'recordModelCall'
>

export interface Setup extends Partial<PromptHead> {
  /** What its records' names begin with. */
  name: string
  model: string | undefined
  system: string
  /** Stepwell's own lines in `system`. */
  stock?: string[]
  /** What was said before its first message. Unlike `recalled`, all of it has to fit. */
  history?: Message[]
  /** Without it, a file's record in a message stays text. */
  attachments?: Attachments
  temperature?: number
  maxTokens?: number
  /** Whether the person watching sees replies as they are written. */
  isShown?: boolean
  /** Whether secrets are taken out of replies as they come, so that none is stored. */
  redacts?: boolean
}

/** The calls that share one growing prompt. Each is recorded, whole or not, since even half a reply is paid for. */
export class Conversation {
  readonly #context: ModelContext
  readonly #setup: Setup
  readonly #messages: Message[]
  readonly #stock: Set<string>
  #head: PromptHead
  /** A reply that is cut off is paid for, so only the first is put down to memory. */
  #wasCrowded = false
  /** Whether a secret was taken out of the latest reply. */
  wasRedacted = false
  /** How much of the prompt the records so far hold. */
  #kept: { calls: number; messages: number; head: PromptHead | null } = { calls: 0, messages: 0, head: null }

  constructor(context: ModelContext, setup: Setup) {
    this.#context = context
    this.#setup = setup
    this.#messages = [...(setup.history ?? [])]
    this.#stock = new Set(setup.stock)
    this.#head = { system: setup.system, tools: setup.tools ?? [], schema: setup.schema ?? null }
    if (setup.recalled?.length) this.#head.recalled = setup.recalled
  }

  /** Tells this conversation's replies apart, in the names of what follows from them. */
  get calls(): number {
    return this.#kept.calls
  }

  /** All that the model has before it, what is remembered included. */
  get messages(): Message[] {
    return [...(this.#head.recalled ?? []), ...this.#messages]
  }

  /** Gives the model's whole reply, or fails. `stock` has Stepwell's own lines in the message. */
  async send(message: Message, label: string, stock: readonly string[] = []): Promise<Reply> {
    for (const line of stock) this.#stock.add(line)
    this.#messages.push(message)
    const tries = new BusyTries(this.#context.hasRetry)
    let reply = await this.#call(label, 0)
    while (reply.fault) {
      if (reply.fault.cause?.code === 'prompt_too_long' && this.#leavesOutOldest()) {
        this.#wasCrowded ||= reply.ending === 'length'
        reply = await this.#call(`${label}, with less memory`, 0)
        continue
      }
      if (this.#setup.attachments?.canMend(reply.fault, this.#messages, this.#setup.model)) {
        reply = await this.#call(`${label}, with its PDFs as text`, 0)
        continue
      }
      const delay = tries.delayAfter(reply.fault)
      // Not every server has structured output, and the prompt describes the reply too.
      if (reply.fault.kind === 'unfit' && this.#head.schema) this.#head = { ...this.#head, schema: null }
      else if (delay === undefined) throw errorOf(reply.fault)
      reply = await this.#call(`${label}, again`, delay ?? 0)
    }
    refuseUnfinished(reply, this.#setup.model)
    this.wasRedacted = reply.redacted ?? false
    this.#messages.push({ role: 'assistant', content: reply.parts ?? reply.text })
    return reply
  }

  /** Only the server knows what fits: its list may not say, and a local one is started with a context of any size. */
  #leavesOutOldest(): boolean {
    const { recalled = [] } = this.#head
    if (recalled.length === 0) return false
    const exchanges = recalled.length / 2
    this.#head = { ...this.#head, recalled: recalled.slice(2 * Math.ceil(exchanges / 2)) }
    return true
  }

  async #call(label: string, afterMs: number): Promise<Reply> {
    const [context, kept, head, messages] = [this.#context, this.#kept, this.#head, this.#messages]
    const { name, model: reference, temperature, maxTokens, isShown, redacts, attachments } = this.#setup
    const added = messages.slice(kept.messages)
    const stock = [...this.#stock]
    const work: ModelWork<CallRecord> = async (begin) => {
      if (afterMs > 0) await sleep(afterMs, undefined, { signal: context.signal })
      const model = findModel(reference, context.settings())
      const { recalled = [], ...rest } = head
      const prompt = {
        ...rest,
        messages: [...recalled, ...((await attachments?.into(messages, model)) ?? messages)],
        temperature,
        maxTokens,
      }
      const estimate = context.hasCostLimit ? await estimateCost(model, prompt) : undefined
      const { streamReply } = await import('./stream-reply.ts')
      const sent = {
        label,
        follows: kept.calls > 0 ? `${name}:${kept.calls}` : null,
        head: isSame(head, kept.head) ? null : head,
        added,
        ...(added.some(({ role }) => role === 'user') && { stock }),
      }
      const cutOff = { ...CUT_OFF, ...sent }
      const call = await paceOf(model.provider, model.settings.base_url).call(context.signal, () =>
        streamReply(model, prompt, {
          signal: context.signal,
          begin: () => begin({ value: cutOff, model: model.reference, usage: usageOfCutOff(model) }, estimate),
          onText(piece) {
            if (!isShown) return
            // What a person has read is still there after Stop.
            cutOff.text += piece
            context.stream(piece)
          },
          onReasoning: isShown ? (piece) => context.stream(piece, true) : undefined,
        }),
      )
      // A prompt that only just fits leaves no room for the reply.
      if (call.value.ending === 'length' && recalled.length > 0 && !this.#wasCrowded) call.value.fault ??= CROWDED
      // The next try starts its reply again.
      if (isShown && call.value.fault && (call.value.text || call.value.reasoning)) context.clearStream()
      const value: CallRecord = { ...(redacts ? redactReply(call.value) : call.value), ...sent }
      if (isShown && value.reasoning && value.toolCalls) context.stream(AFTER_REMARK, true)
      if (isShown && value.text && value.toolCalls) {
        value.isRemark = true
        context.stream(AFTER_REMARK)
      }
      return { ...call, value }
    }
    const record = await context.recordModelCall(`${name}:${kept.calls + 1}`, work, { head, added, stock })
    this.#kept = { calls: kept.calls + 1, messages: messages.length, head: record.head ?? kept.head }
    return record
  }
}

function refuseUnfinished({ text, ending, toolCalls }: Reply, model: string | undefined): void {
  const reply = `The reply from ${model}`
  if (ending === 'length') throw new Error(`${reply} was cut off at the model’s token limit.`)
  if (ending === 'content-filter') throw new Refusal(`${reply} was stopped by the provider’s content filter.`)
  if (ending === null || ending === 'error') throw new Error(`${reply} broke off before its end.`)
  if (!isWholeEnding(ending)) throw new Error(`${reply} ended early: the provider said "${ending}".`)
  if (text.trim() === '' && !toolCalls) throw new Error(`${reply} was empty.`)
}
