import { takesFiles } from '../files/inputs.ts'
import type { Field } from '../schema/fields.ts'
import { startsWithFile, type TriggerKind, triggerDefinitions } from './registry.ts'

/** The input that a watched file fills. */
export function landedField(fields: readonly Field[] = []): Field | undefined {
  return fields.find((field) => takesFiles(field) === 'one')
}

/** Those that a worker's file has to give. */
export function inputsToGive(fields: readonly Field[], kind: TriggerKind | undefined): Field[] {
  if (kind && triggerDefinitions[kind].asksForInputs) return fields.map((field) => ({ ...field, optional: true }))
  const filled = startsWithFile(kind) && landedField(fields)
  return fields.filter((field) => field !== filled)
}
