import { isScalar } from 'yaml'
import { Refusal } from '../../errors.ts'
import { isObject, isSame, type Json, type KeyPath } from '../../value.ts'
import { type ParsedYaml, parseYaml } from '../file/yaml.ts'
import { handOverAnchors } from './anchors.ts'
import { withValue } from './data.ts'
import { type Patching, patchCollection } from './patch.ts'
import { applySplices, insertion, lineBreakOf, type Splice } from './text.ts'
import { styleOf, writeBlockPair } from './write.ts'

export interface Source {
  text: string
  parsed: ParsedYaml
}

/** From the smallest change to the surest. */
const WAYS = [
  { anew: false, style: {} },
  { anew: false, style: { quoted: true } },
  { anew: true, style: {} },
  { anew: true, style: { quoted: true } },
  { anew: true, style: { quoted: true, json: true } },
]

/** Sets one value in any YAML text, or removes it, and leaves the rest as it is written. */
export function setInYaml(text: string, path: KeyPath, value: Json | undefined): string {
  const parsed = parseYaml(text)
  const [fault] = parsed.faults
  if (fault) throw new Refusal(`Line ${fault.line} needs mending before this can be changed. ${fault.message}`)
  const before = dataOf(parsed) ?? null
  return respell({ text, parsed }, before, withValue(before, path, value) ?? {}, parseYaml).text
}

/** A file with nothing in it but comments counts as an empty map. */
export function dataOf({ data, document: { contents } }: ParsedYaml): Json | undefined {
  return data === null && (!contents || (isScalar(contents) && contents.source === '')) ? {} : data
}

/** Changes a text that says `before` into one that says `after`, and proves it by parsing. */
export function respell(source: Source, before: Json, after: Json, parse: (text: string) => ParsedYaml): Source {
  if (before === after) return source
  const tried = new Set<string>()
  for (const text of candidates(source, before, after)) {
    if (tried.has(text)) continue
    tried.add(text)
    const parsed = parse(text)
    if (isSame(dataOf(parsed), after)) return { text, parsed }
  }
  throw new Refusal('This change cannot be written into the file safely. Make it in the YAML itself.')
}

function* candidates(source: Source, before: Json, after: Json): Generator<string> {
  // Splicing is simpler when every line ends with a break, so a last line that has none borrows one.
  const borrowed = /^\uFEFF?$/.test(source.text) || source.text.endsWith('\n') ? '' : lineBreakOf(source.text)
  const text = source.text + borrowed
  const { document } = source.parsed
  const apply = (splices: Splice[]): string => {
    const result = applySplices(text, splices)
    return borrowed ? result.replace(/\r?\n$/, '') : result
  }
  for (const { anew, style } of WAYS) {
    const patching: Patching = { text, document, anew, style: { ...styleOf(text), ...style }, changed: new Set() }
    const splices = patchCollection(patching, document.contents, before, after, []) ?? fillEmpty(patching, after)
    yield apply(splices)
    yield apply([...splices, ...handOverAnchors(patching, splices)])
  }
}

function fillEmpty({ text, style }: Patching, after: Json): Splice[] {
  const pairs = Object.entries(isObject(after) ? after : {})
  return pairs.map(([key, value]) => insertion(text.length, `${writeBlockPair(key, value, [], style)}\n`))
}
