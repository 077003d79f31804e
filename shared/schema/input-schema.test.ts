import { expect, test } from 'vitest'
import { fromToolArguments, inputSchema, toolSchema } from './input-schema.ts'

test('a workflow’s inputs are a JSON Schema, in which only those with no default are required', () => {
  const fields = [
    { name: 'amount', type: 'number', label: 'Amount', description: 'What was paid.', unit: 'EUR' },
    { name: 'speed', options: ['slow', 'fast'], default: 'slow' },
    { name: 'tags', type: 'string[]', optional: true },
  ]
  expect(inputSchema(fields)).toEqual({
    type: 'object',
    properties: {
      amount: { type: 'number', title: 'Amount', description: 'What was paid. The unit is EUR.' },
      speed: { type: 'string', enum: ['slow', 'fast'], default: 'slow' },
      tags: { type: 'array', items: { type: 'string' } },
    },
    required: ['amount'],
    additionalProperties: false,
  })
})

test('as a tool it takes its input text too, under a name that no typed input has', () => {
  expect(Object.keys(toolSchema([]).properties)).toEqual(['input'])
  expect(fromToolArguments([{ name: 'n' }], { input: 'hi', n: 'x' })).toEqual({ input: 'hi', inputs: { n: 'x' } })

  const clashing = [{ name: 'input', type: 'number' }]
  expect(Object.keys(toolSchema(clashing).properties)).toEqual(['input', 'input_2'])
  expect(fromToolArguments(clashing, { input: 3, input_2: null })).toEqual({ input: '', inputs: { input: 3 } })
})
