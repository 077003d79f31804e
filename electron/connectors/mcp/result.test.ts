import { expect, test } from 'vitest'
import { resultText, resultValue } from './result.ts'

const picture = { type: 'image', data: 'AQID', mimeType: 'image/png' }
const file = { name: 'image', type: 'image/png', size: 3, base64: 'AQID' }
const words = (text) => ({ type: 'text', text })

test('every kind of part reaches the step, and the agent', () => {
  const value = resultValue({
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
    '[repo://a.bin: application/octet-stream, 1 byte]',
    '[audio: audio/wav, 2 bytes]',
    'repo://b.md',
  ])
  expect(value.data).toMatchObject({ files: [{ base64: 'AQ==' }, { base64: 'AQI=' }], links: [{ name: 'b.md' }] })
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
])('a picture takes the place of no other data: %j', (result, data) => {
  expect(resultValue(result).data).toEqual(data)
})

test('an agent reads structured content once, whatever the text says', () => {
  const told = (...content) => resultText(resultValue({ content, structuredContent: { a: 1 } }))
  expect([told(), told(words('{ "a": 1 }')), told(words('Found.'))]).toEqual([
    '{"a":1}',
    '{ "a": 1 }',
    'Found.\n{"a":1}',
  ])
})
