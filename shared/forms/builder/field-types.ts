import type { Json, JsonObject } from '../../value.ts'
import { SINGLE_CHOICE } from '../standard.ts'

interface FieldTypeInfo {
  label: string
  /** The keys of a component that make it this type. */
  keys: JsonObject
  /** What it opens with, unless it is told. */
  blank: Json
}

export const FIELD_TYPES = {
  text: { label: 'Text', keys: { component: 'TextField' }, blank: '' },
  longText: { label: 'Long text', keys: { component: 'TextField', variant: 'longText' }, blank: '' },
  number: { label: 'Number', keys: { component: 'TextField', variant: 'number' }, blank: null },
  date: { label: 'Date', keys: { component: 'DateTimeInput', enableDate: true }, blank: '' },
  time: { label: 'Time', keys: { component: 'DateTimeInput', enableTime: true }, blank: '' },
  moment: {
    label: 'Date and time',
    keys: { component: 'DateTimeInput', enableDate: true, enableTime: true },
    blank: '',
  },
  tick: { label: 'Yes or no', keys: { component: 'CheckBox' }, blank: false },
  choice: { label: 'One choice', keys: { component: 'ChoicePicker', variant: SINGLE_CHOICE }, blank: null },
  choices: { label: 'Several choices', keys: { component: 'ChoicePicker', variant: 'multipleSelection' }, blank: [] },
  secret: { label: 'Secret', keys: { component: 'TextField', variant: 'obscured' }, blank: '' },
  listOfOne: { label: 'A list of one', keys: { component: 'ChoicePicker', variant: 'mutuallyExclusive' }, blank: [] },
} satisfies Record<string, FieldTypeInfo>

export type FieldType = keyof typeof FIELD_TYPES

/** A list of one is shown where a file has it, and never offered. */
export const OFFERED_TYPES = (Object.keys(FIELD_TYPES) as FieldType[]).filter((type) => type !== 'listOfOne')

export function hasOptions(type: FieldType): boolean {
  return FIELD_TYPES[type].keys.component === 'ChoicePicker'
}

/** Undefined for what is no field, or none of these. */
export function typeOfField({ component, variant, enableDate, enableTime }: JsonObject): FieldType | undefined {
  if (component === 'DateTimeInput') {
    if (Boolean(enableDate) === Boolean(enableTime)) return 'moment'
    return enableDate ? 'date' : 'time'
  }
  const usual = component === 'ChoicePicker' ? 'mutuallyExclusive' : undefined
  const meant = variant === 'shortText' ? undefined : (variant ?? usual)
  return (Object.keys(FIELD_TYPES) as FieldType[]).find((type) => {
    const { keys }: FieldTypeInfo = FIELD_TYPES[type]
    return keys.component === component && keys.variant === meant
  })
}
