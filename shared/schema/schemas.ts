import { z } from 'zod'
import { DURATION_HELP, parseDuration } from '../duration.ts'
import { parseRule, ruleHelp } from '../permissions/effects.ts'
import { MODE_SYNONYMS, MODES } from '../permissions/modes.ts'
import { isObject, type Json, type JsonObject, type KeyPath } from '../value.ts'
import { grouped, oneOf, suggestion } from '../wording.ts'

// The kinds of value that users type into YAML. Each message goes on from its key's name: `"timeout" needs …`.

/** A number, true or false is read as its text. */
export function textOr(message: string): z.ZodType<string> {
  return z.preprocess(
    (value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value),
    z.string(message),
  )
}

export const text = textOr('needs text.')

/** Names the cause where what is wanted is there, but in quotes. */
function unquoted(message: string, wanted = /^\s*\d+(\.\d+)?\s*$/): { error(issue: { input?: unknown }): string } {
  return {
    error: ({ input }) =>
      typeof input === 'string' && wanted.test(input) ? `${message} Take its quotes off.` : message,
  }
}

export const flag = z.boolean(unquoted('needs true or false.', /^(true|false)$/i))

export const anyValue = z.custom<Json>((value) => value !== undefined, 'needs a value.')

export const keysAndValues = z.custom<JsonObject>(isObject, 'needs keys with values.')

export function whole(least: number, most: number): z.ZodType<number> {
  const message = `needs a whole number from ${least} to ${grouped(most)}.`
  return z.int(unquoted(message)).min(least, message).max(most, message)
}

export const dollars = z.number(unquoted('needs a number of dollars, such as 0.5.')).min(0, 'cannot be less than 0.')

/** Reads as milliseconds. */
export const duration = z.string(DURATION_HELP).transform((value, context) => {
  const ms = parseDuration(value)
  if (ms === undefined) context.addIssue(DURATION_HELP)
  return ms ?? z.NEVER
})

const RATE_HELP = 'needs a number of items for a length of time, such as 5/s, 100/min or 1000/h.'

/** Reads as the milliseconds from one start to the next. */
export const rate = z.string(RATE_HELP).transform((value, context) => {
  const [, count = '', amount, unit] = /^\s*(\d+(?:\.\d+)?)\s*\/\s*([\d.]*)(.+)$/.exec(value) ?? []
  const ms = (parseDuration(`${amount || 1}${unit}`) ?? 0) / Number(count)
  if (!(ms > 0 && Number.isFinite(ms))) context.addIssue(RATE_HELP)
  return ms
})

/** One of some words, in any letter case. */
export function choice<const T extends string>(words: readonly T[], synonyms: Record<string, T> = {}): z.ZodType<T> {
  return z.preprocess(
    (value) => {
      const word = typeof value === 'string' ? value.trim().toLowerCase() : ''
      return (
        words.find((known) => known.toLowerCase() === word) ?? (Object.hasOwn(synonyms, word) ? synonyms[word] : value)
      )
    },
    z.enum(words, `needs to be ${oneOf(words)}.`),
  )
}

export const mode = choice(MODES, MODE_SYNONYMS)

export const rule = z.string(ruleHelp('')).refine(parseRule, { error: ({ input }) => ruleHelp(String(input)) })

export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.array(item, 'needs a list.')
}

/** These keys and no others. A key that is left empty counts as left out. */
export function group<S extends z.ZodRawShape>(shape: S): z.ZodType<z.output<z.ZodObject<S>>> {
  const keys = Object.keys(shape)
  return z.preprocess(
    (value) =>
      isObject(value) ? Object.fromEntries(Object.entries(value).filter(([, item]) => item !== null)) : value,
    z.strictObject(shape, {
      error: (issue) =>
        issue.code === 'unrecognized_keys'
          ? issue.keys
              .slice(0, 5)
              .map((key) => `has no key "${key}".${suggestion(key, keys)}`)
              .join(' It ')
          : `needs keys with values: ${oneOf(keys)}.`,
    }),
  )
}

/** Where a schema's complaint belongs, and its whole sentence. `base` is the way to the value that was read. */
export function explainIssue(issue: z.core.$ZodIssue, base: KeyPath = []): { path: KeyPath; message: string } {
  const path = [...base, ...(issue.path as KeyPath)]
  const key = path.findLast((part) => typeof part === 'string')
  const subject = key === undefined ? 'It' : key === path.at(-1) ? `"${key}"` : `This entry of "${key}"`
  const unknownKey = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : []
  return { path: [...path, ...unknownKey], message: `${subject} ${issue.message}` }
}

const coordinate = z.number('needs a number.')
export const point = group({ x: coordinate, y: coordinate })
export type Point = z.output<typeof point>
export const size = group({ width: coordinate, height: coordinate })
