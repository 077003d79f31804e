import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { expect, test } from 'vitest'
import { isObject, type Json, type JsonObject } from '../value.ts'
import { checkForm } from './check-form.ts'
import { checkRules } from './check-rules.ts'
import { standardComponent } from './standard.ts'
import { EXAMPLES, SCHEMAS } from './testing/examples.ts'
import { formWith } from './testing/forms.ts'

// Our check against A2UI's own JSON Schema, over every key of every component and function that it has.

const read = (file) => JSON.parse(readFileSync(join(SCHEMAS, file), 'utf8'))
const [common, basic] = ['common_types.json', 'catalogs/basic/catalog.json'].map(read)
const ajv = new Ajv2020({
  strict: false,
  formats: {
    uri: (text) => URL.canParse(text),
    date: /^\d{4}-\d\d-\d\d$/,
    time: /^\d\d:\d\d/,
    'date-time': /^\d{4}-\d\d-\d\dT\d\d:\d\d/,
  },
})
ajv.addSchema(common).addSchema({ ...basic, $id: new URL('catalog.json', common.$id).href })
const isAllowed = (component) =>
  ajv.validate(new URL(`catalog.json#/components/${component.component}`, common.$id).href, component)

const value = { path: '/x' }
const label = 'Label'
const COMPONENTS = {
  Text: { text: 'Hello' },
  Image: { url: 'https://example.com/a.png' },
  Icon: { name: 'add' },
  Video: { url: 'https://example.com/a.mp4' },
  AudioPlayer: { url: 'https://example.com/a.mp3' },
  Row: { children: ['ok-label'] },
  Column: { children: ['ok-label'] },
  List: { children: { componentId: 'ok-label', path: '/rows' } },
  Card: { child: 'ok-label' },
  Tabs: { tabs: [{ title: 'One', child: 'ok-label' }] },
  Modal: { trigger: 'ok-label', content: 'no-label' },
  Divider: {},
  Button: { child: 'ok-label', action: { event: { name: 'go', context: { a: 1 } } } },
  TextField: {
    label,
    value,
    checks: [{ condition: true, message: 'No' }],
    accessibility: { label, description: label },
  },
  CheckBox: { label, value },
  ChoicePicker: { options: [{ label, value: 'a' }], value },
  Slider: { value, max: 5 },
  DateTimeInput: { value, enableDate: true },
}
const ARGUMENTS = {
  required: { value },
  regex: { value, pattern: 'a' },
  length: { value, min: 1 },
  numeric: { value, max: 1 },
  email: { value },
  formatString: { value: 'Hi' },
  formatNumber: { value },
  formatCurrency: { value, currency: 'EUR' },
  formatDate: { value, format: 'yyyy' },
  pluralize: { value, other: 'rows' },
  openUrl: { url: 'https://example.com' },
  and: { values: [true, value] },
  or: { values: [true, value] },
  not: { value },
}
const returnTypeOf = (call) => basic.functions[call].properties.returnType.const
const callOf = (call) => ({ call, args: ARGUMENTS[call], returnType: returnTypeOf(call) })
const VALUES: (Json | undefined)[] = [
  ...[undefined, null, true, 2, -2, 0.5, 'x', 'string', [], ['a'], [1], {}, { a: 1 }],
  ...[value, { path: 1 }, { ...value, a: 1 }, { svgPath: 'M0 0' }, { svgPath: value }],
  ...['required', 'formatString', 'openUrl'].map(callOf),
]

/** With each part in turn left out or replaced, and with a key added to each map. `keys` are added at the top. */
function variantsOf(whole: Json | undefined, keys: string[] = []): Json[] {
  const insteadOf = (part) => [...VALUES, ...variantsOf(part)]
  if (Array.isArray(whole))
    return whole.flatMap((item, index) => insteadOf(item).map((next) => whole.with(index, next ?? null)))
  if (!isObject(whole)) return []
  return [...new Set([...Object.keys(whole), ...keys, 'unknown'])].flatMap((key) =>
    insteadOf(whole[key]).map((next) => JSON.parse(JSON.stringify({ ...whole, [key]: next }))),
  )
}

const passes = (component: JsonObject) => checkForm(formWith([component])).length === 0
const letBy = (components) =>
  components
    .filter((component) => !isAllowed(standardComponent(component)) && passes(component))
    .map((each) => JSON.stringify(each))

test.each(Object.keys(basic.components))('no %s that the schema forbids passes', (component) => {
  const made = (props) => ({ id: 'x', component, ...props })
  const props = COMPONENTS[component]
  expect([isAllowed(made(props)), passes(made(props))]).toEqual([true, true])
  const own = Object.keys(basic.components[component].allOf.at(-1).properties).filter((key) => key !== 'component')
  expect(letBy(variantsOf(props, [...own, 'weight', 'accessibility', 'checks']).map(made))).toEqual([])
})

test.each(Object.keys(basic.functions))('no call of %s that the schema forbids passes', (call) => {
  const places = {
    boolean: (condition) => ({ component: 'CheckBox', label, value, checks: [{ condition, message: 'No' }] }),
    string: (text) => ({ component: 'Text', text }),
    void: (functionCall) => ({ component: 'Button', child: 'ok-label', action: { functionCall } }),
  }
  const made = (written) => ({ id: 'x', ...places[returnTypeOf(call)](written) })
  const right = callOf(call)
  expect([isAllowed(made(right)), passes(made(right))]).toEqual([true, true])
  const keys = Object.keys(basic.functions[call].properties.args.properties)
  const calls = [...variantsOf(right), ...variantsOf(right.args, keys).map((args) => ({ call, args }))]
  const elsewhere = Object.values(places).map((place) => ({ id: 'x', ...place(right) }))
  expect(letBy([...calls.map(made), ...elsewhere])).toEqual([])
})

test('the library’s examples break none of the schema’s further rules', () => {
  const components = EXAMPLES.flatMap(({ form }) => form.components)
  const allowed = components.filter(
    (each) => Object.hasOwn(basic.components, String(each.component)) && isAllowed(each),
  )
  expect(allowed.length).toBeGreaterThan(500)
  expect(allowed.flatMap(checkRules)).toEqual([])
})
