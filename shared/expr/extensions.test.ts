import { expect, test } from 'vitest'
import { compile, evaluate } from './expression.ts'

const orders = [
  { id: 'b', total: 0.1, note: 'late', tags: ['x'] },
  { id: 'a', total: 0.2, note: null, tags: ['y', 'x'] },
  { id: 'c', total: 10, tags: [] },
]
const results = { orders: { text: '', data: orders } }
const scope = {
  input: 'Ünï 12, 345',
  inputs: { two: 2 },
  run: { started: '2027-01-31T23:30:00.000Z', date: '2027-01-31' },
  steps: { get: (id) => results[id], names: () => Object.keys(results) },
  incoming: results.orders,
}
const given = (source) => evaluate(compile(source), scope)

test.each([
  ['incoming.data.map(o, o.?note.orValue("none"))', ['late', 'none', 'none']],
  ['incoming.data.map(o, o.?note.hasValue())', [true, true, false]],
  ['incoming.data[1].note.orValue("none")', 'none'],
  ['incoming.data[1].?note.?text.orValue(0)', 0],
  ['incoming.data[2].?note', null],
  ['incoming.data[?7].id.orValue("?")', '?'],
  ['steps.?review.text.orValue("Not reviewed")', 'Not reviewed'],
  ['incoming.data[0].?id.orValue(1 / 0)', 'b'],
  ['{"id": 1, ?"note": incoming.data[2].?note, ?"a": incoming.data[0].?id}', { id: 1, a: 'b' }],
  ['true ? ".?a" : "[?b, ?c]"', '.?a'],
  ['[true ? 1 : 2, false ? 3 : 4]', [1, 4]],
  ['incoming.data.sortBy(o, o.id).map(o, o.id)', ['a', 'b', 'c']],
  ['incoming.data.sortBy(o, -o.total).first().id.orValue("")', 'c'],
  ['[10, 9.5, 2u].sort()', [2, 9.5, 10]],
  ['[timestamp(2), timestamp(1)].min()', '1970-01-01T00:00:01Z'],
  ['incoming.data.map(o, o.tags).flatten().distinct()', ['x', 'y']],
  ['[1, 1.0, "1", {"a": 1, "b": 2}, {"b": 2, "a": 1}].distinct()', [1, '1', { a: 1, b: 2 }]],
  ['[1, [2, [3]]].flatten(inputs.two)', [1, 2, 3]],
  ['[1, 2, 3].slice(1, 10).reverse()', [3, 2]],
  ['[[].last().orValue(0), [1, 2].last().value()]', [0, 2]],
  ['lists.range(inputs.two)', [0, 1]],
  ['incoming.data.slice(0, 2).map(o, o.total).sum()', 0.3],
  ['[[100.1, -100].sum(), [].sum(), [1e15, 0.5].sum()]', [0.1, 0, 1e15 + 0.5]],
  ['[9007199254740992, 1].sum()', '9007199254740993'],
  ['[["b", "a"].min(), [1, 2.5].max()]', ['a', 2.5]],
  ['[math.round(-2.5), math.round(2), math.greatest(inputs.two, 1, 3), math.bitAnd(inputs.two, 3)]', [-3, 2, 3, 2]],
  ['[input.lower(), "ß ж".upper()]', ['ünï 12, 345', 'SS Ж']],
  [String.raw`regex.extractAll(input, r"\d+")`, ['12', '345']],
  [String.raw`[regex.extract(input, r", (\d+)").orValue(""), regex.extract(input, "z").orValue("")]`, ['345', '']],
  [String.raw`regex.replace(input, r"(\d+), (\d+)", r"$\2 \\ \1")`, 'Ünï $345 \\ 12'],
  ['[regex.replace("a😀a", "a", "x", 1), regex.replace("abc", "$", "!")]', ['x😀a', 'abc!']],
  ['string(base64.decode(base64.encode(input)))', 'Ünï 12, 345'],
  ['toJson(incoming.data[2])', '{"id":"c","total":10,"tags":[]}'],
  [`fromJson('{"id": 9007199254740993, "a": [null]}')`, { id: '9007199254740993', a: [null] }],
  ['formatTime(timestamp(run.started), "yyyy-MM-dd HH:mm xxx", "Asia/Tokyo")', '2027-02-01 08:30 +09:00'],
  [`formatTime(run.started, "EEE d MMMM 'at' h:mm a", "-02:30")`, 'Sun 31 January at 9:00 PM'],
  [`formatTime(run.started, "yyyyMMdd'T'HHmmssX", "UTC")`, '20270131T233000Z'],
  ['formatTime(run.date, "d/M/yyyy", "Pacific/Honolulu")', '31/1/2027'],
])('%s', (source, wanted) => {
  expect(given(source)).toEqual(wanted)
})

test.each([
  ['incoming.data[0].?total > 1', 'may be missing'],
  ['incoming.data[0].?id == "b"', 'may be missing'],
  ['size(incoming.data.first())', 'may be missing'],
  ['incoming.data[0]?.id', 'write `item.?note.orValue("none")`'],
  ['incoming.data.?a b', 'stops making sense at `b`'],
  ['incoming.data[2].?note.value()', 'something that is missing'],
  ['incoming.data.sortBy("id")', 'write it as `.sortBy(x, x.name)`'],
  ['incoming.data.sort()', 'a record cannot be put in order'],
  ['[1, "02"].sort()', 'item 1 is the number 1 and item 2 is the text "02"'],
  ['[1, "02"].sum()', 'item 2 is the text "02"'],
  ['[1, null].sum()', 'item 2 is null'],
  ['[].max()', 'an empty list has no greatest item'],
  ['[1].slice(0.5, 1)', '0.5 is not a whole number'],
  ['lists.range(1000000000)', '100,000 items at most'],
  ['regex.replace("ab", "(a)", "$1")', String.raw`write group 1 as r"\1"`],
  ['regex.extract("ab", "(a)(b)")', 'more than one group'],
  ['fromJson("{")', 'JSON'],
  ['formatTime(run.started, "YYYY-MM-DD")', 'write the year as yyyy'],
  ['formatTime(run.started, "yyyy-mm-dd")', 'write the month as MM'],
  ['formatTime(run.started, "HH:MM")', 'write the minute as mm'],
  ['formatTime(run.started, "%d/%m")', 'no % signs'],
  ['formatTime(run.started, "d MMM at HH:mm")', 'put words in single quotes'],
  ['formatTime(run.started, "HH", "EST")', 'not a time zone'],
])('%s is refused', (source, why) => {
  expect(() => given(source)).toThrow(why)
})

test('what is read through a question mark is only tested for, and a macro’s name is no read', () => {
  const { reads } = compile('steps.?a.data.rows.orValue([]).sortBy(row, row.n + math.abs(inputs[?"by"].orValue(0)))')
  expect(reads).toEqual([
    { path: ['steps', 'a'], tested: true },
    { path: ['inputs', 'by'], tested: true },
  ])
})
