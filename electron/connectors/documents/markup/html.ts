import type { Cheerio, CheerioAPI } from 'cheerio'
import { messageOf, Refusal } from '#shared/errors.ts'
import { type Json, type JsonObject, toValue } from '#shared/value.ts'
import type { Reader, Source } from '../define.ts'
import { markupText } from './charset.ts'
import { loadPage, pageMarkdown } from './page.ts'

type Found = ReturnType<Cheerio<never>['find']>

const BLOCKS = 'p, div, br, li, tr, td, th, dt, dd, h1, h2, h3, h4, h5, h6, section, article, blockquote, option'

/** `a@href` is that attribute of the first `a`. */
const ATTRIBUTE = /^(.*?)\s*@([\w:-]+)$/s

export const readHtml: Reader = (source) => {
  const html = markupText(source)
  if (source.each || source.select?.length) return toValue(selected(loadPage(html, source), source))
  const text = pageMarkdown(html, source)
  if (text === '') source.note('warning', `${source.name} has no text. The page may be filled in by a script.`)
  return { text, data: null }
}

function find(within: Found | ReturnType<CheerioAPI['root']>, selector: string): Found {
  try {
    return (within as Found).find(selector)
  } catch (error) {
    throw new Refusal(`"${selector}" is not a CSS selector: ${messageOf(error)}.`)
  }
}

function wordsOf(element: Found): string {
  if (element.is('script')) return element.text().trim()
  // On a copy, since spaces and removals would change what the next selector finds.
  const copy = element.clone()
  copy.find('script, style, template').remove()
  copy.find(BLOCKS).before(' ').after(' ')
  return copy.text().replace(/\s+/g, ' ').trim()
}

function pick(within: Found, given: string): string | null {
  const [, selector = given.trim(), attribute] = ATTRIBUTE.exec(given.trim()) ?? []
  const inner = selector === '' ? within : find(within, selector).first()
  const element = inner.length === 0 ? within.filter(selector) : inner
  if (element.length === 0) return null
  return attribute ? (element.attr(attribute.toLowerCase()) ?? null) : wordsOf(element)
}

function selected($: CheerioAPI, { name, each, select = [], note }: Source): Json {
  const parts = find($.root(), each || 'html')
    .toArray()
    .map((element) => $(element))
  if (parts.length === 0)
    note(
      'warning',
      `${name} has nothing that matches "${each}". The page may have changed, or be filled in by a script.`,
    )
  if (select.length === 0) return parts.map(wordsOf)
  const records = parts.map(
    (part): JsonObject => Object.fromEntries(select.map(({ name: key, value }) => [key, pick(part, value)])),
  )
  for (const { name: key, value } of records.length > 0 ? select : [])
    if (records.every((record) => record[key] === null))
      note('warning', `${name} has nothing that matches "${value}", so "${key}" is null.`)
  return each ? records : (records[0] ?? null)
}
