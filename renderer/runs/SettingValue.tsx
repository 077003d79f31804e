import type { ReactNode } from 'react'
import { textOf } from '#shared/flow/canvas/model.ts'
import { isObject, type Json } from '#shared/value.ts'
import { clipped } from '#shared/wording.ts'

const LONGEST_TEXT = 2000
const MOST_ROWS = 100

/** Headers and queries are lists of a name and a value, and arguments are keys with values. */
function rowsOf(value: Json): [name: string, value: Json | undefined][] | undefined {
  if (isObject(value)) return Object.entries(value)
  if (!Array.isArray(value)) return undefined
  const pairs = value.filter(isObject).filter((pair) => Object.keys(pair).sort().join() === 'name,value')
  return pairs.length === value.length ? pairs.map((pair) => [textOf(pair.name), pair.value]) : undefined
}

/** A setting with its templates filled in. JSON that is sent as it is stays JSON. */
export function SettingValue({ value, isJson }: { value: Json; isJson: boolean }): ReactNode {
  if (!isJson && Array.isArray(value) && value.every((item) => typeof item === 'string'))
    return (
      <div className="verbatim">{clipped(value.join('\n'), LONGEST_TEXT) || <span className="muted">None</span>}</div>
    )
  const rows = isJson ? undefined : rowsOf(value)
  if (!rows || rows.length === 0 || rows.length > MOST_ROWS)
    return <div className="verbatim">{clipped(textOf(value), LONGEST_TEXT)}</div>
  return (
    <dl className="name-rows mono">
      {[...rows.entries()].map(([place, [name, item]]) => (
        <div key={place}>
          <dt>{name}</dt>
          <dd>{clipped(textOf(item), LONGEST_TEXT)}</dd>
        </div>
      ))}
    </dl>
  )
}
