import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Refusal } from '../errors.ts'
import { parseTemplate } from './template.ts'

test('any text parses into parts or is refused, wherever its braces and quotes stand', async () => {
  const unit = fc.constantFrom(...'{}"\'\\r1 \n😀', '{{', '}}', '{{ 1 }}', '"""', "'''", '\ud83d', '//')
  const settles = (text) => {
    let parts
    try {
      parts = parseTemplate(text)
    } catch (error) {
      return void expect(error).toBeInstanceOf(Refusal)
    }
    expect(parts.some((part) => typeof part !== 'string')).toBe(text.includes('{{'))
  }
  await fc.assert(fc.property(fc.string({ unit, maxLength: 10 }), settles), { seed: 1, numRuns: 2000 })
})

test('the text around a template is kept, whatever a string inside it holds', async () => {
  const inner = fc.string({ unit: fc.constantFrom(...'{}"\'\\a \n', '}}', '{{') })
  const outer = fc.string({ unit: fc.constantFrom(...'}"\'\\a \n', '}}'), minLength: 1 })
  const keeps = (before, text, after) => {
    expect(parseTemplate(`${before}{{ ${JSON.stringify(text)} }}${after}`)).toEqual([before, expect.any(Object), after])
  }
  await fc.assert(fc.property(outer, inner, outer, keeps), { seed: 1, numRuns: 300 })
})

test.each(['(', '[', '{1:', '-', '!', 'a?a:', 'a.', '1+', 'f('])('%s repeated to the limit is no crash', (opening) => {
  const count = Math.floor(9990 / (opening.length + 1))
  const closing = { '(': ')', '[': ']', '{1:': '}', 'f(': ')' }[opening] ?? ''
  let outcome
  try {
    outcome = parseTemplate(`{{ ${opening.repeat(count)}a${closing.repeat(count)} }}`)
  } catch (error) {
    outcome = error
  }
  expect(Array.isArray(outcome) || (outcome instanceof Refusal && !/call stack/.test(outcome.message))).toBe(true)
})
