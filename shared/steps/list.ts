import { z } from 'zod'
import { spell } from '../expr/reads.ts'
import { hasTemplate, textsIn } from '../expr/template.ts'
import { type Mend, REMOVE, setTo } from '../flow/check/fixes.ts'
import { valueAt } from '../forms/pointer.ts'
import { type Setting, templatedValue, toggle } from '../schema/setting.ts'
import { itemOf, listOf, UNKNOWN } from '../schema/shape.ts'
import { askToType, untypedDateIn, untypedIn } from '../schema/untyped.ts'
import { defineStep, SELF_CONTAINED } from './definition.ts'
import { from, namesReadBy, perItem } from './own-list.ts'

export function isLimit(value: unknown): value is number {
  return Number.isInteger(value) && Number(value) >= 0
}

const limit: Setting<number | string> = {
  label: 'At most',
  placeholder: 'All',
  control: 'number',
  evaluation: 'typed',
  schema: z.custom<number | string>(
    (value) => isLimit(value) || (typeof value === 'string' && hasTemplate(value)),
    'needs a whole number, 0 or more.',
  ),
}

const MEND_QUOTED_FIELD: Mend = (file, path) => {
  const [, name] = /^\s*["']([^"'\\]+)["']\s*$/.exec(`${valueAt(file, path)}`) ?? []
  return name === undefined ? undefined : setTo(spell(['item', name]), `Use the field “${name}”`)(file, path)
}

export const list = defineStep({
  label: 'Shape a list',
  description: 'Filters a list, drops repeats, sorts it, cuts it short and reshapes its items, in that order.',
  composerHint: 'Data: the list. Text that is a plain number, as in a CSV, sorts and compares as one.',
  keywords: 'filter where sort order unique distinct duplicates limit top first select map columns rows',
  group: 'Lists and data',
  icon: 'ListFilter',
  idPrefix: 'list',
  settings: {
    from,
    where: perItem({ label: 'Keep if', placeholder: 'item.total > 100' }, 'condition'),
    unique_by: perItem({ label: 'Drop repeats of', help: 'The first with each value stays.', placeholder: 'Nothing' }),
    sort_by: perItem({ label: 'Sort by', placeholder: 'The order that they came in' }),
    descending: { ...toggle({ label: 'Largest first' }), shownIf: ({ sort_by }) => sort_by !== undefined },
    limit,
    select: {
      ...templatedValue({ label: 'Make each item into', placeholder: '{{ item.name }}' }),
      perItem: true,
    },
  },
  summary({ from: source, where, unique_by, sort_by, descending, limit: most, select }) {
    const parts = [
      where,
      unique_by && `one per ${unique_by}`,
      sort_by && `by ${sort_by}${descending ? ' ↓' : ''}`,
      most !== undefined && `first ${most}`,
      select !== undefined && 'reshaped',
    ]
    return parts.filter(Boolean).join(', ') || source
  },
  input: 'reads',
  ignoresInput: (settings) => settings.from !== undefined,
  output: 'new',
  ...SELF_CONTAINED,
  inferShape: ({ select }, context) =>
    listOf(select === undefined ? itemOf(context.list) : context.forEachItem(select)),
  check({ unique_by, sort_by, descending, limit: most, select }, { shapes, followsClaim, complain, warn }) {
    for (const [key, source] of Object.entries({ unique_by, sort_by }))
      if (namesReadBy(source)?.length === 0)
        complain(
          [key],
          'This is the same for every item. Name a field with no quotes, as in item.total.',
          MEND_QUOTED_FIELD,
        )
    if (select !== undefined && !textsIn(select).some(([, text]) => hasTemplate(text)))
      complain(
        ['select'],
        'Every item would become this very value. Read its fields, as in {"name": "{{ item.name }}"}.',
      )
    if (descending && sort_by === undefined)
      complain(['descending'], 'Fill in "sort_by" too, to say what is largest.', REMOVE)
    const key = sort_by === undefined ? UNKNOWN : shapes.forEachItem(`{{ ${sort_by} }}`)
    const [amounts, dates] = [untypedIn(key), untypedDateIn(key)]
    const doubt = amounts?.odd
      ? askToType(amounts, `"${amounts.odd}" in it does not sort as a number`)
      : dates && askToType(dates, 'it does not sort by day', 'date')
    if (doubt) warn(['sort_by'], doubt.message, doubt.mend)
    if (most !== undefined && followsClaim)
      warn(['limit'], 'The new items that this cuts off count as dealt with all the same, and will not come again.')
  },
})
