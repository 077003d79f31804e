import { Document, Packer } from 'docx'
import remarkGfm from 'remark-gfm'
import remarkParse from 'remark-parse'
import { unified } from 'unified'
import { isObject, type Json, jsonOf, toText } from '#shared/value.ts'
import type { Writer } from '../define.ts'
import { asMarkdown, markdownTable } from '../markup/markdown.ts'
import { STYLES, WordBody } from './word-body.ts'

function cell(value: Json | undefined): string {
  return asMarkdown(toText(value ?? ''))
}

/** Records become a table. Any other data has a text that was written for people, unless that is only its JSON. */
function markdownFor(content: Json, text: string): string {
  const list = Array.isArray(content) ? content.flat() : []
  if (list.length > 0 && list.every(isObject)) {
    const keys = [...new Set(list.flatMap(Object.keys))]
    return markdownTable([keys.map(cell), ...list.map((record) => keys.map((key) => cell(record[key])))])
  }
  if (typeof content === 'string' || jsonOf(text) === null)
    return /^```(?:md|markdown)\n(.*)\n```$/s.exec(text.trim())?.[1] ?? text
  if (!isObject(content)) return list.map((item) => toText(item)).join('\n\n')
  return Object.entries(content)
    .map(([key, value]) => `**${cell(key)}:** ${cell(value)}`)
    .join('\n\n')
}

// With one tilde, "~5 to ~7" would be struck through.
const parser = unified().use(remarkParse).use(remarkGfm, { singleTilde: false })

export const writeWord: Writer = (content, { value }) => {
  const { blocks, lists, footnotes } = new WordBody(parser.parse(markdownFor(content, value.text)))
  const sections = [{ children: blocks }]
  return Packer.toBuffer(
    new Document({
      creator: 'Stepwell',
      lastModifiedBy: 'Stepwell',
      styles: STYLES,
      numbering: { config: lists },
      footnotes,
      sections,
    }),
  )
}
