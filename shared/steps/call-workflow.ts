import { spell } from '../expr/reads.ts'
import { type Mend, nearestKey, nearestValue, setTo } from '../flow/check/fixes.ts'
import { isRequired, readInputs, shapeOfField, unknownInput } from '../schema/fields.ts'
import { holdsTemplate } from '../schema/parameters.ts'
import { namedValues, plainText, required, type Setting } from '../schema/setting.ts'
import { couldFit, describeShape, NUMBER, STRING } from '../schema/shape.ts'
import { isObject, type JsonObject, own } from '../value.ts'
import { suggestion } from '../wording.ts'
import { defineStep, SELF_CONTAINED } from './definition.ts'

const inputs: Setting<JsonObject> = {
  ...namedValues({ label: 'Its inputs' }),
  control: 'arguments',
  parameters: ({ workflow }, { workflows }) =>
    (own(workflows, String(workflow))?.inputs ?? []).map((field) => ({
      ...field,
      shape: shapeOfField(field),
      optional: !isRequired(field),
      typeText: field.type ?? 'string',
    })),
}

/** Where the caller has an input of the same name. */
function passOn(name: string): Mend {
  return (file, path) =>
    [file.inputs].flat().some((field) => isObject(field) && field.name === name)
      ? setTo(`{{ ${spell(['inputs', name])} }}`, `Pass on this workflow’s “${name}”`)(file, path)
      : undefined
}

export const callWorkflow = defineStep({
  label: 'Call a workflow',
  description: 'Runs another workflow on its input, and gives that workflow’s output.',
  keywords: 'subworkflow reuse',
  group: 'Logic',
  icon: 'Workflow',
  idPrefix: 'call',
  settings: { workflow: required(plainText({ label: 'Workflow' }, 'workflow')), inputs },
  summary: ({ workflow }) => workflow && `/${workflow}`,
  input: 'reads',
  output: 'new',
  // The steps of the workflow that it calls answer for themselves.
  ...SELF_CONTAINED,
  calls: ({ workflow }) => workflow,
  check({ workflow, inputs: given = {} }, { info, complain, shapeOf }) {
    if (workflow === undefined) return
    const fields = own(info.workflows, workflow)?.inputs
    if (!fields) {
      return complain(
        ['workflow'],
        `There is no workflow "${workflow}".${suggestion(workflow, Object.keys(info.workflows))}`,
        nearestValue(Object.keys(info.workflows)),
      )
    }
    for (const field of fields.filter(isRequired)) {
      if (!Object.hasOwn(given, field.name))
        complain(['inputs', field.name], `/${workflow} needs the input "${field.name}".`, passOn(field.name))
    }
    for (const [name, value] of Object.entries(given)) {
      const field = fields.find((known) => known.name === name)
      if (!field) complain(['inputs', name], unknownInput(name, fields), nearestKey(fields.map((known) => known.name)))
      else if (holdsTemplate(value)) {
        const [is, wanted] = [shapeOf(value), shapeOfField(field)]
        // A number is read as text where text is wanted.
        if (couldFit(is, wanted) || (couldFit(is, NUMBER) && couldFit(STRING, wanted))) continue
        complain(
          ['inputs', name],
          `The input "${name}" needs ${describeShape(wanted)}, but this gives ${describeShape(is)}.`,
        )
      } else {
        for (const fault of readInputs([field], { [name]: value }).faults.values()) complain(['inputs', name], fault)
      }
    }
  },
})
