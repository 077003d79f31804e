import type { ReactNode } from 'react'
import { takesFiles } from '#shared/files/inputs.ts'
import { titleOf, type Workflow } from '#shared/flow/file/workflow.ts'
import { type Field, readInputs } from '#shared/schema/fields.ts'
import { inputsToGive } from '#shared/triggers/inputs.ts'
import { stepNeedingInput } from '#shared/triggers/needs.ts'
import { type TriggerKind, triggerDefinitions } from '#shared/triggers/registry.ts'
import type { JsonObject } from '#shared/value.ts'
import { allOf } from '#shared/wording.ts'
import { Notice } from '../ui/Notice.tsx'

/** The inputs that a workflow must have, and gets neither from this kind of trigger nor from these values. */
export function lackingInputs(workflow: Workflow | undefined, kind: TriggerKind, values: JsonObject): Field[] {
  const fields = inputsToGive(workflow?.inputs ?? [], kind)
  const { faults } = readInputs(fields, values)
  return fields.filter(({ name }) => faults.has(name) && !Object.hasOwn(values, name))
}

const named = (fields: Field[]): string => allOf(fields.map(({ name, label = name }) => `“${label}”`))

interface LackingInputsProps {
  workflow: Workflow
  kind: TriggerKind
  values: JsonObject
  /** The text that its runs would start with. */
  input: string
}

export function LackingInputs({ workflow, kind, values, input }: LackingInputsProps): ReactNode {
  const definition = triggerDefinitions[kind]
  const lacking = lackingInputs(workflow, kind, values)
  const [files, others] = [lacking.filter(takesFiles), lacking.filter((field) => !takesFiles(field))]
  const step = definition.input === 'body' && !input.trim() && stepNeedingInput(workflow)
  const sentences = [
    files.length > 0 &&
      `The workflow needs a file as ${named(files)}, which this cannot give. Choose another start, or make that input optional.`,
    others.length > 0 && `The workflow needs ${named(others)}, and nobody will be there to ask. Fill that in below.`,
    step && `“${titleOf(step)}” works on the run’s input, and these runs would have none. Fill in Input below.`,
  ].filter(Boolean)
  return sentences.length > 0 && <Notice tone="warning">{sentences.join(' ')}</Notice>
}
