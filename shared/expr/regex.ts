import { type CelFunc, CelScalar, celFunc, listType } from '@bufbuild/cel'
import { type Matcher, RE2JS } from 're2js'
import { LIMITS, megabytes } from '../limits.ts'
import { asWhole } from './cel-values.ts'
import { optionalOf } from './optionals.ts'

const { DYN, STRING } = CelScalar

/** One matcher, moved to each match in turn. */
function* matchesOf(text: string, pattern: RE2JS): Generator<Matcher> {
  const matcher = pattern.matcher(text)
  while (matcher.find()) yield matcher
}

/** The pattern's one group, or else the whole match. */
function extracts(text: string, source: string): IteratorObject<string, undefined> {
  const pattern = RE2JS.compile(source)
  const group = pattern.groupCount()
  if (group > 1) throw new Error('the pattern has more than one group. Write the others as (?:…)')
  return matchesOf(text, pattern).map((match) => match.group(group) ?? '')
}

function replace(text: string, source: string, replacement: string, count: number): string {
  const pattern = RE2JS.compile(source)
  const [, meant] = /\$\{?([1-9])/.exec(replacement) ?? []
  if (Number(meant) <= pattern.groupCount()) throw new Error(`write group ${meant} as r"\\${meant}", not with a $`)
  if (!/^(?:[^\\]|\\[\d\\])*$/.test(replacement))
    throw new Error('a backslash in a replacement goes before a group’s number or another backslash')
  let [result, end] = ['', 0]
  for (const match of matchesOf(text, pattern).take(count < 0 ? Number.POSITIVE_INFINITY : count)) {
    const fresh = replacement.replace(/\\(.)/g, (_, group: string) => {
      if (Number(group) > pattern.groupCount()) throw new Error(`the pattern has no group ${group}`)
      return group === '\\' ? group : (match.group(Number(group)) ?? '')
    })
    result += text.slice(end, match.start()) + fresh
    end = match.end()
    if (result.length > LIMITS.outputBytes)
      throw new Error(`the text would pass the limit of ${megabytes(LIMITS.outputBytes)}`)
  }
  return result + text.slice(end)
}

export const regexFunctions: CelFunc[] = [
  celFunc('regex.extract', [STRING, STRING], DYN, (text, pattern) =>
    optionalOf(extracts(text, pattern).next().value || undefined),
  ),
  celFunc('regex.extractAll', [STRING, STRING], listType(STRING), (text, pattern) =>
    extracts(text, pattern).filter(Boolean).toArray(),
  ),
  celFunc('regex.replace', [STRING, STRING, STRING], STRING, (text, pattern, fresh) =>
    replace(text, pattern, fresh, -1),
  ),
  celFunc('regex.replace', [STRING, STRING, STRING, DYN], STRING, (text, pattern, fresh, count) =>
    replace(text, pattern, fresh, Number(asWhole(count))),
  ),
]
