import { Refusal } from '../errors.ts'
import { excerpt } from '../wording.ts'

// What a template or a secret puts into a request's body stays one value of it, whatever characters it has.

export type Syntax = 'form' | 'json' | 'xml'

/** These are stored, with the places of a step's secrets. */
export type Escape = 'percent' | 'json-text' | 'json-value' | 'xml' | 'cdata'

const XML_ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' }

export function isJson(text: string): boolean {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}

/** `before` is what the file itself has up to that place. */
export function escapeAt(syntax: Syntax, before: string): Escape {
  if (syntax === 'form') return 'percent'
  if (syntax === 'xml') return before.lastIndexOf('<![CDATA[') > before.lastIndexOf(']]>') ? 'cdata' : 'xml'
  return before.replace(/\\.|[^"]/gs, '').length % 2 === 1 ? 'json-text' : 'json-value'
}

/** `source` names the template or the secret, since the text itself may be private. */
export function escaped(text: string, how: Escape, source: string): string {
  switch (how) {
    case 'percent':
      return encodeURIComponent(text.toWellFormed())
    case 'json-text':
      return JSON.stringify(text).slice(1, -1)
    case 'xml':
      return text.replace(/[&<>"']/g, (character) => XML_ESCAPES[character] ?? character)
    case 'cdata':
      return text.replaceAll(']]>', ']]]]><![CDATA[>')
    case 'json-value':
      if (isJson(text)) return text
      throw new Refusal(
        `\`${excerpt(source)}\` gave text that is not JSON, at a place in the body with no quotes. Put quotes around it, or write the body as "json".`,
      )
  }
}
