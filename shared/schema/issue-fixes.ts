import type { z } from 'zod'
import { changeTo, type Mend, nearestKey, nearestValue, setTo } from '../flow/check/fixes.ts'
import { plainNumber } from '../plain-number.ts'
import { own } from '../value.ts'

const FLAGS = { true: true, yes: true, on: true, false: false, no: false, off: false }

/** `keys` are those that the setting's value may have. A schema of our own names what it knows in `params.known`. */
export function mendOfIssue(issue: z.core.$ZodIssue, keys: readonly string[]): Mend | undefined {
  const become = (value: number | boolean | undefined): Mend | undefined =>
    value === undefined ? undefined : setTo(value, changeTo(`${value}`))
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.path.length === 0 && keys.length > 0 ? nearestKey(keys) : undefined
    case 'invalid_value':
      return nearestValue(issue.values.map(String))
    case 'custom':
      return issue.params?.known && nearestValue(issue.params.known)
    case 'too_big':
      return issue.origin === 'number' ? become(Number(issue.maximum)) : undefined
    case 'invalid_type': {
      const text = typeof issue.input === 'string' ? issue.input.trim().toLowerCase() : ''
      if (issue.expected === 'boolean') return become(own(FLAGS, text))
      return issue.expected === 'number' ? become(plainNumber(text)) : undefined
    }
    default:
      return undefined
  }
}
