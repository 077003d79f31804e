import { BASIC_FUNCTIONS } from '@a2ui/web_core/v0_9'
import { isObject, type Json, type JsonObject, own } from '../value.ts'
import { checkShape, type FormProblem, isUnfilled, TYPE_WORDS, under } from './check-component.ts'
import { itemsOf, textOf } from './parts.ts'
import { valueAt } from './pointer.ts'

// What A2UI's JSON Schema forbids and its library lets by. A form that breaks these rules can still be drawn.

const FUNCTIONS = new Map(BASIC_FUNCTIONS.map((api) => [api.name, api]))

const wordsFor = (type: string): string => own(TYPE_WORDS, type) ?? (type === 'void' ? 'nothing' : type)

function otherKeys(value: Json, known: string[], owner: string): FormProblem[] {
  const others = isObject(value) ? Object.keys(value).filter((key) => !known.includes(key)) : []
  return others.map((key) => ({ path: [key], message: `${owner} has no key "${key}".` }))
}

function checkBounds(name: string, args: JsonObject): FormProblem[] {
  const bounds = ['min', 'max'].filter((key) => key in args)
  if (bounds.length === 0) return [{ path: [], message: `The function ${name} needs "min" or "max".` }]
  return bounds
    .filter((key) => name === 'length' && Number(args[key]) < 0)
    .map((key) => ({ path: [key], message: `"${key}" needs at least 0.` }))
}

function checkAddress(url: Json | undefined): FormProblem[] {
  const isWhole = isUnfilled(url) || URL.canParse(textOf(url))
  return isWhole ? [] : [{ path: ['url'], message: '"url" needs a whole address, such as https://example.com.' }]
}

function checkArguments(name: string, args: JsonObject): FormProblem[] {
  const schema = FUNCTIONS.get(name)?.schema
  if (!schema) return []
  const { shape } = schema as unknown as { shape: Record<string, { description?: string }> }
  return [
    ...checkShape(schema, args, `The function ${name}`),
    ...(name === 'length' || name === 'numeric' ? checkBounds(name, args) : []),
    ...(name === 'openUrl' ? checkAddress(args.url) : []),
    ...Object.entries(args).flatMap(([key, value]) => {
      // The library names an argument's type only in its description.
      const type = /Dynamic(String|Number|Boolean)\b/.exec(own(shape, key)?.description ?? '')
      return under([key], checkCalls(value, key === 'values' ? 'boolean' : type?.[1]?.toLowerCase()))
    }),
  ]
}

/** Every function call in a value, whose place takes the type `wanted`. */
function checkCalls(value: Json | undefined, wanted?: string): FormProblem[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => under([index], checkCalls(item, wanted)))
  const api = isObject(value) ? FUNCTIONS.get(textOf(value.call)) : undefined
  if (!api || !isObject(value)) return []
  const { name, returnType: gives } = api
  const { args = {}, returnType } = value
  const problems = [
    ...otherKeys(value, ['call', 'args', 'returnType'], 'A function call'),
    ...(isObject(args) ? under(['args'], checkArguments(name, args)) : []),
  ]
  if (returnType !== undefined && returnType !== gives && !isUnfilled(returnType))
    problems.push({ path: ['returnType'], message: `"returnType" of ${name} needs to be "${gives}", or left out.` })
  // With no "returnType", a number may stand for text. A check that gives no verdict could never pass.
  if (wanted && wanted !== gives && (returnType !== undefined || wanted === 'boolean'))
    problems.push({ path: ['call'], message: `This needs ${wordsFor(wanted)}, but ${name} gives ${wordsFor(gives)}.` })
  return problems
}

/** The keys that hold more than one value to work out. In any other, a call has to give text. */
function checkKey(key: string, value: Json): FormProblem[] {
  const inEach = (check: (item: Json) => FormProblem[]): FormProblem[] =>
    itemsOf(value).flatMap((item, index) => under([index], check(item)))
  const at = (holder: Json, path: string[], wanted?: string): FormProblem[] =>
    under(path, checkCalls(valueAt(holder, path), wanted))
  switch (key) {
    case 'checks':
      return inEach((check) => at(check, ['condition'], 'boolean'))
    case 'options':
      return inEach((option) => at(option, ['label'], 'string'))
    case 'tabs':
      return inEach((tab) => [...otherKeys(tab, ['title', 'child'], 'A tab'), ...at(tab, ['title'], 'string')])
    case 'accessibility':
      return ['label', 'description'].flatMap((inner) => at(value, [inner], 'string'))
    case 'action': {
      const context = valueAt(value, ['event', 'context'])
      const sent = Object.keys(isObject(context) ? context : {}).map((name) => ['event', 'context', name])
      return [['functionCall'], ...sent].flatMap((path) => at(value, path))
    }
    default:
      return checkCalls(value, 'string')
  }
}

/** For a component in standard spelling that is otherwise in order. */
export function checkRules(component: JsonObject): FormProblem[] {
  return Object.entries(component).flatMap(([key, value]) => under([key], checkKey(key, value)))
}
