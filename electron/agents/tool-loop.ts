import { Refusal } from '#shared/errors.ts'
import { HeldBack, type StepContext } from '#shared/run/context.ts'
import type { ScriptRun } from '#shared/run/exchanges.ts'
import type { Message, ToolCall, ToolSpec } from '#shared/run/model-calls.ts'
import { isObject, type JsonObject } from '#shared/value.ts'
import { clipped, counted, excerpt, suggestion } from '#shared/wording.ts'
import type { Conversation } from './conversation.ts'
import type { Guardrails } from './guardrails.ts'
import type { Prompt } from './prompt.ts'
import { withoutSecrets } from './redaction.ts'

/** `address` is where a browser stood afterwards. */
export type ToolResult = { text: string; isError?: true; address?: string; script?: ScriptRun; redacted?: true }

export interface Tool extends ToolSpec {
  run(context: StepContext, input: JsonObject): Promise<ToolResult>
  /** Hears each of its results, those that the journal gives too. */
  gave?(result: ToolResult): void
  /** Hears that the model has read all the results so far. */
  wasRead?(): void
}

export const LONGEST_RESULT = 60_000

const HELD_BACK = 'This is a trial run, so the call was noted and not carried out. Go on as if it had worked.'

export interface Loop {
  context: StepContext
  conversation: Conversation
  tools: Tool[]
  guardrails: Guardrails
  maxTurns: number
}

/** Sends a request, and runs the tools that the model calls until it answers in words. */
export async function answerTo(loop: Loop, request: Prompt, label: string): Promise<string> {
  const { conversation, guardrails, maxTurns } = loop
  let message: Message = { role: 'user', content: request.text }
  for (let turn = 1; ; turn += 1) {
    const { text, toolCalls } = await conversation.send(
      message,
      turn > 1 ? `${label}, turn ${turn}` : label,
      request.stock,
    )
    if (!toolCalls) return text
    if (turn >= maxTurns) {
      throw new Refusal(
        `The agent had no answer after ${counted(maxTurns, 'turn')}. Give it a smaller job, or raise "max_turns" in its file.`,
      )
    }
    for (const tool of loop.tools) tool.wasRead?.()
    const content: JsonObject[] = []
    for (const [index, call] of toolCalls.entries()) {
      // Some servers give every call the same id.
      const name = `tool:${conversation.calls}:${index}`
      const result = await callTool(loop, name, call)
      const value = await guardrails.pass('tool_result', result.text, name, result.redacted ?? false)
      const output = { type: result.isError ? 'error-text' : 'text', value }
      content.push({ type: 'tool-result', toolCallId: call.id, toolName: call.name, output })
    }
    message = { role: 'tool', content }
  }
}

/** A failure is recorded too and told to the model, which may find another way. A veto fails the step. */
async function callTool({ context, tools, guardrails }: Loop, name: string, call: ToolCall): Promise<ToolResult> {
  const tool = tools.find((known) => known.name === call.name)
  const action = `${excerpt(call.name)} ${JSON.stringify(call.input)}`
  context.note(`${name}:call`, 'tool', `Calls ${clipped(action, 300)}`)
  const redacts = guardrails.holdsBack('tool_result')
  const toKeep = (result: ToolResult): ToolResult => withinLength(redacts ? withoutSecrets(result) : result)
  const result = await context.record<ToolResult>(name, async () => {
    const inner = context.forTool(name, action, redacts)
    try {
      const names = tools.map((known) => known.name)
      if (!tool) throw new Error(`There is no tool "${excerpt(call.name)}".${suggestion(call.name, names)}`)
      if (!isObject(call.input)) throw new Error('The arguments need to be one JSON object.')
      return toKeep(await tool.run(inner, call.input))
    } catch (error) {
      if (error instanceof HeldBack) return { text: HELD_BACK }
      if (!(error instanceof Error) || inner.isVetoed || context.signal.aborted) throw error
      return toKeep({ text: error.message, isError: true })
    }
  })
  tool?.gave?.(result)
  const outcome = result.isError
    ? `failed: ${excerpt(result.text, 400)}`
    : `gave ${counted(result.text.length, 'character')}`
  context.note(`${name}:result`, 'tool', `${excerpt(call.name)} ${outcome}`)
  return result
}

function withinLength(result: ToolResult): ToolResult {
  const { text } = result
  if (text.length <= LONGEST_RESULT) return { ...result, text: text || '(nothing)' }
  const notice = `(Cut short here. The whole has ${counted(text.length, 'character')}.)`
  return { ...result, text: `${clipped(text, LONGEST_RESULT)}\n${notice}` }
}
