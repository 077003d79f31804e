import { expect, test } from 'vitest'
import { mayName } from './references.ts'
import { group, naming, plainText, variants } from './schema/setting.ts'

const wording = { label: 'A' }
const plain = plainText(wording)
const named = naming('connections', plain)

test.each([
  ['by itself', (setting) => setting],
  ['in a group', (setting) => group(wording, { setting })],
  [
    'in a variant',
    (setting) => variants(wording, { a: { label: 'A', parts: {} }, b: { label: 'B', parts: { setting } } }),
  ],
])('a setting that names something is found %s', (_, place) => {
  expect(mayName({ plain, setting: place(named) })).toBe(true)
  expect(mayName({ plain, setting: place(plain) })).toBe(false)
})
