import type { ReactNode } from 'react'
import { type JsonObject, own, toText } from '#shared/value.ts'
import './record-table.css'

export const MOST_ROWS = 200
const MOST_COLUMNS = 30

/** `count` is how many there are, where `records` has only the first of them. */
export function RecordTable({ records, count = records.length }: { records: JsonObject[]; count?: number }): ReactNode {
  const rows = records.slice(0, MOST_ROWS)
  const columns = [...new Set(rows.flatMap(Object.keys))].slice(0, MOST_COLUMNS)
  return (
    <table className="record-table">
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column}>{column}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {[...rows.entries()].map(([number, row]) => (
          <tr key={number}>
            {columns.map((column) => (
              <td key={column} className={typeof own(row, column)}>
                {toText(own(row, column) ?? '')}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
      {count > rows.length && <caption>The first {rows.length} rows</caption>}
    </table>
  )
}
