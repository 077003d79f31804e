import type { JsonObject } from '../../value.ts'
import { type Form, simpleForm } from '../form.ts'

/** A field labelled "Field" and bound to /x. */
export function field(component: string, more: JsonObject = {}): JsonObject {
  return { id: 'x', component, label: 'Field', value: { path: '/x' }, ...more }
}

/** The first component stands above the buttons "ok" and "no". The others are for it to hold. */
export function formWith([first = {}, ...held]: JsonObject[], data: JsonObject = {}): Form {
  return { components: [...simpleForm({ ok: 'OK', no: 'No' }, [first]).components, ...held], data }
}

export const ORDER = formWith(
  [
    { id: 'lines', component: 'List', children: { componentId: 'line', path: '/lines' } },
    { id: 'line', component: 'Row', children: ['name', 'x', 'pick'] },
    { id: 'name', component: 'Text', text: { path: 'sku' } },
    field('TextField', {
      label: 'Count',
      variant: 'number',
      value: { path: 'count' },
      checks: [{ call: 'numeric', args: { value: { path: 'count' }, max: 9 }, message: 'At most 9' }],
    }),
    {
      id: 'pick',
      component: 'Button',
      child: 'pick-label',
      action: { event: { name: 'pick', context: { path: { path: 'sku' } } } },
    },
    { id: 'pick-label', component: 'Text', text: 'Pick' },
  ],
  {
    lines: [
      { sku: 'a', count: 1 },
      { sku: 'b', count: 2 },
    ],
  },
)
