import { expect, test } from 'vitest'
import { readTest } from './test-file.ts'

test('a code in a test’s data keeps its zero, as it does in the workflow', () => {
  const read = readTest('inputs: {zip: 01234, price: 0.50}\nexpect: {data: [01234]}')
  expect(read.test).toMatchObject({ inputs: { zip: '01234', price: 0.5 }, expect: { data: ['01234'] } })
})
