import { Table } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type Saving, type ServerTable, savingTo } from '#shared/connections/tables.ts'
import type { Site } from '#shared/flow/check/expressions.ts'
import { inputData, shapesAround } from '#shared/flow/shapes/shapes.ts'
import { optionsOf } from '#shared/schema/shape.ts'
import type { KeyPath } from '#shared/value.ts'
import { allOf, oneOf } from '#shared/wording.ts'
import { useEntry } from '../../controls/binding.ts'
import { useSite } from '../../controls/site.ts'
import { useCall } from '../../core/api.ts'
import { edit } from '../../core/editor-store.ts'
import { useWorkspace } from '../../core/location.ts'
import { Button } from '../../ui/Button.tsx'
import { Select } from '../../ui/choices.tsx'
import { Field } from '../../ui/Field.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { Notice } from '../../ui/Notice.tsx'

const NO_FIELDS =
  'The rows’ fields are not known yet. Link a step that gives a list to this one, and press “Run up to” under Data to use.'

/** Those of the rows that the step gets: a list as it is, and anything else by its content. */
function rowFields(site: Site): string[] {
  if (!site.node) return []
  const lists = optionsOf(inputData(site, site.node)).filter(({ kind }) => kind === 'list')
  const given = lists.length > 0 ? lists : optionsOf(shapesAround(site, site.node).content)
  const rows = given.flatMap((shape) => (shape.kind === 'list' ? optionsOf(shape.item) : shape))
  return [...new Set(rows.flatMap((row) => (row.kind === 'record' ? Object.keys(row.fields) : [])))]
}

function Plan({ table, saving }: { table: ServerTable; saving?: Saving }): ReactNode {
  const unfilled = table.columns.flatMap(({ name, isGenerated }) =>
    isGenerated || saving?.filled.includes(name) ? [] : name,
  )
  return (
    <>
      {saving && <p>Each row fills {allOf(saving.filled)}.</p>}
      {saving && saving.key.length > 0 && (
        <p>A row whose {allOf(saving.key)} the table has already is updated, and any other is added.</p>
      )}
      {saving?.key.length === 0 && (
        <Notice tone="warning">The rows fill no unique key of this table, so each run adds all of them again.</Notice>
      )}
      {unfilled.length > 0 && (
        <p className="field-help">
          The rows have no field called {oneOf(unfilled)}. Shape a list, before this step, can rename one.
        </p>
      )}
    </>
  )
}

interface SaveToTableProps {
  /** Of the step's connection. */
  path: KeyPath
  connection: string
}

function TableDialog({ path, connection, onClose }: SaveToTableProps & { onClose(): void }): ReactNode {
  const [step, site] = [useEntry(path), useSite(path)]
  const { data, error } = useCall('connections.tables', { workspace: useWorkspace(), name: connection })
  const [chosen, choose] = useState<string>()
  const table = data?.tables.find(({ spelled }) => spelled === chosen) ?? data?.tables[0]
  const fields = rowFields(site)
  const saving = data && table && savingTo(table, fields, data.dialect)
  const fault =
    error ??
    (data && !table ? `"${connection}" has no table that its user may add to.` : fields.length === 0 && NO_FIELDS)

  async function write(): Promise<boolean> {
    if (!saving) return false
    const repeatable = saving.isRepeatable || undefined
    const values = { sql: saving.sql, allow_writes: true, repeatable, params: undefined, tables: undefined }
    return edit(Object.entries(values).map(([key, value]) => ({ type: 'set', path: path.with(-1, key), value })))
  }
  return (
    <FormDialog
      title="Save the rows to a table"
      action={step.sql ? 'Replace the SQL' : 'Write the SQL'}
      onSubmit={write}
      onClose={onClose}
    >
      {!data && !error && <p className="muted">Asking {connection} for its tables…</p>}
      {data && table && (
        <Field label="Table">
          {(labelling) => (
            <Select
              {...labelling}
              value={table.spelled}
              choices={data.tables.map(({ spelled }) => ({ value: spelled, label: spelled.replace(/["`]/g, '') }))}
              onChange={choose}
            />
          )}
        </Field>
      )}
      {fault ? <Notice tone="error">{fault}</Notice> : table && <Plan table={table} saving={saving} />}
      {(step.tables !== undefined || step.params !== undefined) && (
        <Notice tone="warning">The new SQL saves the step’s input, so its Tables and Parameters are removed.</Notice>
      )}
    </FormDialog>
  )
}

/** Writes the step's SQL for someone who knows none. */
export function SaveToTable(props: SaveToTableProps): ReactNode {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <Button icon={Table} onClick={() => setOpen(true)}>
        Save the rows to a table…
      </Button>
      {isOpen && <TableDialog {...props} onClose={() => setOpen(false)} />}
    </>
  )
}
