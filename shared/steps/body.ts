import { isJson, type Syntax } from '../expr/escaping.ts'
import { hasTemplate, loneExpression, parseTemplate } from '../expr/template.ts'
import { type JsonObject, toText } from '../value.ts'

const FORM = /x-www-form-urlencoded/i

/** What a text body is written in: by the step's Content-Type, or else by its look. JSON is often sent under another type. */
export function syntaxOfBody({ body = '', headers = [] }: JsonObject): Syntax | undefined {
  const parts = parseTemplate(toText(body))
  const outline = parts
    .map((part) => (typeof part === 'string' ? part.replace(/\{secrets:[\w.-]+\}/g, '0') : '0'))
    .join('')
    .trim()
  if (/^[[{]/.test(outline) && isJson(outline)) return 'json'
  const type = (headers as { name: string; value: string }[]).find(({ name }) =>
    /^content-type$/i.test(name.trim()),
  )?.value
  // One template or secret alone is the whole body, ready to send. A form still has to lose the line end after it.
  if (outline === '0') return FORM.test(type ?? '') && loneExpression(parts) ? 'form' : undefined
  if (type === undefined || hasTemplate(type)) {
    if (/^<[?!a-z].*>$/is.test(outline)) return 'xml'
    return type !== undefined && /^[^\s=]+=/.test(outline) ? 'form' : undefined
  }
  const [media = ''] = type.split(';')
  if (FORM.test(media)) return 'form'
  return /json/i.test(media) ? 'json' : /xml|html/i.test(media) ? 'xml' : undefined
}
