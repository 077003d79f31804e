import { z } from 'zod'
import { text } from '../schema/schemas.ts'
import { plainText, required, templatedValue } from '../schema/setting.ts'
import { defineStep, none } from './definition.ts'

const name = text.pipe(
  z.string().regex(/^[\p{L}\p{N}_-]{1,100}$/u, 'needs letters, digits, - and _, with no template.'),
)

export const remember = defineStep({
  label: 'Remember',
  description: 'Keeps a value for later steps and runs, which read it as state.<name>, and passes its input on.',
  composerHint: 'state.<name> is null until it is set.',
  keywords: 'state store variable counter cursor last previous keep',
  group: 'Files and data',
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
})
