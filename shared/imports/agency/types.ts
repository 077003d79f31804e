import { messageOf } from '../../errors.ts'
import type { Field } from '../../schema/fields.ts'
import type { Shape } from '../../schema/shape.ts'
import { parseTypeText } from '../../schema/type-text.ts'
import type { Entry } from '../source.ts'

// Agency spells its types as TypeScript does.

export function shapeIn(entry: Entry): Shape {
  const text = entry.text()
  try {
    return parseTypeText(text)
  } catch (error) {
    return entry.fail(messageOf(error))
  }
}

function typeText(shape: Shape): string {
  if (shape.kind === 'literal') return JSON.stringify(shape.value)
  if (shape.kind === 'union') return shape.options.map(typeText).join(' | ')
  if (shape.kind === 'list')
    return shape.item.kind === 'union' ? `(${typeText(shape.item)})[]` : `${typeText(shape.item)}[]`
  if (shape.kind !== 'record') return shape.kind
  if (shape.others) return `Record<string, ${typeText(shape.others)}>`
  const fields = Object.entries(shape.fields).map(
    ([key, field]) => `${/^[a-z_]\w*$/i.test(key) ? key : JSON.stringify(key)}: ${typeText(field)}`,
  )
  return `{${fields.join('; ')}}`
}

function alternatives(shape: Shape): Shape[] {
  return shape.kind === 'union' ? shape.options.flatMap(alternatives) : [shape]
}

/** An input for each key of an object type. One that may be null may be left out. */
export function inputsIn(entry: Entry): Field[] {
  if (!entry.given) return []
  const shape = shapeIn(entry)
  if (shape.kind !== 'record' || shape.others) return entry.fail('This needs an object type, such as "{ a: number }".')
  return Object.entries(shape.fields).map(([name, field]) => {
    if (name.trim() === '') entry.fail('An input needs a name.')
    const all = alternatives(field)
    const options = all.filter((option) => option.kind !== 'literal' || option.value !== null)
    const type = typeText({ kind: 'union', options }) || 'null'
    return { name, type, ...(options.length < all.length && { optional: true }) }
  })
}
