import { expect, test } from 'vitest'
import { resultText, resultValue as valueWith } from './result.ts'

const record = ({ name, type = '', bytes }) => ({ $file: bytes.toString('hex'), name, type, size: bytes.length })
const resultValue = (result) => valueWith(result, { write: async (file) => record(file) })

const picture = { type: 'image', data: 'AQID', mimeType: 'image/png' }
const file = { $file: '010203', name: 'image', type: 'image/png', size: 3 }
const words = (text) => ({ type: 'text', text })

test('every kind of part reaches the step, and the agent', async () => {
  const value = await resultValue({
    content: [
      words('Downloaded'),
      { type: 'resource', resource: { uri: 'repo://a.md', text: 'The file' } },
      { type: 'resource', resource: { uri: 'repo://a.bin', blob: 'AQ==' } },
      { type: 'audio', data: 'AQI=', mimeType: 'audio/wav' },
      { type: 'resource_link', uri: 'repo://b.md', name: 'b.md', description: 'The other one' },
    ],
  })
  expect(value.text.split('\n')).toEqual([
    'Downloaded',
    'The file',
    expect.stringContaining('"$file":"01"'),
    expect.stringContaining('audio/wav'),
    'repo://b.md',
  ])
  expect(value.data).toMatchObject({ files: [{ $file: '01' }, { $file: '0102' }], links: [{ name: 'b.md' }] })
  expect(resultText(value)).toContain('The other one')
  expect(resultText(value)).not.toContain('AQI=')
})

test.each([
  [{ content: [picture] }, { files: [file] }],
  [{ content: [words('{"a":1}'), picture] }, { a: 1, files: [file] }],
  [{ content: [words('[1]'), picture] }, { result: [1], files: [file] }],
  [
    { content: [picture], structuredContent: { files: 2 } },
    { result: { files: 2 }, files: [file] },
  ],
])('a picture takes the place of no other data: %j', async (result, data) => {
  expect((await resultValue(result)).data).toEqual(data)
})

test('an agent reads structured content once, whatever the text says', async () => {
  const told = async (...content) => resultText(await resultValue({ content, structuredContent: { a: 1 } }))
  expect(await Promise.all([told(), told(words('{ "a": 1 }')), told(words('Found.'))])).toEqual([
    '{"a":1}',
    '{ "a": 1 }',
    'Found.\n{"a":1}',
  ])
})
