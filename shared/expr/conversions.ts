import { type CelFunc, celEnv, celFunc } from '@bufbuild/cel'
import { excerpt } from '../wording.ts'
import { called } from './cel-values.ts'

// The library converts text as JavaScript does, where "" is 0, "0x10" is 16 and "abc" is a number that equals nothing.

const WHOLE = { form: /^[-+]?\d+$/, noun: 'a whole number' }
const TEXTS: Record<string, { form: RegExp; noun: string }> = {
  'int(string)': WHOLE,
  'uint(string)': WHOLE,
  'double(string)': {
    form: /^(?:[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?|Infinity)|NaN)$/,
    noun: 'a number such as 1200.5',
  },
  'duration(string)': { form: /\d/, noun: 'a duration such as 1h30m' },
}

export const conversionFunctions: CelFunc[] = [...celEnv().funcs].flatMap((convert) => {
  const needs = TEXTS[convert.id]
  if (!needs) return []
  return celFunc(convert.name, convert.arguments, convert.result, (given) => {
    const text = String(given).trim()
    if (!needs.form.test(text)) throw new Error(`"${excerpt(text)}" is not ${needs.noun}`)
    return called(convert, undefined, [text])
  })
})
