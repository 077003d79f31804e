import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Refusal } from '../errors.ts'
import { compile, evaluate } from './expression.ts'
import { template } from './template.ts'

const results = new Map([['look-up', { text: '', data: { total: 150, note: null, tags: ['a', 'b'] } }]])
const scope = {
  input: '{{ 1 }}',
  inputs: { qty: 3, one: 1, long: Array.from({ length: 20_000 }, (_, n) => n), lines: 'a\n'.repeat(500_000) },
  run: { by_id: { 3: 'c' } },
  steps: { get: (id) => results.get(id), names: () => [...results.keys()] },
  incoming: results.get('look-up'),
  index: 3,
}
const workOut = (source) => evaluate(compile(source), scope)

function fill(value, keepTypes = true) {
  const { expressions, fill } = template(value, keepTypes ? 'typed' : 'text')
  return fill(expressions.map((expression) => evaluate(expression, scope)))
}

test.each([
  ['[inputs.qty * 2, inputs.qty / 2, 3 / 2, index / 2, inputs.qty % 2]', [6, 1.5, 1, 1, 1]],
  ['[run.by_id[3], run.by_id[inputs.qty], 3 in run.by_id, inputs.qty in run.by_id]', ['c', 'c', true, true]],
  ['inputs.qty == 3 && inputs.qty > 2 && inputs.qty in [3]', true],
  ['incoming.data.tags[inputs.one]', 'b'],
  ['incoming.data.total + size(incoming) + incoming.data.tags.size() + size(incoming.text)', 154],
  ['incoming.data.note == null && has(incoming.data.total) && !has(incoming.other)', true],
  ['optional.of({"data": 9}).optMap(incoming, incoming.data).value() + incoming.data.total', 159],
  ['"abcd".substring(inputs.one, inputs.qty) + "abcd".charAt(inputs.one)', 'bcb'],
  ['["look-up" in steps, "other" in steps]', [true, false]],
  ['[has(incoming.data.note), has(incoming.data.other)]', [true, false]],
  ['steps["look-up"].data.tags.map(t, t.upperAscii()).join("-")', 'A-B'],
  ['size(inputs.long.map(n, n + 1).filter(n, n > 1))', 19_999],
  [
    '[[1] + [2]].map(l, [l + [3], l + [4], l])[0]',
    [
      [1, 2, 3],
      [1, 2, 4],
      [1, 2],
    ],
  ],
  ['"Hello".matches("(?i)^hello$")', true],
  ['["a,b,c".split(","), "a,b,c".split(",", 2), "a,b".split(",", 0)]', [['a', 'b', 'c'], ['a', 'b,c'], []]],
  ['["aaa".replace("a", "$&"), "aaa".replace("a", "b", 2), "ab".replace("", "-")]', ['$&$&$&', 'bba', '-a-b-']],
  ['size(inputs.lines.replace("\\n", ""))', 500_000],
  ['"%.2f".format([inputs.qty])', '3.00'],
  ['timestamp("2027-01-31T09:00:00Z") + duration("1h")', '2027-01-31T10:00:00Z'],
  ['"%d of %.1f, 5%% %s".format([inputs.qty, index, 1.5])', '3 of 3.0, 5% 1.5'],
  ['["%f".format([3u]), "%e".format([2])]', ['3.000000', '2.000000e+00']],
  ['["a😀b".substring(0, 2), "a😀b".substring(2), "a😀b".charAt(1), "a😀b".reverse()]', ['a😀', 'b', '😀', 'b😀a']],
  [
    '["😀a😀a".indexOf("a"), "😀a😀a".indexOf("a", 2), "😀a😀a".lastIndexOf("a"), "😀a😀a".lastIndexOf("a", 2)]',
    [1, 3, 3, 1],
  ],
  ['[timestamp(1800000000), timestamp(1800000000.25)]', ['2027-01-15T08:00:00Z', '2027-01-15T08:00:00.250Z']],
  ['[timestamp(inputs.qty), timestamp(-0.5)]', ['1970-01-01T00:00:03Z', '1969-12-31T23:59:59.500Z']],
  ['timestamp("2028-02-29T00:30:00+01:00")', '2028-02-28T23:30:00Z'],
  ['[double(" 1.5\\n"), double("1e3"), int("007"), int("-5")]', [1.5, 1000, 7, -5]],
  ['9007199254740993', '9007199254740993'],
  ['1 // a comment', 1],
])('%s', (source, result) => {
  expect(workOut(source)).toEqual(result)
})

test.each([
  ['inputs.qty / 0 > 1', 'divided by zero'],
  ['string(inputs.qty % 0.0)', 'divided by zero'],
  ['1e308 * 10.0', 'not a finite number'],
  ['timestamp("2027-02-30T00:00:00Z")', 'not a time of the calendar'],
  ['timestamp("2027-02-01T24:00:00Z")', 'not a time of the calendar'],
  ['timestamp(1800000000000)', 'Divide milliseconds'],
  ['timestamp(-62135596801)', 'outside the years'],
  ['timestamp(253402300800)', 'outside the years'],
  ['timestamp(0).getHours("Mars/Base")', 'Mars/Base'],
  ['double("")', '"" is not a number'],
  ['double("1,200.50") > 100', '"1,200.50" is not a number'],
  ['int(" ")', 'not a whole number'],
  ['int("0x10")', 'not a whole number'],
  ['duration("")', 'not a duration'],
  ['"%d".format([1.5])', 'invalid integer'],
  ['"a😀".substring(0, 3)', 'a text of 2 characters has no place 3'],
  ['incoming.data.totl', 'incoming.data has no "totl". Did you mean "total"?'],
  ['incoming.data.tags[2]', 'a list of 2 items'],
  ['incoming.data.note.x', 'incoming.data.note is null'],
  ['steps.other.text', 'Test for it with `"other" in steps`'],
  ['"abc".charAt(1.5)', '1.5 is not a whole number'],
  ['inputs.lines.replace("a", inputs.lines)', 'limit of 50 MB'],
  ['inputs.qty + true', ': + does not work on (double, bool)'],
  ['b"x"', 'wrap it in string()'],
  ['input = "a"', 'compare with =='],
  ['true and false', 'write &&'],
  ['input == “a”', 'curly quotes'],
  ['input ==\u00A01', 'no-break space'],
  ['{{ input }}', 'bare expression'],
  [' ', 'is empty'],
])('%s is refused', (source, words) => {
  expect(() => workOut(source)).toThrow(words)
})

test.each(['UTC', 'America/New_York', 'Australia/Lord_Howe'])(
  'a time has the same parts on a computer in %s',
  (zone) => {
    vi.stubEnv('TZ', zone)
    onTestFinished(() => void vi.unstubAllEnvs())
    // New York's clocks skip this hour.
    expect(workOut('timestamp("2027-03-14T02:30:00Z").getHours()')).toBe(2)
    expect(workOut('timestamp("2027-03-14T01:30:00Z").getHours("Europe/Paris")')).toBe(2)
    expect(workOut('timestamp("2027-07-01T00:10:00Z").getDayOfYear()')).toBe(181)
    expect(
      workOut('[timestamp("2027-06-30T22:10:00Z")].map(t, [t.getDate("Europe/Paris"), t.getHours("+02:00")])'),
    ).toEqual([[1, 0]])
    expect(workOut('timestamp("0050-01-01T00:00:00Z").getFullYear()')).toBe(50)
  },
)

test('an expression has a limit to its length and its depth', () => {
  expect(workOut(`"${'a'.repeat(9998)}"`)).toHaveLength(9998)
  expect(() => compile(`"${'a'.repeat(9999)}"`)).toThrow('10,000 characters')
  expect(() => compile(`${'('.repeat(4900)}1${')'.repeat(4900)}`)).toThrow('nested too deeply')
})

test('what may take long is marked, so that the engine puts a clock on it', () => {
  const sources = ['1 + size(input)', '[1].all(n, true)', 'input.split("")', 'input.matches("a")']
  expect(sources.map((source) => compile(source).loops)).toEqual([false, true, true, true])
})

test.each([
  ['{{ incoming.data.total }}', 150],
  ['{{ incoming.data.total }}\n', 150],
  ['{{ incoming.data.tags[0] }}\n', 'a\n'],
  ['{{ incoming.data.total }} {{ incoming.data.tags }} {{ null }}', '150 ["a","b"] null'],
  ['{{ {"a": {"b": "}}"}} }}', { a: { b: '}}' } }],
  [`{{ "{{" }}{{ r'\\' }}{{ '\\'' }}`, "{{\\'"],
  ['once: {{ input }}', 'once: {{ 1 }}'],
  [{ list: ['{{ index }}', true] }, { list: [3, true] }],
])('the template %j', (value, filled) => {
  expect(fill(value)).toEqual(filled)
})

test('where text is meant, a lone template gives text', () => {
  expect(fill('{{ incoming.data.total }}', false)).toBe('150')
})

test('a template stops growing at the limit of a step’s output', () => {
  expect(() => fill('{{ inputs.lines }}'.repeat(2000))).toThrow('50 MB')
})

test('a template that is left open is refused, however long', () => {
  for (const text of ['{{ input }', "{{ it's }}", `{{ ${'\\"'.repeat(500_000)}`, '{{'.repeat(500_000)]) {
    expect(() => fill(text)).toThrow('has no closing }}')
  }
})

test('any template gives JSON or a refusal', async () => {
  const unit = fc.constantFrom(...'{}[]()"\'\\.,:+/10 ', '{{', '}}', 'input', 'steps', 'index', 'size')
  const settles = (text) => {
    let filled
    try {
      filled = fill(`{{ ${text} }}`)
    } catch (error) {
      return void expect(error).toBeInstanceOf(Refusal)
    }
    expect(JSON.parse(JSON.stringify(filled))).toEqual(filled)
  }
  await fc.assert(fc.property(fc.string({ unit, maxLength: 6 }), settles), { seed: 1, numRuns: 1000 })
})
