import { jsonIn } from '#shared/agents/json-reply.ts'
import type { Question } from '#shared/api/compose.ts'
import { isObject, type Json, type JsonObject, toText } from '#shared/value.ts'
import { clipped } from '#shared/wording.ts'

const MOST_ANSWERS = 5

/** A fence inside the workflow's own text is indented, so only one at the margin counts. */
const FENCE = /^(`{3,})[ \t]*[\w-]*[ \t]*\n([\s\S]*?)^\1[ \t]*$/gm
const HAS_STEPS = /^nodes\s*:|^\s*\{[\s\S]*"nodes"\s*:/m

export interface WrittenDraft {
  text: string
  name: string | undefined
  summary: string | undefined
  schedule: string | undefined
}

/** Some local models put their reasoning in the reply. */
export function withoutThinking(reply: string): string {
  return reply
    .replace(/^\s*<think>[\s\S]*?<\/think>/, '')
    .replaceAll('\r\n', '\n')
    .trim()
}

function wordsOf(value: Json | undefined): string | undefined {
  return (typeof value === 'string' && value.trim()) || undefined
}

function lastWith(text: string, ...keys: string[]): JsonObject | undefined {
  return jsonIn(text)
    .filter(isObject)
    .findLast((object) => keys.some((key) => Object.hasOwn(object, key)))
}

function draftIn(reply: string): WrittenDraft | undefined {
  const fenced = [...reply.matchAll(FENCE)].findLast(([, , body = '']) => HAS_STEPS.test(body))
  // With no fence, the workflow runs from its first key to the end.
  const bare = /^nodes\s*:/m.test(reply) ? /^[a-z_]+:[\s\S]*/m.exec(reply) : null
  const [whole, text] = fenced ? [fenced[0], fenced[2]] : [bare?.[0], bare?.[0].replace(/\n```\s*$/, '')]
  if (!whole || !text) return undefined
  const { name, summary, schedule } = lastWith(reply.replace(whole, ''), 'name', 'summary') ?? {}
  return { text: `${text.trim()}\n`, name: wordsOf(name), summary: wordsOf(summary), schedule: wordsOf(schedule) }
}

function questionIn(reply: string): Question | undefined {
  const asked = lastWith(reply, 'question')
  const question = asked ? wordsOf(asked.question) : reply.endsWith('?') ? reply : undefined
  const answers = (Array.isArray(asked?.answers) ? asked.answers : []).map((answer) => toText(answer).trim())
  if (!question) return undefined
  return { question: clipped(question, 2000), answers: [...new Set(answers)].filter(Boolean).slice(0, MOST_ANSWERS) }
}

/** Undefined if the reply is neither. */
export function readReply(reply: string): WrittenDraft | Question | undefined {
  return draftIn(reply) ?? questionIn(reply)
}
