import { type Field, readFieldList, shapeOfFields } from '../schema/fields.ts'
import { required, templatedText } from '../schema/setting.ts'
import type { Shape } from '../schema/shape.ts'
import { defineStep, none } from './definition.ts'
import { checkAgentSettings, confidenceGate, gatedShape, isGated, memory, model } from './model-settings.ts'

/** Any field may be missing from a text, and is then null. */
export function extractedShape(fields: readonly Field[]): Shape {
  return shapeOfFields(fields.map((field) => ({ ...field, optional: true })))
}

export const extract = defineStep({
  label: 'Extract',
  description: 'A model picks the fields that you name out of its input, such as a date, a total or a category.',
  composerHint: 'Data: a record of the fields, null where not found.',
  keywords: 'classify label categorize sort parse',
  group: 'AI',
  icon: 'ScanText',
  idPrefix: 'extract',
  settings: {
    fields: required({ label: 'Fields', control: 'fields', schema: readFieldList }),
    instructions: templatedText({ label: 'Instructions', placeholder: 'Amounts are without tax.' }, 'prose'),
    model,
    memory,
    confidence_gate: confidenceGate,
  },
  summary: ({ fields }) => fields?.map(({ name }) => name).join(', '),
  input: 'reads',
  output: 'new',
  touches: 'model',
  effects: none,
  changes: none,
  sourceFiles: none,
  dataShape: ({ fields, confidence_gate }) => gatedShape(fields && extractedShape(fields), confidence_gate),
  check(settings, context) {
    const { fields, confidence_gate } = settings
    checkAgentSettings(settings, context, ['guardrails'])
    if (fields?.length === 0) context.complain(['fields'], 'Add a field to extract.')
    if (isGated(confidence_gate) && fields?.some(({ name }) => name === 'confidence'))
      context.complain(['fields'], 'The gate adds "confidence" to the data. Give this field another name.')
  },
})
