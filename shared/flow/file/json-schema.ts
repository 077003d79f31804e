import { z } from 'zod'
import { EFFECT_KINDS } from '../../permissions/effects.ts'
import { MODE_SYNONYMS } from '../../permissions/modes.ts'
import * as schemas from '../../schema/schemas.ts'
import type { Setting, Settings } from '../../schema/setting.ts'
import { STEP_TYPES, stepDefinitions } from '../../steps/registry.ts'
import { mapValues } from '../../value.ts'
import { LINK_KEYS, STEP_KEYS, WORKFLOW_KEYS } from './keys.ts'

// The file's keys as a JSON Schema (draft 7), for other editors and for the YAML view's own help.

export interface Schema {
  title?: string
  description?: string
  type?: string | string[]
  enum?: string[]
  /** VS Code shows these beside the choices. */
  enumDescriptions?: string[]
  pattern?: string
  items?: Schema
  properties?: Record<string, Schema>
  required?: string[]
  anyOf?: Schema[]
  allOf?: { if: Schema; then: Schema }[]
  [keyword: string]: unknown
}

interface Word {
  value: string
  label?: string
  help?: string
}

// A number, true or false is read as its text.
const TEXT: Schema = { type: ['string', 'number', 'boolean'] }

function inAnyCase(words: readonly string[]): Schema {
  const spelt = words.map((word) =>
    word.replace(/[a-z]/gi, (letter) => `[${letter.toUpperCase()}${letter.toLowerCase()}]`),
  )
  return { type: 'string', pattern: `^(${spelt.join('|')})$` }
}

function oneOfWords(words: readonly Word[], synonyms: readonly string[] = []): Schema {
  const values = words.map(({ value }) => value)
  const enumDescriptions = words.map(({ label, help }) => [label, help].filter(Boolean).join(': '))
  // YAML reads these two words as booleans.
  const flags = values.includes('true') && values.includes('false') ? [{ type: 'boolean' }] : []
  return { anyOf: [{ enum: values, enumDescriptions }, inAnyCase([...values, ...synonyms]), ...flags] }
}

/** What zod cannot say, since a function of ours does the checking. */
const SPELT_OUT = new Map<unknown, Schema>([
  [schemas.text, TEXT],
  [schemas.keysAndValues, { type: 'object' }],
  [schemas.duration, { type: 'string', pattern: '^\\s*[\\d.]+\\s*[A-Za-z]' }],
  [schemas.rate, { type: 'string', pattern: '^\\s*[\\d.]+\\s*/\\s*[\\d.]*\\s*[A-Za-z]' }],
  [schemas.rule, { type: 'string', pattern: `${inAnyCase(EFFECT_KINDS).pattern?.slice(0, -1)} *(\\(.+\\)|:.+)?$` }],
  [STEP_KEYS.id.schema, { type: ['string', 'integer'], pattern: '^[\\w-]{1,100}$' }],
])

function fromZod(schema: z.ZodType): Schema {
  const { $schema: _, ...made } = z.toJSONSchema(schema, {
    target: 'draft-7',
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      Object.assign(jsonSchema, SPELT_OUT.get(zodSchema))
      // Zod takes a key to be optional if its value is prepared before it is checked.
      if (zodSchema instanceof z.ZodObject)
        jsonSchema.required = Object.keys(zodSchema.shape).filter(
          (key) => !zodSchema.shape[key].safeParse(undefined).success,
        )
    },
  })
  return made as Schema
}

function recordOf(settings: Settings, isClosed = true): Schema {
  const required = Object.keys(settings).filter((key) => settings[key]?.required)
  return {
    type: 'object',
    properties: mapValues(settings, schemaOf),
    ...(required.length > 0 && { required }),
    ...(isClosed && { additionalProperties: false }),
  }
}

/** A record whose `type` decides which keys it has beside the common ones. */
function byType(common: Settings, kinds: readonly (Word & { settings: Settings })[]): Schema {
  const base = recordOf(common, false)
  const properties = { ...base.properties, type: { title: 'Type', ...oneOfWords(kinds) } }
  return {
    ...base,
    properties,
    required: [...new Set([...(base.required ?? []), 'type'])],
    allOf: kinds.map(({ value, settings }) => {
      const own = recordOf(settings)
      return {
        if: { properties: { type: inAnyCase([value]) }, required: ['type'] },
        // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
        then: { ...own, properties: { ...mapValues(properties, () => ({})), ...own.properties } },
      }
    }),
  }
}

function valuesOf({ control, schema, choices, parts, variants, isText }: Setting): Schema {
  if (choices) return oneOfWords(choices, schema === schemas.mode ? Object.keys(MODE_SYNONYMS) : [])
  if (parts) return recordOf(parts)
  if (variants)
    return byType(
      {},
      Object.entries(variants).map(([value, { label, parts: settings }]) => ({ value, label, settings })),
    )
  const made = fromZod(schema)
  if (control === 'pairs') return { anyOf: [made, { type: 'object', additionalProperties: TEXT }] }
  if (control === 'lines' || control === 'checks') return { anyOf: [made, TEXT] }
  return isText && !made.pattern ? TEXT : made
}

const EVALUATIONS = {
  text: 'Takes {{ }} templates.',
  address: 'Takes {{ }} templates, whose values are percent-encoded.',
  typed: 'Takes {{ }} templates. One that stands alone keeps its type.',
  expression: 'A CEL expression, with no {{ }} around it.',
}

function schemaOf(setting: Setting): Schema {
  const description = [setting.help, setting.evaluation && EVALUATIONS[setting.evaluation]].filter(Boolean).join(' ')
  return { title: setting.label, ...(description && { description }), ...valuesOf(setting) }
}

export function workflowSchema(): Schema {
  const types = STEP_TYPES.map((value) => {
    const { label, description: help, settings } = stepDefinitions[value]
    return { value, label, help, settings }
  })
  const file = recordOf(WORKFLOW_KEYS)
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'A Stepwell workflow',
    ...file,
    properties: {
      ...file.properties,
      nodes: { title: WORKFLOW_KEYS.nodes.label, type: 'array', items: byType(STEP_KEYS, types) },
      edges: { title: WORKFLOW_KEYS.edges.label, type: ['array', 'null'], items: recordOf(LINK_KEYS) },
    },
    required: ['nodes'],
  }
}
