import { conform, isEnforceable, jsonIn, schemaOf } from '#shared/agents/json-reply.ts'
import { misfit, NUMBER, recordOf, type Shape, UNKNOWN } from '#shared/schema/shape.ts'
import { isObject, type Json, type JsonObject, jsonOf, toText, type Value } from '#shared/value.ts'
import { clipped } from '#shared/wording.ts'
import { lines, type Prompt, stock } from './prompt.ts'
import { answerTo, type Loop } from './tool-loop.ts'

/** What a step wants of a reply. With neither a shape nor a gate, any text will do. */
export interface Wanted {
  shape: Shape | undefined
  isGated: boolean
  isLenient?: boolean
}

export type Answer = Value & { confidence?: number }

function replyShape({ shape, isGated }: Wanted): Shape | undefined {
  return isGated ? recordOf({ result: shape ?? UNKNOWN, confidence: NUMBER }) : shape
}

/** How the prompt asks for it, and the schema that a provider can hold the reply to. */
export function describeWanted(wanted: Wanted): { prompts: Prompt[]; schema: JsonObject | null } {
  const shape = replyShape(wanted)
  if (!shape) return { prompts: [], schema: null }
  const schema = schemaOf(shape)
  const gate =
    '"result" is your answer. "confidence" is a number from 0 to 1: how likely it is that the answer is right.'
  return {
    prompts: [
      lines(
        stock('Reply with JSON alone, which fits this JSON Schema:'),
        JSON.stringify(schema),
        wanted.isGated && stock(gate),
      ),
    ],
    schema: isEnforceable(shape) ? schema : null,
  }
}

/** The answer, or why this JSON is none. */
function read(json: Json, reply: string, shape: Shape, wanted: Wanted): Answer | string {
  const { isGated, isLenient = false } = wanted
  if (isGated && !(isObject(json) && 'result' in json)) return 'It needs "result" and "confidence".'
  const given = isGated && isObject(json) ? json.result : json
  const keys = wanted.shape?.kind === 'record' ? Object.keys(wanted.shape.fields) : []
  // Every field may be null, so any other object would pass for one in which nothing was found.
  if (isLenient && isObject(given) && reply.trim() !== '{}' && !keys.some((key) => Object.hasOwn(given, key))) {
    return `It has none of the fields ${keys.join(', ')}.`
  }
  const data = conform(shape, json, isLenient)
  const fault = misfit(shape, data, 'reply')
  if (fault) return fault
  if (!isGated) return { text: reply, data }
  const { result, confidence } = data as { result: Json; confidence: number }
  if (confidence < 0 || confidence > 1) return `"confidence" needs to be from 0 to 1, but is ${confidence}.`
  return { text: toText(result), data: result, confidence }
}

function fit(reply: string, wanted: Wanted): Answer | string {
  const shape = replyShape(wanted)
  if (!shape) return { text: reply, data: jsonOf(reply) }
  // A model may quote an example before its answer, so the last that fits is taken.
  const readings = jsonIn(reply).map((json) => read(json, reply, shape, wanted))
  const answer = readings.findLast((reading) => typeof reading !== 'string')
  if (answer) return answer
  // Where one word is wanted, its quotes are often left out.
  const word = reply.trim()
  if (shape.kind !== 'unknown' && !misfit(shape, word, '')) return { text: reply, data: word }
  return readings.at(-1) ?? 'It holds no JSON.'
}

/** Asks once more, with the reason, if the reply does not fit. */
export async function typedAnswer(loop: Loop, request: Prompt, label: string, wanted: Wanted): Promise<Answer> {
  const first = fit(await answerTo(loop, request, label), wanted)
  if (typeof first !== 'string') return first
  loop.context.note(
    `misfit:${loop.conversation.calls}`,
    'notice',
    `The reply does not fit, so it is asked for again. ${first}`,
  )
  loop.context.clearStream()
  const again = stock(`That reply cannot be used. ${first}\nReply again, with only the JSON that was asked for.`)
  const reply = await answerTo(loop, again, `${label}, to fit its type`)
  const second = fit(reply, wanted)
  if (typeof second !== 'string') return second
  const shown = await loop.guardrails.pass('output', reply, 'misfit', loop.conversation.wasRedacted)
  throw new Error(`The model was asked twice, and gave no JSON that fits. ${second} Its reply: ${clipped(shown, 2000)}`)
}
