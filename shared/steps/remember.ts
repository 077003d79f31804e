import { z } from 'zod'
import { parseTemplate, textsIn } from '../expr/template.ts'
import { inStep, setKey } from '../flow/check/fixes.ts'
import { text } from '../schema/schemas.ts'
import { plainText, required, templatedValue } from '../schema/setting.ts'
import type { Json } from '../value.ts'
import { defineStep, none } from './definition.ts'

const name = text.pipe(
  z.string().regex(/^[\p{L}\p{N}_-]{1,100}$/u, 'needs letters, digits, - and _, with no template.'),
)

function readsItself(name: string | undefined, value: Json = null): boolean {
  try {
    return [...textsIn(value)]
      .flatMap(([, text]) => parseTemplate(text))
      .flatMap((part) => (typeof part === 'string' ? [] : part.reads))
      .some(({ path }) => path[0] === 'state' && path[1] === name)
  } catch {
    // What does not parse has a problem of its own.
    return false
  }
}

export const remember = defineStep({
  label: 'Remember',
  description: 'Keeps a value for later steps and runs, which read it as state.<name>, and passes its input on.',
  composerHint: 'state.<name> is null until it is set.',
  keywords: 'state store variable counter cursor last previous keep',
  group: 'Lists and data',
  icon: 'Bookmark',
  idPrefix: 'remember',
  settings: {
    name: required({ ...plainText({ label: 'Name', placeholder: 'last_price' }), schema: name }),
    value: required(templatedValue({ label: 'Value', placeholder: '{{ incoming.data.price }}' })),
  },
  summary: (settings) => settings.name && `state.${settings.name}`,
  input: 'ignores',
  output: 'input',
  touches: 'world',
  effects: none,
  changes: none,
  sourceFiles: none,
  remembers: (settings) => (settings.name === undefined ? {} : { [settings.name]: settings.value ?? null }),
  check({ name, value }, { node, complain }) {
    for (let around: typeof node | undefined = node; around; around = around.group) {
      const { id, for_each, concurrency } = around.step
      if (for_each !== undefined && concurrency !== 1 && readsItself(name, value))
        complain(
          ['value'],
          `Several items of "${id}" run at once, so each would replace what the others add to state.${name}. Give "${id}" a "concurrency" of 1, or remember the total after it.`,
          inStep(id, setKey('concurrency', 1, 'Take one item at a time')),
        )
    }
  },
})
