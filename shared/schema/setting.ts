import { z } from 'zod'
import type { Cause } from '../errors.ts'
import type { Syntax } from '../expr/escaping.ts'
import { type Mend, nearestKey } from '../flow/check/fixes.ts'
import type { WorkspaceInfo } from '../flow/check/workspace-info.ts'
import { unfinishedText } from '../flow/file/unfinished.ts'
import { valueAt } from '../forms/pointer.ts'
import { type Json, type JsonObject, type KeyPath, own } from '../value.ts'
import { suggestion } from '../wording.ts'
import { mendOfIssue } from './issue-fixes.ts'
import type { Parameter } from './parameters.ts'
import * as schemas from './schemas.ts'

/** Which control the inspector draws. */
export type Control =
  | 'line'
  | 'prose'
  | 'code'
  | 'condition'
  | 'field'
  | 'file'
  | 'value'
  | 'toggle'
  | 'number'
  | 'choice'
  | 'group'
  | 'fields'
  | 'rules'
  | 'model'
  | 'workflow'
  | 'pick'
  | 'connection'
  | 'checks'
  | 'gate'
  | 'module'
  | 'typescript'
  | 'tool'
  | 'tool-arguments'
  | 'operation'
  | 'operation-arguments'
  | 'all-pages'
  | 'json'
  | 'lines'
  | 'pairs'
  | 'entries'
  | 'variant'
  | 'arguments'
  | 'form'
  | 'none'

/** How a setting is worked out in a run: `{{ }}` into text, percent-encoded or keeping types, or else bare CEL. */
export type Evaluation = 'text' | 'address' | 'typed' | 'expression'

/** What a setting's texts are: names of one kind, an agent's tools, permission rules, or paths from the top of the workspace. */
export type Names = 'workflows' | 'agents' | 'skills' | 'rules' | 'connections' | 'tools' | 'permissions' | 'paths'

export interface Wording {
  label: string
  help?: string
  placeholder?: string
}

/** One key of the file: how it is read, checked, drawn and worked out. */
export interface Setting<T = unknown> extends Wording {
  control: Control
  schema: z.ZodType<T>
  required?: true
  /** A null fails the step, where leaving it out would send the step's input instead, or move the lines after it. */
  refusesNull?: true
  evaluation?: Evaluation
  /** The executor works it out for each item of the step's own list, which is its setting `from` or else its content. */
  perItem?: true
  /** What its text is written in, so that what templates and secrets put in is escaped. */
  syntax?(settings: JsonObject): Syntax | undefined
  /** It holds nothing but text, so `007` keeps its digits. */
  isText?: true
  choices?: readonly { value: string; label: string; help?: string }[]
  parts?: Settings
  variants?: Readonly<Record<string, { label: string; parts: Settings }>>
  /** `{secrets:key}` is filled in here, as the call is made. */
  takesSecrets?: true
  /** The kind of connection that it names. */
  connectsTo?: 'api' | 'database'
  /** What of the workspace it names, where its control does not say. A rename there rewrites it. */
  names?: Names
  /** What a variant's part is filled in with when the variant is chosen. */
  initial?: string
  // For the inspector. Each takes the step as it stands in the file.
  /** A setting that is in the file is shown whatever this says. */
  shownIf?(step: JsonObject): boolean
  options?(step: JsonObject, info: WorkspaceInfo): string[]
  /** What to do when `options` has none. */
  lacking?(step: JsonObject): string | undefined
  parameters?(step: JsonObject, info: WorkspaceInfo): Parameter[]
  explain?(step: JsonObject, info: WorkspaceInfo): string | undefined
}

export type Settings = Readonly<Record<string, Setting>>

type RequiredKeys<S extends Settings> = { [K in keyof S]: S[K] extends { required: true } ? K : never }[keyof S]
export type ValuesOf<S extends Settings> = { [K in RequiredKeys<S>]: z.output<S[K]['schema']> } & {
  [K in Exclude<keyof S, RequiredKeys<S>>]?: z.output<S[K]['schema']>
}

export function required<T>(setting: Setting<T>): Setting<T> & { required: true } {
  return { ...setting, required: true }
}

export function plainText(wording: Wording, control: Control = 'line'): Setting<string> {
  return { ...wording, control, schema: schemas.text, isText: true }
}

export function templatedText(wording: Wording, control: Control = 'line'): Setting<string> {
  return { ...plainText(wording, control), evaluation: 'text' }
}

/** Bare CEL: a condition, or else mostly the name of one field. */
export function expression(wording: Wording, control: 'condition' | 'field' = 'field'): Setting<string> {
  const schema = schemas.textOr('needs an expression. Put quotes around one that begins with [ or {.')
  return { ...plainText(wording, control), schema, evaluation: 'expression' }
}

export function templatedValue(wording: Wording): Setting<Json> {
  return { ...wording, control: 'value', schema: schemas.anyValue, evaluation: 'typed' }
}

export function toggle(wording: Wording): Setting<boolean> {
  return { ...wording, control: 'toggle', schema: schemas.flag }
}

export function number(wording: Wording, schema: z.ZodType<number>): Setting<number> {
  return { ...wording, control: 'number', schema }
}

export function duration(wording: Wording): Setting<number> {
  return { ...wording, control: 'line', schema: schemas.duration }
}

export function choice<const T extends string>(
  wording: Wording,
  choices: readonly { value: T; label: string; help?: string }[],
): Setting<T> {
  return { ...wording, control: 'choice', choices, schema: schemas.choice(choices.map(({ value }) => value)) }
}

export function group<S extends Settings>(wording: Wording, parts: S): Setting<ValuesOf<S>> {
  const shape = Object.entries(parts).map(([key, { schema, required }]) => [key, required ? schema : schema.optional()])
  return {
    ...wording,
    control: 'group',
    parts,
    schema: schemas.group(Object.fromEntries(shape)) as z.ZodType<ValuesOf<S>>,
  }
}

/** A key that the canvas writes and the inspector does not show. */
export function unlisted<T>(label: string, schema: z.ZodType<T>): Setting<T> {
  return { label, control: 'none', schema }
}

export const MISSING: Cause = { code: 'value_missing', details: {} }

/** `about` is a cause that the window treats in a way of its own, or how to mend the problem. */
export type Complain = (path: KeyPath, message: string, about?: Cause | Mend) => void

/** Reads each key by itself, so that one wrong key hides no other. Keys that are wrong are left out. */
export function readSettings<S extends Settings>(
  settings: S,
  given: JsonObject,
  complain: Complain,
): Partial<ValuesOf<S>> {
  const values: Record<string, unknown> = {}
  const keys = Object.keys(settings)
  for (const [key, value] of Object.entries(given)) {
    const setting = own(settings, key)
    if (!setting) complain([key], `There is no setting "${key}" here.${suggestion(key, keys)}`, nearestKey(keys))
    else if (unfinishedText(value) !== undefined)
      complain([key], `"${key}" is not valid JSON yet. Check its commas, quotes and brackets.`)
    else if (isGiven(setting, value)) {
      const { data, error } = setting.schema.safeParse(value, { reportInput: true })
      if (!error) values[key] = data
      for (const issue of error?.issues ?? []) {
        const { path, message } = schemas.explainIssue(issue, [key])
        const lacksText = issue.code === 'invalid_type' && issue.expected === 'string' && (issue.input ?? '') === ''
        const parts = setting.parts ?? own(setting.variants ?? {}, `${valueAt(value, ['type'])}`)?.parts
        complain(path, message, lacksText ? MISSING : mendOfIssue(issue, Object.keys(parts ?? {})))
      }
    }
  }
  for (const [key, setting] of Object.entries(settings)) {
    if (setting.required && !isGiven(setting, own(given, key))) complain([key], `Fill in "${key}".`, MISSING)
  }
  return values as Partial<ValuesOf<S>>
}

/** A key that is left empty counts as left out, except that null and `""` are values like any other. */
function isGiven(setting: Setting, value: Json | undefined): boolean {
  if (value === undefined) return false
  if (setting.control === 'value') return value !== null || setting.required === true
  return value !== null && (typeof value !== 'string' || value.trim() !== '')
}

/** A name among those that the workspace has. */
export function pick(wording: Wording, options: NonNullable<Setting['options']>): Setting<string> {
  return { ...plainText(wording, 'pick'), options }
}

export function naming<T>(names: Names, setting: Setting<T>): Setting<T> {
  return { ...setting, names }
}

/** A list of texts. One alone is read as a list of one. */
export function textList(wording: Wording): Setting<string[]> {
  const schema = z.preprocess((value) => (Array.isArray(value) ? value : [value]), schemas.listOf(schemas.text))
  return { ...wording, control: 'lines', schema, isText: true }
}

export function namedValues(wording: Wording): Setting<JsonObject> {
  return { ...wording, control: 'entries', schema: schemas.keysAndValues, evaluation: 'typed' }
}

type Variants = NonNullable<Setting['variants']>
type VariantOf<V extends Variants> = { [T in keyof V]: { type: T } & ValuesOf<V[T]['parts']> }[keyof V]

/** A group whose `type` decides which other keys it has. */
export function variants<V extends Variants>(wording: Wording, kinds: V): Setting<VariantOf<V>> {
  const type = required(
    choice(
      { label: 'Type' },
      Object.entries(kinds).map(([value, { label }]) => ({ value, label })),
    ),
  )
  const schema = schemas.keysAndValues.transform((given, context) => {
    const kind = type.schema.safeParse(given.type).data
    const keys: Settings = { type, ...(kind && kinds[kind]?.parts) }
    const { data, error } = group(wording, keys).schema.safeParse(kind ? given : { type: given.type ?? '' }, {
      reportInput: true,
    })
    for (const issue of error?.issues ?? []) context.addIssue({ ...issue })
    return data as unknown
  })
  return { ...wording, control: 'variant', variants: kinds, schema: schema as z.ZodType<VariantOf<V>> }
}
