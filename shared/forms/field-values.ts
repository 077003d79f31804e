import { isDate, parseMoment } from '../moment.ts'
import { isBlank, isSame, type Json, type JsonObject } from '../value.ts'
import { described, excerpt, suggestion } from '../wording.ts'
import { DATE_EXAMPLES, dateKindOf, dateRangeOf, shownDate } from './dates.ts'
import type { Form } from './form.ts'
import { readNumber } from './numbers.ts'
import { type FieldPart, fieldsOf, layOut, optionsOf, type Part, textOf } from './parts.ts'
import { keysOf, valueAt, withValue } from './pointer.ts'

/** A value in its control's type, or why it does not fit. */
type Reading = { value: Json } | { misfit: string }

function needs(what: string, value: Json): Reading {
  return { misfit: `Needs ${what}, not ${described(value)}.` }
}

function readText(value: Json, opened: Json | undefined): Reading {
  if (value === null) return { value: '' }
  if (isSame(value, opened)) return { value }
  // What opened as a number stays one, unless that would lose the zeros of a code such as 007.
  const number = typeof opened === 'number' && !/^0\d/.test(textOf(value)) ? readNumber(value) : undefined
  if (number !== undefined) return { value: number }
  return typeof value === 'string' ? { value } : needs('text', value)
}

function readAmount(value: Json): Reading {
  const number = isBlank(value) ? null : readNumber(value)
  if (number !== undefined) return { value: number }
  if (/^\s*[-+]?\d{16,}\s*$/.test(textOf(value))) return { misfit: 'Has more digits than a number can hold.' }
  return needs(
    typeof value === 'string' && /\d,\d/.test(value) ? 'a number with no commas, such as 1234.5' : 'a number',
    value,
  )
}

export function sliderRangeOf({ min, max }: JsonObject): { min: number; max: number } {
  return { min: readNumber(min) ?? 0, max: readNumber(max) ?? 100 }
}

function readSlider({ props }: Part, value: Json): Reading {
  const { min, max } = sliderRangeOf(props)
  const number = isBlank(value) ? min : readNumber(value)
  const fits = number !== undefined && number >= min && number <= max
  return fits ? { value: number } : needs(`a number from ${min} to ${max}`, value)
}

export function chosenOf(value: Json): string[] {
  if (Array.isArray(value)) return [...new Set(value.map(textOf))]
  return value === null || value === '' ? [] : [textOf(value)]
}

function readChoice(field: Part, value: Json): Reading {
  const known = optionsOf(field).map((option) => option.value)
  const chosen = chosenOf(value)
  const stranger = chosen.find((item) => !known.includes(item))
  if (stranger !== undefined)
    return { misfit: `There is no option "${excerpt(stranger)}".${suggestion(stranger, known)}` }
  const isTooMany = chosen.length > 1 && field.props.variant !== 'multipleSelection'
  return isTooMany ? { misfit: `Needs one choice, not ${chosen.length}.` } : { value: chosen }
}

function readDate({ props }: Part, value: Json, opened: Json | undefined): Reading {
  if (isBlank(value)) return { value: '' }
  const kind = dateKindOf(props)
  const text = typeof value === 'string' ? value.trim() : ''
  const shown = shownDate(text, kind)
  const hasTooMuch = kind === 'date' ? !isDate(text) : kind === 'time' && parseMoment(text) !== undefined
  // A run may open a date field with a whole timestamp.
  if (shown === undefined || (hasTooMuch && value !== opened)) return needs(DATE_EXAMPLES[kind], value)
  const { min, max } = dateRangeOf(props)
  if (min && shown < min) return { misfit: `Cannot be before ${min.replace('T', ' ')}.` }
  if (max && shown > max) return { misfit: `Cannot be after ${max.replace('T', ' ')}.` }
  return { value: text }
}

function read(field: Part, value: Json, opened: Json | undefined): Reading {
  switch (field.kind) {
    case 'CheckBox':
      return value === null || typeof value === 'boolean' ? { value: value ?? false } : needs('true or false', value)
    case 'ChoicePicker':
      return readChoice(field, value)
    case 'Slider':
      return readSlider(field, value)
    case 'DateTimeInput':
      return readDate(field, value, opened)
    default:
      return field.props.variant === 'number' ? readAmount(value) : readText(value, opened)
  }
}

export interface FilledForm {
  /** Every field is in it, in its control's type if its value fits. */
  data: JsonObject
  root: Part
  misfits: { field: FieldPart; reason: string }[]
}

/** A form with these values in it, as its texts, checks and buttons see them. */
export function fillForm(form: Form, typed: JsonObject = form.data ?? {}): FilledForm {
  const asTyped = layOut(form.components, typed)
  const misfits: FilledForm['misfits'] = []
  let data = typed
  for (const field of fieldsOf(asTyped)) {
    const keys = keysOf(field.path)
    const value = valueAt(data, keys)
    const reading = read(field, value ?? null, valueAt(form.data, keys))
    if ('misfit' in reading) misfits.push({ field, reason: reading.misfit })
    else if (!isSame(value, reading.value)) data = withValue(data, field.path, reading.value)
  }
  return { data, root: data === typed ? asTyped : layOut(form.components, data), misfits }
}
