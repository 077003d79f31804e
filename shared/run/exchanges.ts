import type { Json, JsonObject } from '../value.ts'

// What a step asked and was answered, as a test file shows it. These shapes are stored data too.

export type ModelExchange = {
  model?: string
  /** With `tools`, only on the call that opens a conversation. */
  system?: string
  tools?: string[]
  prompt?: string
  /** Stepwell's own lines in `system` and `prompt`. A test file has neither this nor those lines. */
  stock?: string[]
  reply: string
  tool_calls?: { name: string; arguments: Json }[]
  /** Only where the model did not end the reply itself. */
  ending?: string
  /** A secret was taken out, so that a guardrail objects again when it is replayed. */
  redacted?: boolean
}

/** The script that gave a tool's result. */
export type ScriptRun = { skill: string; name: string; hash: string }

export type Exchange =
  | ModelExchange
  | { tool: string; result: string; failed?: boolean; redacted?: boolean; script?: ScriptRun }
  | { server: string; offers: JsonObject[] }
  | { person: string; answer: JsonObject }
