import { expect, test } from 'vitest'
import { isWithoutEffect, Refusal, withoutEffect } from '#shared/errors.ts'
import { Paused, TryLater } from '#shared/run/context.ts'
import { Mask } from './masking.ts'

const SECRET = 'tok.8f/3a+91 "é"\\(😀)~?>'
const mask = new Mask([SECRET])

test.each([
  ['plain', SECRET],
  ['percent-encoded', encodeURIComponent(SECRET)],
  ['percent-encoded in lower case', encodeURIComponent(SECRET).toLowerCase()],
  ['partly percent-encoded', encodeURI(SECRET)],
  ['as a form', new URLSearchParams({ a: SECRET }).toString().slice(2)],
  ['JSON', JSON.stringify(SECRET).slice(1, -1)],
  ['JSON in ASCII', String.raw`tok.8f\/3a\u002B91 \"\u00e9\"\\(\ud83d\ude00)~?\u003e`],
  ['JSON twice', JSON.stringify(JSON.stringify(SECRET)).slice(3, -3)],
  ['HTML', 'tok.8f/3a+91 &quot;é&quot;\\(😀)~?&gt;'],
  ['HTML with every name', 'tok&period;8f&sol;3a&plus;91 &QUOT;&eacute;&quot;&bsol;&lpar;😀&rpar;~&quest;&gt;'],
  ['HTML with numbers', 'tok&#46;8f&#x2F;3a&#043;91&#x20;&#34;&#233;&#34;\\(&#x1f600;)~?&#62;'],
  ['in an address twice', encodeURIComponent(encodeURIComponent(SECRET))],
  ['HTML twice', 'tok.8f/3a+91 &amp;quot;é&amp;quot;\\(😀)~?&amp;gt;'],
  ['HTML in JSON', String.raw`tok.8f/3a+91 \u0026#34;é\u0026#34;\\(😀)~?\u0026gt;`],
  ['base64', Buffer.from(SECRET).toString('base64')],
  ['base64url', Buffer.from(SECRET).toString('base64url')],
  ['base64 in an address', encodeURIComponent(Buffer.from(SECRET).toString('base64'))],
])('hides a secret spelled %s', (_, spelling) => {
  expect(mask.text(`<${spelling}>`)).toBe('<[secret]>')
})

test.each(['a', 'ab', 'abc'])('hides a secret inside longer base64, after %s', (before) => {
  expect(mask.text(Buffer.from(`${before}${SECRET}!`).toString('base64'))).toMatch(/^.{0,4}\[secret\].{0,4}$/)
})

test('hides keys, numbers and the longer of two secrets, and leaves short ones', () => {
  const some = new Mask(['12345678', '12345678-more', 'short', 'a.c.e.g.i'])
  expect(some.json({ 12345678: [12345678, 7, '12345678-more', 'short abcdefghi', null] })).toEqual({
    '[secret]': ['[secret]', 7, '[secret]', 'short abcdefghi', null],
  })
})

test('keeps a header’s scheme, unless its token is too short to hide alone', () => {
  const headers = new Mask()
  for (const value of ['Bearer long-enough', 'Bearer abc']) headers.addHeader(value)
  expect(headers.text('Bearer long-enough, Bearer abc')).toBe('Bearer [secret], [secret]')
})

test('hides a key of many lines', () => {
  const key = 'MIIE/abc+DEF0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOP\n'.repeat(100)
  expect(new Mask([key]).text(JSON.stringify(key))).toBe('"[secret]\\n"')
})

test('an error keeps its kind and loses its cause', () => {
  const paused = new Paused()
  expect(mask.error(paused)).toBe(paused)
  expect(mask.error(new TryLater(SECRET, 5))).toMatchObject({ message: '[secret]', afterMs: 5 })
  expect(mask.error(new Refusal(SECRET))).toBeInstanceOf(Refusal)
  expect([true, false].map((holds) => isWithoutEffect(mask.error(withoutEffect(new Refusal('no'), holds))))).toEqual([
    true,
    false,
  ])
  expect(mask.error(new Error('no', { cause: SECRET }))).not.toHaveProperty('cause')
})

test('an error hides a short secret too, where it is a word of its own', () => {
  const said = 'Wrong: a&b1 (a&amp;b1), in 4711 but not 47110 or eu'
  expect(new Mask(['a&b1', '4711', 'eu']).error(new Error(said)).message).toBe(
    'Wrong: [secret] ([secret]), in [secret] but not 47110 or eu',
  )
})
