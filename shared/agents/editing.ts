import { setInYaml } from '../flow/edit/splice.ts'
import { lineBreakOf } from '../flow/edit/text.ts'
import type { Json, KeyPath } from '../value.ts'
import { splitFrontMatter } from './files.ts'

/** Sets or removes one value of the front matter. Comments, other keys and the body stay as they are written. */
export function withFrontValue(source: string, path: KeyPath, value: Json | undefined): string {
  const { head, matter, fence, body } = splitFrontMatter(source)
  if (matter === undefined && value === undefined) return source
  const lineBreak = lineBreakOf(source)
  // A map with no keys left is written as {}, after which every new key would go on that one line.
  const changed = setInYaml(matter ?? '', path, value)
    .replace(/^\{\}\r?\n/m, '')
    .replace(/\r?\n/g, lineBreak)
  if (matter !== undefined) return head + changed + fence + body
  return `${head}---${lineBreak}${changed}---${lineBreak}${body}`
}

/** The body as a text box holds it: without the blank line before it, or the line break that ends the file. */
export function bodyOf(source: string): string {
  return splitFrontMatter(source)
    .body.replaceAll('\r\n', '\n')
    .replace(/^\n|\n$/g, '')
}

export function withBody(source: string, typed: string): string {
  const { head, matter, fence, body } = splitFrontMatter(source)
  const lineBreak = lineBreakOf(source)
  const gap = /^\r?\n./s.test(body) || typed.startsWith('\n') ? '\n' : ''
  const written = typed === '' ? '' : `${gap}${typed}\n`.replaceAll('\n', lineBreak)
  if (matter !== undefined) return `${head}${matter}${fence.trimEnd()}${lineBreak}${written}`
  // A body that begins with a rule would be taken for front matter.
  return typed.startsWith('---') ? `${head}---${lineBreak}---${lineBreak}${written}` : head + written
}
