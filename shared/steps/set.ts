import { required, templatedValue } from '../schema/setting.ts'
import { isObject, toText } from '../value.ts'
import { defineStep, SELF_CONTAINED } from './definition.ts'

export const set = defineStep({
  label: 'Set a value',
  description: 'Gives the text or data that you write, with its templates filled in.',
  keywords: 'formula calculate record',
  group: 'Lists and data',
  icon: 'Braces',
  idPrefix: 'value',
  settings: { value: required(templatedValue({ label: 'Value', placeholder: 'Hello, {{ input }}' })) },
  summary: ({ value }) =>
    isObject(value) ? Object.keys(value).join(', ') : value === undefined ? undefined : toText(value),
  input: 'ignores',
  output: 'value',
  ...SELF_CONTAINED,
})
