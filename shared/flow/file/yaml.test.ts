import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parse, stringify } from 'yaml'
import { parseYaml } from './yaml.ts'

const tower = (base, level) =>
  `a0: &a0 ${base}\n${Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} ${level(`*a${n}`)}\n`).join('')}`
const nested = (depth, inner = '') => `${'['.repeat(depth)}${inner}${']'.repeat(depth)}`

test.each([
  ['a tab', 'a:\n\tb: 1', 2, 'indented with a tab'],
  ['a repeated key', 'a: 1\n"a": 2', 2, 'given twice'],
  ['two documents', 'a: 1\n---\nb: 2', 2, 'second document'],
  ['a bare template', 'a: 1\nb: {{ input }}', 2, 'Put quotes around'],
  ['a bare template with more after it', 'a: 1\nb: {{ input }} x', 2, 'Put quotes around'],
  ['a bare secret', 'a: {secrets:key}', 1, 'Put quotes around'],
  ['a colon in text', 'a: Note: this', 1, 'text that has ": "'],
  ['an alias of nothing', 'a: 1\nb: *bold', 2, 'No &bold'],
  ['CR line ends', '# mine\rdeny: [write]\r', 1, 'CR alone'],
  ['a code fence', '```yaml\na: 1\n```', 1, 'Remove the lines'],
  ['a no-break space', 'a:\u00A01\nb: 2', 1, 'no-break space'],
  ['a list as a key', '[a]: 1', 1, 'key needs to be text'],
  ['a merge of text', 'a: {<<: x}', 1, '"<<" needs'],
  ['an alias of itself', 'a: &a [*a]', 1, 'never end'],
  ['a merge of itself', 'a: &a {<<: *a}', 1, 'never end'],
  ['an alias bomb', tower('[]', (a) => `[${a}, ${a}]`), 22, 'limit of 5 MB'],
  ['a merge bomb', tower('{}', (a) => `{<<: [${a}, ${a}]}`), 21, 'limit of 5 MB'],
  ['deep nesting', `a: ${nested(101)}`, 1, '100 deep'],
  ['deep nesting through an alias', `a: &a ${nested(60)}\nb: ${nested(60, '*a')}`, 2, '100 deep'],
  ['brackets without end', '['.repeat(4e6), 1, '100 deep'],
  ['faults without end', ']'.repeat(4e6), 1, 'not valid YAML'],
])('%s is refused at its line', (_, text, line, words) => {
  expect(parseYaml(text)).toMatchObject({
    data: undefined,
    faults: [{ line, message: expect.stringContaining(words) }],
  })
})

test.each([
  ['a: &a {x: 1, y: 1}\nb: {y: 2, <<: [*a, {x: 3, z: 3}]}', { a: { x: 1, y: 1 }, b: { x: 1, y: 2, z: 3 } }],
  ['a: &n 1\nb: *n\nc: &n 2\nd: *n', { a: 1, b: 1, c: 2, d: 2 }],
  ['007: 12345678901234567890', { '007': '12345678901234567890' }],
  ['a: .inf', { a: '.inf' }],
  ['%YAML 1.1\n---\nday: 2027-01-31', { day: '2027-01-31' }],
  ['__proto__: {a: 1}', JSON.parse('{"__proto__": {"a": 1}}')],
  ['# nothing', null],
])('%j is read', (text, data) => {
  expect(parseYaml(text).data).toEqual(data)
})

test('whatever the library writes is read as the library reads it', async () => {
  const value = fc.jsonValue({ maxDepth: 3 }).filter((json) => !/\d{16}/.test(JSON.stringify(json)))
  const agrees = (json) => {
    const text = stringify({ one: json, again: json })
    expect(parseYaml(text).data).toEqual(parse(text))
  }
  await fc.assert(fc.property(value, agrees), { seed: 1, numRuns: 300 })
})

test('any text gives data or one fault', async () => {
  const unit = fc.constantFrom(...'a1:-[]{},?|>"\'#%\n\t ', ': ', '- ', '&a ', '*a', '<<: ', '!!set ', '---\n')
  const settles = (text) => {
    const { data, faults } = parseYaml(text)
    expect(faults).toHaveLength(data === undefined ? 1 : 0)
  }
  await fc.assert(fc.property(fc.string({ unit, maxLength: 20 }), settles), { seed: 1, numRuns: 3000 })
})
