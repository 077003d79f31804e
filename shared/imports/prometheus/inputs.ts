import type { Field } from '../../schema/fields.ts'
import { misfit } from '../../schema/shape.ts'
import { parseTypeText } from '../../schema/type-text.ts'
import { isObject, type KeyPath, own } from '../../value.ts'
import { excerpt } from '../../wording.ts'
import { defined } from '../draft.ts'
import { keysIn } from '../expressions.ts'
import type { Entry } from '../source.ts'

/** It is named by its whole path, such as `context.temperature_c`. */
export interface Input {
  name: string
  path: KeyPath
  /** Undefined until a list or a binding decides. */
  isRequired: boolean | undefined
}

const TYPES = {
  string: 'string',
  str: 'string',
  text: 'string',
  number: 'number',
  float: 'number',
  integer: 'number',
  int: 'number',
  boolean: 'boolean',
  bool: 'boolean',
  date: 'date',
  array: 'unknown[]',
  list: 'unknown[]',
  object: 'object',
  select: 'unknown',
  enum: 'unknown',
}

export function startsWith(path: KeyPath, start: KeyPath): boolean {
  return start.length <= path.length && start.every((key, depth) => path[depth] === key)
}

function typeIn(entry: Entry): string {
  const word = entry.given?.word().toLowerCase()
  const type = word === undefined ? 'unknown' : own(TYPES, word)
  if (!type) entry.warn(`Stepwell has no type "${excerpt(word ?? '')}", so this input takes any value.`)
  if (word?.startsWith('int') && type) entry.warn('This input takes any number, not only a whole one.')
  return type ?? 'unknown'
}

function optionsIn(entry: Entry, type: string): (string | number | boolean)[] | undefined {
  const shape = parseTypeText(type)
  if (entry.items().some(({ value }) => isObject(value)))
    entry.warn('Options are shown by their values, without their labels.')
  const options = entry.items().map((item) => {
    const option = isObject(item.value) ? item.at('value') : item
    const { value } = option
    const plain = (typeof value === 'number' || typeof value === 'boolean') && type !== 'string' ? value : option.text()
    const fault = misfit(shape.kind === 'list' ? shape.item : shape, plain, 'This option')
    return fault ? option.fail(fault) : plain
  })
  return options.length > 0 ? options : undefined
}

/** A template's inputs: those that it lists, and those that its bindings turn out to need. */
export class Inputs {
  readonly #byName = new Map<string, Input>()
  /** Those of the two lists, which the bindings do not make optional or required. */
  readonly #listed = new Set<Input>()

  constructor(entry: Entry) {
    const { required, optional } = entry.keys('required', 'optional')
    for (const list of [optional, required]) {
      for (const item of list.items()) {
        const input = this.#named(keysIn(item.word(), item))
        input.isRequired = list === required
        this.#listed.add(input)
      }
    }
  }

  #named(path: KeyPath): Input {
    const name = path.join('.')
    const input = this.#byName.get(name) ?? { name, path, isRequired: undefined }
    this.#byName.set(name, input)
    return input
  }

  /** The input that is this path, or else the nearest one that holds it. */
  holding(path: KeyPath): Input | undefined {
    const around = path.map((_, cut) => this.#byName.get(path.slice(0, path.length - cut).join('.')))
    return around.find(Boolean)
  }

  /** The listed inputs that lie inside a path. */
  within(path: KeyPath): Input[] {
    return [...this.#listed].filter((input) => startsWith(input.path, path))
  }

  /** The input that holds a path, which is added if there is none. */
  need(path: KeyPath, isRequired: boolean): Input {
    const input = this.holding(path) ?? this.#named(path)
    if (!this.#listed.has(input)) input.isRequired ||= isRequired
    return input
  }

  /** Makes the input that holds a path required, whatever the lists say. One that is put together has no such input. */
  insistOn(path: KeyPath): void {
    if (this.holding(path) || this.within(path).length === 0) this.need(path, true).isRequired = true
  }

  /** The required ones come first. */
  fields(overrides: Entry): Field[] {
    for (const [name, override] of overrides.pairs())
      if (!this.#byName.has(name)) override.warn('The workflow has no such input, so this is left out.')
    const inputs = [...this.#byName.values()].sort((a, b) => Number(!a.isRequired) - Number(!b.isRequired))
    return inputs.map(({ name, isRequired }) => {
      const keys = overrides.at(name).keys('label', 'description', 'type', 'unit', 'options')
      const type = typeIn(keys.type)
      return defined({
        name,
        type,
        label: keys.label.given?.word(),
        description: keys.description.given?.word(),
        unit: keys.unit.given?.word(),
        options: optionsIn(keys.options, type),
        optional: isRequired ? undefined : true,
      }) as Field
    })
  }
}
