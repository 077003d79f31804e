import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { type Chip, readChip, writeChip } from '../expr/chips.ts'
import { compile, evaluate } from '../expr/expression.ts'
import { expressionParts, templateInWords, templateParts } from '../expr/labels.ts'
import { template } from '../expr/template.ts'
import { EMPTY_WORKSPACE } from '../flow/check/workspace-info.ts'
import { spotAt } from '../flow/file/settings-of.ts'
import { shapeOfSample } from '../schema/sample.ts'
import { TRIGGER_SAMPLE } from '../triggers/shape.ts'
import { chipLook } from './chip-look.ts'
import { inserting, isUnfinished, replacing, spansIn } from './chip-text.ts'
import { fieldsAt, sourcesAt } from './data-fields.ts'
import { sampleValue } from './sample-value.ts'
import { siteOf } from './site.ts'

const AWKWARD = [
  '"',
  "'",
  '\\',
  '{',
  '}',
  '}}',
  '\n',
  '\r',
  ' ',
  '.?',
  '[?',
  '//',
  'in',
  'if',
  'true',
  '__proto__',
  '单价',
  'سعر',
  '0',
]
const words = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.array(fc.constantFrom(...AWKWARD), { maxLength: 4 }).map((pieces) => pieces.join('')),
)
const keys = fc.oneof(words, fc.constant('{{ x }}'))
const SEEDED = { seed: 21, numRuns: 400 }

const changed = (text, { from, to, insert }) => text.slice(0, from) + insert + text.slice(to)
function filled(value, item) {
  const { expressions, fill } = template(value, 'text')
  return fill(expressions.map((expression) => evaluate(expression, { item })))
}

test('a chip reads back as it was written, with any text in its keys and its fallback', async () => {
  const format = fc.oneof(
    fc.record({ kind: fc.constant('date'), pattern: keys }),
    fc.record({ kind: fc.constant('decimals'), places: fc.nat(9) }),
    fc.constant({ kind: 'count' }),
  )
  const path = fc.array(fc.oneof(keys, fc.nat(20)), { maxLength: 3 }).map((rest) => ['item', ...rest])
  const fallback = fc.oneof(keys, fc.integer(), fc.boolean(), fc.constant(-2.5))
  await fc.assert(
    fc.property(fc.record({ path, format, fallback }, { requiredKeys: ['path'] }), (chip) => {
      expect(readChip(writeChip(chip))).toEqual(chip)
    }),
    SEEDED,
  )
})

test('a field that is put into any text, or any JSON, is one chip there and gives its value', async () => {
  const plain = words.filter((text) => !text.includes('{{'))
  await fc.assert(
    fc.property(plain, plain, keys, keys, fc.boolean(), (before, after, key, value, isJson) => {
      const notation = isJson ? 'json' : 'template'
      const head = isJson ? `{"a": ${JSON.stringify(before).slice(0, -1)}` : before
      const text = head + (isJson ? `${JSON.stringify(after).slice(1)}}` : after)
      const [caret, source] = [{ from: head.length, to: head.length }, writeChip({ path: ['item', key] })]
      const written = changed(text, inserting(text, caret, source, notation))
      const span = spansIn(written, notation).at(-1)
      expect(readChip(span.source)).toEqual({ path: ['item', key] })
      const read = (field) => (isJson ? JSON.parse(field).a : field)
      expect(filled(read(written), Object.fromEntries([[key, value]]))).toBe(before + value + after)

      const withFallback = changed(
        written,
        replacing(span, writeChip({ path: ['item', key], fallback: value }), notation),
      )
      expect(filled(read(withFallback), {})).toBe(before + value + after)
    }),
    SEEDED,
  )
})

test('outside a string of JSON a field brings its quotes, and inside a template no braces', () => {
  expect(inserting('{"a": }', { from: 6, to: 6 }, 'item["a b"]', 'json').insert).toBe('"{{ item[\\"a b\\"] }}"')
  expect(inserting('{{ 2 *  }}', { from: 7, to: 7 }, 'item.a', 'template').insert).toBe('item.a')
})

test('formats and fallbacks work on the cells of a CSV', () => {
  const given = (chip: Omit<Chip, 'path'>, item) =>
    evaluate(compile(writeChip({ path: ['item', 'a'], ...chip })), { item })
  const format = { kind: 'decimals', places: 2 }
  expect(
    [{ a: '12.5' }, { a: 0 }, { a: '' }, { a: null }, {}].map((item) => given({ format, fallback: '–' }, item)),
  ).toEqual(['12.50', '0.00', '–', '–', '–'])
  expect(given({ format: { kind: 'date', pattern: 'd MMMM yyyy' } }, { a: '2027-01-31' })).toBe('31 January 2027')
  expect(given({ format: { kind: 'count' }, fallback: 0 }, { a: [1, 2] })).toBe(2)
})

test('expressions are said in plain words', () => {
  const titleOf = (id) => ({ 'look-up': 'Look up' })[id]
  expect(templateInWords('reports/{{ run.date }}.md {{ half')).toBe('reports/‹Today›.md {{ half')
  expect(
    templateParts(
      '{{item["unit price"]}}{{ steps["look-up"].data.body[0].name }}{{ item.?note.orValue("x") }}',
      titleOf,
    ).map(({ label }) => label),
  ).toEqual(['Item › unit price', 'Look up › body › First › name', 'Item › note'])
  expect(expressionParts('item.name.trim() == "item.b"').map(({ label }) => label)).toEqual([
    'Item › name',
    '.trim() == "item.b"',
  ])
})

test('an expression is unfinished while more has to follow', () => {
  const is = (source) => isUnfinished({ source, isClosed: true })
  expect(['', 'item.', 'item.a >', 'size(item', 'item["a', 'a &&  '].filter((source) => !is(source))).toEqual([])
  expect(['item.a', 'a = 1', 'a == "(+"', 'a // why.'].filter(is)).toEqual([])
})

const FILE = {
  inputs: [{ name: 'limit', type: 'number' }],
  nodes: [
    { id: 'rows', type: 'read_file', title: 'Stock', path: 'stock.csv' },
    { id: 'look', type: 'api_call', for_each: 'steps.rows.data', url: 'https://shop.example/' },
    { id: 'after', type: 'set', value: 1 },
  ],
  edges: [
    { from: 'rows', to: 'look' },
    { from: 'look', to: 'after' },
  ],
}
const INFO = { ...EMPTY_WORKSPACE, samples: { rows: shapeOfSample([{ sku: 'A 1', 'due on': '2027-01-31' }]) } }
const siteAt = (...path) => siteOf(FILE, spotAt(FILE, path), INFO)

test('the fields at a place come with their samples, and what is not known names the step to run', () => {
  const site = siteAt('nodes', 1, 'url')
  expect(
    sourcesAt(site)
      .map(({ label }) => label)
      .slice(0, 4),
  ).toEqual(['Item', 'Stock', 'Inputs', 'Run'])
  expect(fieldsAt(site).slice(0, 2)).toMatchObject([
    { label: 'Item › sku', expression: 'item.sku', type: 'text', sample: 'A 1' },
    { label: 'Item › due on', expression: 'item["due on"]', type: 'date' },
  ])
  expect(sourcesAt(siteAt('nodes', 1, 'for_each'))[0].label).toBe('Stock')
  expect(sourcesAt(siteAt('nodes', 2, 'value')).flatMap(({ awaits }) => awaits?.step.id ?? [])).toEqual(['look'])
  expect(sampleValue('a/{{ item.sku }}', 'address', site)).toBe('a/A%201')
  expect(sampleValue('{{ inputs.limit }}', 'text', site)).toBeUndefined()
})

test('what a worker brought is listed ahead of what every run has', () => {
  const samples = { ...INFO.samples, [TRIGGER_SAMPLE]: shapeOfSample({ body: { question: 'Why?' } }) }
  const site = siteOf(FILE, spotAt(FILE, ['nodes', 1, 'url']), { ...INFO, samples })
  expect(sourcesAt(site).map(({ label }) => label)).toEqual(['Item', 'Stock', 'Worker', 'Inputs', 'Run'])
})

test('a chip shows when what it reads has gone', () => {
  const sources = ['item.sku', 'item.code', 'steps.gone.text', 'item.?code.orValue("x")', 'item.sku + "x"', 'item.']
  expect(sources.map((source) => chipLook(source, siteAt('nodes', 1, 'url'))?.kind)).toEqual([
    'field',
    'gone',
    'gone',
    'field',
    'formula',
    undefined,
  ])
})
