import { present } from '../errors.ts'
import { loneExpression, parseTemplate, textsIn } from '../expr/template.ts'
import { type Form, fieldNameOf } from '../forms/form.ts'
import { pointerTo, valueAt, withValue } from '../forms/pointer.ts'
import { formOf } from '../steps/human-task.ts'
import { isObject, isSame, type Json, jsonOf, type KeyPath, toText, type Value } from '../value.ts'
import { inputOf } from './queries.ts'
import type { StepRun } from './state.ts'

// What a person was shown by an Ask a person step: its input, with the changes that they made to it in the form.

/** A field gives a choice as a list, and nothing as an empty text. */
function likeOpening(answered: Json, opened: Json): Json {
  const value =
    Array.isArray(answered) && !Array.isArray(opened) && answered.length < 2 ? (answered[0] ?? '') : answered
  return opened === null && value === '' ? null : value
}

/** The place in a result's data that a template such as `{{ incoming.data.total }}` reads. */
function placeRead(template: string): KeyPath | undefined {
  const path = loneExpression(parseTemplate(template))?.path ?? []
  const [key, ...place] = path.slice(path[0] === 'steps' ? 2 : 1)
  return key === 'data' ? place : undefined
}

function withText({ data }: Value, text: string): Value {
  return { text, data: data === null ? null : jsonOf(text) }
}

function withData(value: Value, place: KeyPath, part: Json): Value {
  const data = withValue({ data: value.data }, pointerTo(['data', ...place]), part).data ?? null
  // The text may be only a part of the data, as a reply's body is.
  const inText = jsonOf(value.text)
  const told = place
    .map((_, end) => place.slice(0, end + 1))
    .find((at) => inText && isSame(valueAt(value.data, at), inText))
  return { text: toText(valueAt(data, told ?? []) ?? null), data }
}

/** What a form that corrects a record asks besides is part of that record, unless it is a secret. */
function withOtherFields(shown: Value, { components }: Form, answer: Json, corrections: Set<string>): Value {
  return components.reduce<Value>((value, field) => {
    const name = fieldNameOf(field)
    const answered = name === undefined ? undefined : valueAt(answer, [name])
    if (name === undefined || answered === undefined || corrections.has(name) || field.variant === 'obscured')
      return value
    return withData(value, [name], likeOpening(answered, field.variant === 'multipleSelection' ? [] : null))
  }, shown)
}

export function shownBy(stepRun: StepRun): Value {
  const answer = present(stepRun.output)
  if (stepRun.passed) return answer
  const input = inputOf(stepRun)
  const { settings: written } = stepRun.node.step
  // With nothing above it, a form of its own was all that there was to see.
  if (input.text === '' && written.form !== undefined) return answer

  const form = formOf(stepRun.settings ?? written)
  const corrections = new Set<string>()
  let shown = input
  for (const [at, template] of textsIn(formOf(written).data ?? {})) {
    const [opened, answered] = [valueAt(form.data, at), valueAt(answer.data, at)]
    if (opened === undefined || answered === undefined || opened === template) continue
    const edited = likeOpening(answered, opened)
    const place = placeRead(template)
    const isPart = place !== undefined && isSame(valueAt(input.data, place), opened)
    if (isPart && place.length === 1) corrections.add(`${at[0]}`)
    if (toText(edited) === toText(opened)) continue
    if (isPart) shown = withData(shown, place, edited)
    else if (toText(opened).trim() === input.text.trim()) shown = withText(shown, toText(edited))
  }
  return corrections.size > 0 && isObject(shown.data) ? withOtherFields(shown, form, answer.data, corrections) : shown
}
