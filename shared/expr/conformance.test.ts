import { getConformanceSuite } from '@bufbuild/cel-spec/testdata/tests.js'
import { fromBinary, toJson } from '@bufbuild/protobuf'
import { DurationSchema } from '@bufbuild/protobuf/wkt'
import { expect, test } from 'vitest'
import { Refusal } from '../errors.ts'
import { compile, evaluate } from './expression.ts'

// CEL's own conformance cases, from the text of an expression to the JSON that a step gets.

const FILES = {
  timestamps: 76,
  string: 51,
  string_ext: 209,
  conversions: 109,
  math_ext: 199,
  encoders_ext: 4,
  optionals: 70,
}
/** Left out: dividing by zero is an error here, an int can be rounded, null has no keys, and there are no messages. */
const DIFFERENT = /\/0\.0|(ceil|floor|round|trunc)\(dyn\(1\)|null_key\.invalid|optional_type|TestAllTypes/
const NOTHING = { input: '', inputs: {}, run: {}, steps: { get: () => undefined, names: () => [] } }

function literal({ kind: { case: kind, value } }) {
  if (kind === 'bytesValue') return `b"${Buffer.from(value).toString('hex').replace(/../g, '\\x$&')}"`
  if (kind === 'objectValue') return `duration("${toJson(DurationSchema, fromBinary(DurationSchema, value.value))}")`
  return JSON.stringify(value)
}

function json({ kind: { case: kind, value } }) {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value)
  if (kind === 'mapValue') return Object.fromEntries(value.entries.map((entry) => [json(entry.key), json(entry.value)]))
  return kind === 'listValue' ? value.values.map(json) : value
}

function passes({ expr, bindings, resultMatcher: { case: outcome, value: wanted } }) {
  // A workflow has no variables of its own, so a macro binds them.
  const source = Object.entries(bindings).reduce(
    (inner, [name, { kind }]) => `[${literal(kind.value)}].map(${name}, ${inner})[0]`,
    expr,
  )
  const result = (text) => {
    try {
      return evaluate(compile(text), NOTHING)
    } catch (error) {
      return error
    }
  }
  if (outcome === 'evalError') return result(source) instanceof Refusal
  if (!wanted) return result(source) === true
  // No step can hold bytes or a type, so those are compared inside the expression.
  if (wanted.kind.case === 'bytesValue') return result(`(${source}) == ${literal(wanted)}`) === true
  if (wanted.kind.case === 'typeValue') return result(`"%s".format([${source}])`) === wanted.kind.value
  return JSON.stringify(result(source)) === JSON.stringify(json(wanted))
}

test.each(Object.entries(FILES))('the file %s passes its %i cases, but for the known differences', (file, count) => {
  const { suites } = getConformanceSuite().suites.find(({ name }) => name === file)
  const cases = suites.flatMap(({ tests }) => tests.map(({ original }) => original))
  expect(cases).toHaveLength(count)
  expect(cases.filter((one) => !passes(one) && !DIFFERENT.test(one.expr)).map(({ expr }) => expr)).toEqual([])
})
