import { nearestValue, REMOVE } from '../flow/check/fixes.ts'
import { plainText } from '../schema/setting.ts'
import { anyOf, itemOf, listOf, optionsOf, recordOf, type Shape, UNKNOWN } from '../schema/shape.ts'
import { suggestion } from '../wording.ts'
import { defineStep, SELF_CONTAINED } from './definition.ts'

/** A record that comes alone counts as a list of one. */
function itemIn(source: Shape): Shape {
  return source.kind === 'record' ? source : itemOf(source)
}

export const merge = defineStep({
  label: 'Merge lists',
  description: 'Puts the lists that its links bring end to end, or joins their records by a field.',
  composerHint:
    'Data: one list. With "by", the records of the first link’s list, each with the fields of its match in the others.',
  keywords: 'join combine concatenate append union lookup vlookup xlookup match',
  group: 'Lists and data',
  icon: 'Merge',
  idPrefix: 'merge',
  settings: {
    by: plainText({
      label: 'Join by the field',
      help: 'Each record of the first list gets the fields of its match in the others.',
      placeholder: 'None: end to end',
    }),
  },
  summary: ({ by }) => (by === undefined ? 'End to end' : `Joined by ${by}`),
  input: 'reads',
  output: 'new',
  ...SELF_CONTAINED,
  mergesLinks: true,
  inferShape({ by }, { sources }) {
    const items = sources.map(itemIn)
    if (by === undefined) return listOf(anyOf(items))
    const records = items.flatMap(optionsOf).filter((item) => item.kind === 'record')
    const joined = recordOf(Object.assign({}, ...records.map(({ fields }) => fields)))
    const isOpen = items.some((item) => item.kind !== 'record' || item.others)
    return listOf({ ...joined, ...(isOpen && { others: UNKNOWN }) })
  },
  check({ by }, { node, shapes, complain, warn }) {
    for (const key of ['input', 'for_each'] as const)
      if (node.step[key] !== undefined)
        complain([key], `It merges what its links bring, so it cannot have "${key}".`, REMOVE)
    if (node.incoming.length < 2) warn([], 'Link two or more steps that give lists to this one.')
    for (const [index, item] of shapes.sources.map(itemIn).entries()) {
      if (by === undefined || item.kind !== 'record' || item.others || Object.hasOwn(item.fields, by)) continue
      const hint = suggestion(by, Object.keys(item.fields))
      warn(
        ['by'],
        `The records from "${node.incoming[index]?.link.from}" seem to have no "${by}".${hint}`,
        nearestValue(Object.keys(item.fields)),
      )
    }
  },
})
