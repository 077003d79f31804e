import { hash } from 'node:crypto'
import { html, raw } from 'hono/html'
import { takesFiles } from '#shared/files/inputs.ts'
import { withFileNames } from '#shared/files/record.ts'
import { megabytes } from '#shared/limits.ts'
import { type Field, isRequired } from '#shared/schema/fields.ts'
import { choicesOf, entryIn, kindOf } from '#shared/schema/input-entries.ts'
import { isObject, type Json, type JsonObject, toText } from '#shared/value.ts'
import { LARGEST_UPLOAD } from './bodies.ts'
import { STYLE } from './form-style.ts'

// `html` escapes all that is put into it.

type Markup = ReturnType<typeof html>

export interface Form {
  title: string
  description: string | undefined
  fields: Field[]
}

export interface Notice {
  tone: 'done' | 'working' | 'failed'
  title: string
  text?: string
  reply?: Json
  /** The address of an empty form. */
  again?: string
}

export const PAGE_HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy': `default-src 'none'; style-src 'sha256-${hash('sha256', STYLE, 'base64')}'; img-src data:; base-uri 'none'; frame-ancestors 'none'`,
}

/** A text's type does not say how long it is, and its name mostly does. */
const LONG_TEXT = /message|note|comment|descri|detail|question|feedback|reason|text|body|content|summary|^input$/i

const GLYPHS = { done: 'm6 12.5 4 4 8-9', working: 'M12 5a7 7 0 1 1-7 7', failed: 'M12 6.5v7m0 4v.01' }

function page(title: string, content: Markup): string {
  return String(html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${raw(STYLE)}</style>
</head>
<body><main>${content}</main></body>
</html>`)
}

function labelOf({ name, label }: Pick<Field, 'name' | 'label'>): string {
  const words = name.replaceAll('_', ' ')
  return label ?? words.charAt(0).toUpperCase() + words.slice(1)
}

function control(field: Field, entry: Json, common: Markup): Markup {
  const [kind, text] = [kindOf(field), toText(entry)]
  const needed = html`${common}${isRequired(field) && html` required`}`
  if (kind === 'files') return html`<input type="file" ${needed}${takesFiles(field) === 'many' && html` multiple`}>`
  if (kind === 'choice') {
    const options = choicesOf(field)
      .map(toText)
      .map((choice) => html`<option value="${choice}"${choice === text && html` selected`}>${choice}</option>`)
    return html`<select ${needed}><option value="">Choose…</option>${options}</select>`
  }
  if (kind === 'lines' || kind === 'json' || (kind === 'text' && (LONG_TEXT.test(field.name) || text.includes('\n')))) {
    const hint = kind === 'lines' ? 'One on each line' : kind === 'json' ? field.type : ''
    // A browser drops the first line break.
    return html`<textarea rows="4" placeholder="${hint}" ${needed}>\n${text}</textarea>`
  }
  const input = html`<input type="${kind === 'date' ? 'date' : 'text'}" value="${text}" ${needed}${kind === 'number' && html` inputmode="decimal"`}>`
  return field.unit ? html`<div class="measured">${input}<span>${field.unit}</span></div>` : input
}

function fieldMarkup(field: Field, id: string, entry: Json, fault: string | undefined): Markup {
  const kind = kindOf(field)
  const limit = kind === 'files' ? `Up to ${megabytes(LARGEST_UPLOAD)} in all.` : undefined
  const help = [field.description, limit].filter(Boolean).join(' ')
  const notes = html`<div id="${id}-notes">${fault && html`<p class="fault">${fault}</p>`}${help && html`<p class="help">${help}</p>`}</div>`
  const box = (value: string, label: string, isChecked: boolean): Markup =>
    html`<label class="box"><input type="checkbox" name="${field.name}" value="${value}" aria-describedby="${id}-notes"${isChecked && html` checked`}>${label}</label>`
  const label = html`${labelOf(field)}${field.optional && html` <small>Optional</small>`}`
  if (kind === 'switch') return html`<div class="field">${box('true', labelOf(field), entry === true)}${notes}</div>`
  if (kind === 'choices') {
    const boxes = choicesOf(field).map((one) =>
      box(toText(one), toText(one), Array.isArray(entry) && entry.includes(one)),
    )
    return html`<fieldset class="field"><legend>${label}</legend>${boxes}${notes}</fieldset>`
  }
  const common = html`id="${id}" name="${field.name}" aria-describedby="${id}-notes"${fault && html` aria-invalid="true"`}`
  return html`<div class="field"><label for="${id}">${label}</label>${control(field, entry, common)}${notes}</div>`
}

/** With `sent`, it is shown again with what was typed, and what is wrong with that. */
export function formPage(
  { title, description, fields }: Form,
  action: string,
  sent?: { entries: JsonObject; faults: Map<string, string> },
): string {
  const controls = fields.map((field, index) =>
    fieldMarkup(field, `field-${index}`, entryIn(sent?.entries ?? {}, field), sent?.faults.get(field.name)),
  )
  const files = fields.some(takesFiles) && ', choose any files once more,'
  return page(
    title,
    html`<h1>${title}</h1>${description && html`<p class="lead">${description}</p>`}
${sent && html`<p class="alert" role="alert">Nothing was sent yet. Correct what is marked${files} and send it again.</p>`}
<form method="post" action="${action}" enctype="multipart/form-data">${controls}<button>Send</button></form>`,
  )
}

function replyMarkup(reply: Json): Markup {
  const shown = (value: Json): string =>
    withFileNames(typeof value === 'object' ? JSON.stringify(value, null, 2) : toText(value))
  if (!isObject(reply)) return html`<p class="reply">${shown(reply)}</p>`
  const rows = Object.entries(reply).map(
    ([name, value]) => html`<dt>${labelOf({ name })}</dt><dd>${shown(value ?? '')}</dd>`,
  )
  return html`<dl class="reply">${rows}</dl>`
}

export function noticePage({ tone, title, text, reply, again }: Notice): string {
  return page(
    title,
    html`<svg class="${tone}" viewBox="0 0 24 24" aria-hidden="true"><path d="${GLYPHS[tone]}"/></svg>
<h1>${title}</h1>${text && html`<p class="lead">${text}</p>`}${reply ? replyMarkup(reply) : ''}
${again && html`<a href="${again}">Fill in another</a>`}`,
  )
}
