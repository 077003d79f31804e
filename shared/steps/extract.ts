import type { Mend } from '../flow/check/fixes.ts'
import { eachRowEdits } from '../flow/edit/each-row.ts'
import { type Field, readFieldList, shapeOfFields } from '../schema/fields.ts'
import { required, templatedText, templatedValue } from '../schema/setting.ts'
import { type Shape, UNKNOWN } from '../schema/shape.ts'
import type { Json } from '../value.ts'
import { defineStep, none } from './definition.ts'
import { checkAgentSettings, confidenceGate, gatedShape, isGated, memory, model } from './model-settings.ts'
import { PASSAGE } from './search.ts'

/** Any field may be missing from a text, and is then null. */
export function extractedShape(fields: readonly Field[]): Shape {
  return shapeOfFields(fields.map((field) => ({ ...field, optional: true })))
}

function foundShape(settings: { fields?: Field[]; confidence_gate?: number | boolean }): Shape | undefined {
  return gatedShape(settings.fields && extractedShape(settings.fields), settings.confidence_gate)
}

/** A search's passages are records too, but are meant to be read together. */
function isRows(shape: Shape): boolean {
  const item = shape.kind === 'list' ? shape.item : undefined
  return item?.kind === 'record' && !Object.keys(PASSAGE).every((name) => Object.hasOwn(item.fields, name))
}

function repeatFor(rows: Shape, keep: Json | undefined): Mend {
  return (_, path) => ({ label: 'Do it for each row', edits: eachRowEdits(path.slice(0, 2), rows, keep) })
}

export const extract = defineStep({
  label: 'Extract',
  description: 'A model picks the fields that you name out of its input, such as a date, a total or a category.',
  composerHint:
    'Data: a record of the fields, null where not found. Repeated for rows, keep: "{{ item }}" keeps their columns.',
  keywords: 'classify label categorize sort parse',
  group: 'AI',
  icon: 'ScanText',
  idPrefix: 'extract',
  settings: {
    fields: required({ label: 'Fields', control: 'fields', schema: readFieldList }),
    instructions: templatedText({ label: 'Instructions', placeholder: 'Amounts are without tax.' }, 'prose'),
    keep: templatedValue({
      label: 'Keep with the fields',
      help: 'A record, such as the row, whose own fields come first in the result.',
      placeholder: 'Nothing',
    }),
    model,
    memory,
    confidence_gate: confidenceGate,
  },
  isForEach: isRows,
  summary: ({ fields }) => fields?.map(({ name }) => name).join(', '),
  input: 'reads',
  output: 'new',
  touches: 'model',
  effects: none,
  changes: none,
  sourceFiles: none,
  dataShape: (settings) => (settings.keep === undefined ? foundShape(settings) : undefined),
  inferShape(settings, { filled }) {
    const [kept, found] = [filled(settings.keep ?? null), foundShape(settings)]
    if (found?.kind !== 'record') return UNKNOWN
    return kept.kind === 'record'
      ? { ...kept, fields: { ...kept.fields, ...found.fields } }
      : { ...found, others: UNKNOWN }
  },
  check(settings, context) {
    const { fields, confidence_gate } = settings
    checkAgentSettings(settings, context, ['guardrails'])
    if (fields?.length === 0) context.complain(['fields'], 'Add a field to extract.')
    const { for_each, input } = context.node.step
    if (for_each === undefined && input === undefined && isRows(context.shapes.content))
      context.warn(
        [],
        'All the rows together get one result. If that is meant, put them in this step’s Input.',
        repeatFor(context.shapes.content, settings.keep),
      )
    if (isGated(confidence_gate) && fields?.some(({ name }) => name === 'confidence'))
      context.complain(['fields'], 'The gate adds "confidence" to the data. Give this field another name.')
  },
})
