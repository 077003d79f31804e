import { readChip } from '../expr/chips.ts'
import { compile, evaluate, type Scope } from '../expr/expression.ts'
import { template } from '../expr/template.ts'
import type { Site } from '../flow/check/expressions.ts'
import type { Evaluation } from '../schema/setting.ts'
import { optionsOf } from '../schema/shape.ts'
import { isObject, type Json, type KeyPath, own, toText } from '../value.ts'
import { fieldAt } from './data-fields.ts'

function nested([key, ...rest]: KeyPath, value: Json): Json {
  if (key === undefined) return value
  return typeof key === 'number' ? [nested(rest, value)] : Object.fromEntries([[key, nested(rest, value)]])
}

/** Only a chip is tried, since that takes no time and reads one field. */
function chipSample(source: string, site: Site): Json | undefined {
  const chip = readChip(source)
  const field = chip && fieldAt(site, chip.path)
  const example = field && optionsOf(field.shape).find((option) => option.example !== undefined)?.example
  const names = chip && example !== undefined && nested(chip.path, example)
  if (!isObject(names)) return undefined
  const steps = isObject(names.steps) ? names.steps : {}
  const scope = { ...names, steps: { get: (id: string) => own(steps, id), names: () => Object.keys(steps) } }
  return evaluate(compile(source), scope as Scope)
}

/** What a setting would give on the samples, before any run. Undefined unless each of its fields has one. */
export function sampleValue(value: Json, evaluation: Evaluation, site: Site): Json | undefined {
  try {
    if (evaluation === 'expression') return chipSample(toText(value), site)
    const { expressions, fill } = template(value, evaluation)
    const results = expressions.map(({ source }) => chipSample(source, site))
    return results.every((result) => result !== undefined) ? fill(results) : undefined
  } catch {
    // What is wrong is the check's to say.
    return undefined
  }
}
