import { expect, test } from 'vitest'
import { fitArguments } from './arguments.ts'
import { readDescription } from './description.ts'
import { requestOf } from './request.ts'

function operationIn(operation, { path = '/it', method = 'post', ...more } = {}) {
  const version = more.swagger ? {} : { openapi: '3.1.0' }
  const description = readDescription({ ...version, paths: { [path]: { [method]: operation } }, ...more })
  return description.read(description.operations[0])
}

function sent(operation, given) {
  const { values, misfits } = fitArguments(operation, given)
  expect(misfits).toEqual([])
  return requestOf(operation, values)
}

const taking = (schema, more) => operationIn({ requestBody: { content: { 'application/json': { schema } } } }, more)
const [LIST, RECORD] = [['blue', 'black', 'brown'], { R: 100, G: 200, B: 150 }]

// The table "Style Examples" of OpenAPI 3.1.1.
test.each([
  ['path', 'matrix', false, [';color=blue', ';color=blue,black,brown', ';color=R,100,G,200,B,150']],
  ['path', 'matrix', true, [';color=blue', ';color=blue;color=black;color=brown', ';R=100;G=200;B=150']],
  ['path', 'label', false, ['.blue', '.blue,black,brown', '.R,100,G,200,B,150']],
  ['path', 'label', true, ['.blue', '.blue.black.brown', '.R=100.G=200.B=150']],
  ['path', 'simple', false, ['blue', 'blue,black,brown', 'R,100,G,200,B,150']],
  ['path', 'simple', true, ['blue', 'blue,black,brown', 'R=100,G=200,B=150']],
  ['query', 'form', false, ['?color=blue', '?color=blue,black,brown', '?color=R,100,G,200,B,150']],
  ['query', 'form', true, ['?color=blue', '?color=blue&color=black&color=brown', '?R=100&G=200&B=150']],
  ['query', 'spaceDelimited', false, [null, '?color=blue%20black%20brown', '?color=R%20100%20G%20200%20B%20150']],
  ['query', 'pipeDelimited', false, [null, '?color=blue%7Cblack%7Cbrown', '?color=R%7C100%7CG%7C200%7CB%7C150']],
  ['query', 'deepObject', true, [null, null, '?color%5BR%5D=100&color%5BG%5D=200&color%5BB%5D=150']],
])('in the %s, the style %s with explode %s', (place, style, explode, written) => {
  const path = place === 'path' ? '/{color}' : '/'
  const operation = operationIn({ parameters: [{ name: 'color', in: place, style, explode, schema: {} }] }, { path })
  for (const [index, color] of ['blue', LIST, RECORD].entries())
    if (written[index]) expect(sent(operation, { color }).url).toBe(`/${written[index]}`)
})

test('a delimiter inside a value is encoded, and two parameters of one name stay apart', () => {
  const parameters = [
    { name: 'id', in: 'query', explode: false, schema: { type: 'array', items: { type: 'string' } } },
    { name: 'where', in: 'query', content: { 'application/json': { schema: { type: 'object' } } } },
    { name: 'X-Ids', in: 'header', schema: { type: 'array' } },
    { name: 'Authorization', in: 'header', required: true },
    { name: 'mode', in: 'cookie', required: true, schema: { enum: ['a;b'] } },
  ]
  const given = { id: '?#%', query_id: ['a,b', 'c&d'], where: '{"a": 1}', 'X-Ids': [1, 2] }
  expect(sent(operationIn({ parameters }, { path: '/{id}' }), given)).toEqual({
    method: 'POST',
    url: '/%3F%23%25?id=a%2Cb,c%26d&where=%7B%22a%22%3A1%7D',
    headers: [
      { name: 'X-Ids', value: '1,2' },
      { name: 'Cookie', value: 'mode=a%3Bb' },
    ],
  })
})

test('Swagger 2 has its own lists, forms and bodies', () => {
  const list = (name, place, collectionFormat) => ({
    name,
    in: place,
    type: 'array',
    items: { type: 'integer' },
    collectionFormat,
  })
  const swagger = {
    swagger: 2,
    parameters: { C: list('c', 'formData') },
    definitions: { N: { properties: { n: { type: 'number' } } } },
  }
  const parameters = [
    list('a', 'query'),
    list('b', 'query', 'multi'),
    { $ref: '#/parameters/C' },
    list('d', 'formData', 'multi'),
  ]
  expect(
    sent(operationIn({ parameters }, swagger), { a: ['1', 2], b: [1, 2], body: { c: [1, 2], d: [1, 2] } }),
  ).toMatchObject({
    url: '/it?a=1,2&b=1&b=2',
    form: { c: ['1,2'], d: ['1', '2'] },
    isMultipart: false,
  })
  const schema = { $ref: '#/definitions/N' }
  const posting = operationIn(
    { parameters: [{ name: 'thing', in: 'body', schema }], responses: { 200: { schema } } },
    swagger,
  )
  expect(sent(posting, { body: { n: '1.50' } }).json).toEqual({ n: 1.5 })
  expect(posting.reply).toEqual({ kind: 'record', fields: { n: { kind: 'number' } } })
})

const kind = (name, size) => ({ required: ['kind'], properties: { kind: { const: name }, size: { type: size } } })

test.each([
  [{ oneOf: [{ type: 'integer' }, { type: 'string' }] }, '007', '007'],
  [{ type: ['integer', 'null'] }, ' 007', 7],
  [{ type: 'number' }, '1.5E+03', 1500],
  [{ type: 'integer', nullable: true }, null, null],
  [{ type: 'integer' }, null, undefined],
  [{ type: 'string', format: 'date' }, '', undefined],
  [{ type: 'string' }, '', ''],
  [{ type: 'string' }, 12, '12'],
  [{ type: 'array', items: { type: 'boolean' } }, '["true", 0]', [true, false]],
  [{ oneOf: [kind('a', 'string'), kind('b', 'integer')] }, { kind: 'b', size: '3' }, { kind: 'b', size: 3 }],
  [
    { allOf: [kind('a', 'number'), { required: ['id'], properties: { id: { readOnly: true } } }] },
    { size: '3' },
    { kind: 'a', size: 3 },
  ],
])('%j takes %j as %j', (it, given, taken) => {
  expect(sent(taking({ properties: { it } }), { body: { it: given } }).json.it).toEqual(taken)
})

test.each([
  [{ type: 'integer' }, '1.5'],
  [{ type: 'number' }, '1,5'],
  [{ type: 'number' }, '0x10'],
  [{ type: 'number' }, '1e999'],
  [{ type: 'integer' }, '1.23457E+18'],
  [{ type: 'boolean' }, 'maybe'],
  [{ type: 'string' }, ['a']],
  [{ oneOf: [{ type: 'integer' }, { type: 'boolean' }] }, 'a'],
])('%j refuses %j', (it, given) => {
  const { misfits } = fitArguments(taking({ properties: { it } }), { body: { it: given } })
  expect(misfits).toMatchObject([{ kind: 'wrong', path: ['body', 'it'] }])
})

test('schemas that refer to each other without end are read to a bounded size', () => {
  const names = Array.from({ length: 40 }, (_, index) => `S${index}`)
  const to = (name) => ({ $ref: `#/components/schemas/${name}` })
  const properties = { n: { type: 'integer' }, ...Object.fromEntries(names.map((name) => [name, to(name)])) }
  const schemas = Object.fromEntries(names.map((name) => [name, { properties, allOf: [to(name)] }]))
  const operation = taking(to('S0'), { components: { schemas } })
  expect(JSON.stringify(operation).length).toBeLessThan(200_000)
  expect(sent(operation, { body: { n: '1', S1: { n: 2 } } }).json).toEqual({ n: 1, S1: { n: 2 } })
})

test.each([
  [['page'], { headers: { Link: {} } }, { type: 'link' }],
  [['page', 'limit'], {}, { type: 'number', parameter: 'page' }],
  [['offset'], {}, { type: 'offset', parameter: 'offset' }],
  [['starting_after'], {}, { type: 'last_id', parameter: 'starting_after' }],
  [['pageToken'], { key: 'nextPageToken' }, { type: 'cursor', parameter: 'pageToken', next: 'nextPageToken' }],
  [['$skip'], { key: '@odata.nextLink' }, { type: 'link', next: '@odata.nextLink' }],
  [['q'], {}, undefined],
])('the parameters %j, with %j, give pages as %j', (names, { key = 'other', headers }, pages) => {
  const content = { 'application/json': { schema: { properties: { [key]: { type: 'string' } } } } }
  const parameters = names.map((name) => ({ name, in: 'query' }))
  expect(operationIn({ parameters, responses: { 200: { headers, content } } }, { method: 'get' }).pages).toEqual(pages)
})
