import { messageOf } from '../errors.ts'
import { excerpt } from '../wording.ts'
import { compile, evaluate } from './expression.ts'

const NOTHING = { input: '', inputs: {}, run: {}, steps: { get: () => undefined, names: () => [] } }
const MATCH = 'input.matches(inputs.pattern)'

/** What Java and Perl have and RE2 lacks, by how it begins. */
const LACKING: [RegExp, string][] = [
  [/^\(\?<?[=!]/, 'no lookahead or lookbehind'],
  [/^\\[1-9k]/, 'no backreferences'],
  [/^(\(\?>|([*+?]|\{[\d,]+\})\+$)/, 'no possessive repeats or atomic groups'],
]

/** Why `matches` cannot run a pattern, or would take it to mean something else. */
export function patternFault(pattern: string): string | undefined {
  const fault = (why: string): string => `The pattern \`${excerpt(pattern)}\` cannot run: ${why}.`
  try {
    evaluate(compile(MATCH), { ...NOTHING, inputs: { pattern } })
  } catch (error) {
    const why = messageOf((error as Error).cause).replace(/^.*?error parsing regexp: |\.$/gs, '')
    const [, part = ''] = /`(.*)`/.exec(why) ?? []
    const lacking = LACKING.find(([start]) => start.test(part))
    return fault(lacking ? `patterns are RE2, which has ${lacking[1]}` : excerpt(why, 120))
  }
  // RE2 would read Java's [a-z&&[^b]] or [a-d[m-p]] as a class that holds "[", followed by a "]".
  if (/(?<!\\)\[[^\]]*&&\[/.test(pattern)) return fault('patterns are RE2, which has no && between classes')
  return /(?<!\\)\[[^[\]]*(?<!\\)\[(?!:)[^[\]]+(?<!\\)\]\]/.test(pattern)
    ? fault('patterns are RE2, which has no class inside a class')
    : undefined
}
