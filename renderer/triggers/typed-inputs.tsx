import type { ReactNode } from 'react'
import { type Field, readInputs } from '#shared/schema/fields.ts'
import { openingEntry, valueOfEntry } from '#shared/schema/input-entries.ts'
import { isSame, type Json, type JsonObject, own } from '#shared/value.ts'
import { InputControl } from '../runs/InputControl.tsx'
import type { Unsaved } from './unsaved.ts'

interface TypedInputs {
  controls: ReactNode
  /** Those that are as their defaults are left out, so that they follow the workflow. */
  values: JsonObject
  areSound: boolean
}

/** The controls for a workflow's typed inputs, which open with what the trigger's file gives. */
export function typedInputs(
  fields: readonly Field[],
  given: JsonObject,
  { typing: { entries }, change }: Unsaved,
  showsFaults: boolean,
): TypedInputs {
  const entryOf = (field: Field): Json =>
    own(entries, field.name) ?? openingEntry({ ...field, default: own(given, field.name) ?? field.default })
  const read = fields.map((field) => ({ field, ...valueOfEntry(field, entryOf(field)) }))
  const values = Object.fromEntries(
    read.flatMap(({ field, value }) =>
      value === undefined || (isSame(value, field.default) && !Object.hasOwn(given, field.name))
        ? []
        : [[field.name, value]],
    ),
  )
  const { faults } = readInputs(fields, values)
  for (const { field, fault } of read) if (fault) faults.set(field.name, fault)
  const controls = fields.map((field) => (
    <InputControl
      key={field.name}
      field={field}
      entry={entryOf(field)}
      fault={showsFaults ? faults.get(field.name) : undefined}
      onChange={(entry) => change({ entries: { ...entries, [field.name]: entry } })}
    />
  ))
  return { controls, values, areSound: faults.size === 0 }
}
