import { expect, test } from 'vitest'
import { ranked } from './model-ranking.ts'
import { listedModels } from './providers/model-lists.ts'

const at = (day) => Date.parse(day) / 1000
const rank = (list, prices = {}) => ranked(listedModels.parse(list).map((one) => ({ ...one, price: prices[one.name] })))
const dated = (days) => ({ data: Object.entries(days).map(([id, day]) => ({ id, created: at(day) })) })

test('models for other jobs are left out, and the dear, the unfinished and the smallest come late', () => {
  const list = dated({
    'text-embedding-9': '2030-09-01',
    'gpt-9-realtime': '2030-09-01',
    'gpt-9-pro': '2030-08-01',
    'gpt-9-preview': '2030-07-01',
    'gpt-9-nano': '2030-06-01',
    'gpt-9-2030-05-01': '2030-05-01',
    'gpt-9': '2030-05-01',
    'gpt-8': '2030-01-01',
  })
  expect(rank(list)).toEqual(['gpt-9', 'gpt-9-2030-05-01', 'gpt-8', 'gpt-9-nano', 'gpt-9-preview', 'gpt-9-pro'])
})

test('a known price counts for a model only while it is recent, and against it where it is high', () => {
  const list = dated({ new: '2030-06-01', grand: '2030-05-01', priced: '2030-01-01', old: '2026-01-01' })
  expect(rank(list, { grand: 50, priced: 5, old: 1 })).toEqual(['priced', 'new', 'old', 'grand'])
})

test.each([
  [
    'Anthropic',
    {
      data: [
        { id: 'a', created_at: '2029-01-01T00:00:00Z' },
        { id: 'best', created_at: '2029-02-01T00:00:00Z' },
      ],
    },
  ],
  [
    'Groq',
    {
      data: [
        { id: 'a', active: false },
        { id: 'best', active: true },
      ],
    },
  ],
  [
    'Mistral',
    {
      data: [
        { id: 'a', capabilities: { completion_chat: false } },
        {
          id: 'b',
          capabilities: { completion_chat: true, function_calling: true },
          deprecation: '2030-01-01T00:00:00Z',
        },
        {
          id: 'best',
          name: 'Best',
          capabilities: { completion_chat: true, function_calling: true },
          deprecation: null,
        },
      ],
    },
  ],
  [
    'OpenRouter',
    {
      data: [
        { id: 'a', supported_parameters: ['seed'] },
        { id: 'best', supported_parameters: ['tools'] },
      ],
    },
  ],
  [
    'Ollama',
    {
      models: [
        { name: 'a', remote_host: 'https://ollama.example' },
        { name: 'b', capabilities: ['completion'] },
        { name: 'best', capabilities: ['completion', 'tools'] },
      ],
    },
  ],
])('what a list like that of %s says of a model is heeded', (_, list) => {
  expect(rank(list)[0]).toBe('best')
})

test('with no dates, as from Google, the highest version of the maker’s own line comes first', () => {
  const names = ['gemini-9.5-flash', 'gemini-10-flash', 'gemini-10-flash-lite', 'gemini-10-pro', 'gemma-11-27b-it']
  const models = [
    ...names.map((name) => ({ name: `models/${name}`, supportedGenerationMethods: ['generateContent'] })),
    { name: 'models/gemini-12', supportedGenerationMethods: ['predict'] },
  ]
  expect(rank({ models }).slice(0, 2)).toEqual(['gemini-10-flash', 'gemini-9.5-flash'])
})
