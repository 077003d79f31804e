import { isObject, type Json, own, toText } from '../../value.ts'
import { excerpt } from '../../wording.ts'
import type { Entry } from '../source.ts'
import { isBinding, isLiteral, type Step } from './steps.ts'

// What the JSON Schemas on an agent's card say that its skills need.

/** By the skills' ids. */
export type SkillSchemas = ReadonlyMap<string, Json | undefined>

/** These reach a skill without being among its step's params. */
const ADDED_KEYS = ['conversation_id', 'artifacts']

export function schemasIn(skills: Json | undefined): SkillSchemas {
  const listed = Array.isArray(skills) ? skills.filter(isObject) : []
  return new Map(listed.map((skill) => [toText(skill.id ?? ''), skill.input_schema ?? skill.inputSchema]))
}

function* requiredIn(params: Entry, schema: Json | undefined, unasked: string[] = []): Generator<Entry> {
  if (!isObject(schema)) return
  const required = Array.isArray(schema.required) ? schema.required.map((name) => toText(name)) : []
  const given = new Map(params.pairs())
  for (const name of required.filter((key) => !given.has(key) && !unasked.includes(key)))
    params.warn(`The skill requires "${excerpt(name)}", which is not given here.`)
  for (const [name, param] of given) {
    if (isBinding(param)) {
      if (required.includes(name)) yield param
    } else if (isObject(param.value) && !isLiteral(param) && isObject(schema.properties))
      yield* requiredIn(param, own(schema.properties, name))
  }
}

/** The bindings that fill a required field of a step's skill. Such a field with no param is a warning. */
export function requiredBindings({ keys }: Step, schemas: SkillSchemas): Entry[] {
  return [...requiredIn(keys.params, schemas.get(keys.skill_id.word()), ADDED_KEYS)]
}
