import { parseFeed } from 'feedsmith'
import { Refusal } from '#shared/errors.ts'
import { toValue } from '#shared/value.ts'
import type { Reader, Source } from '../define.ts'
import { markupText } from './charset.ts'
import { loadPage, pageMarkdown } from './page.ts'
import { refuseEntities } from './xml.ts'

/** `html` and `text` are the two ways to have a body. */
type Entry = Partial<Record<'id' | 'title' | 'link' | 'date' | 'html' | 'text', string>>

function entriesOf({ format, feed }: ReturnType<typeof parseFeed<string>>, source: Source): Entry[] {
  switch (format) {
    case 'rss':
      return (feed.items ?? []).map(({ guid, title, link, pubDate, dc, content, description, enclosures }) => ({
        id: guid?.value,
        title,
        link:
          link ?? (guid?.isPermaLink !== false && URL.canParse(guid?.value ?? '') ? guid?.value : enclosures?.[0]?.url),
        date: pubDate ?? dc?.dates?.[0],
        html: content?.encoded ?? description,
      }))
    case 'rdf':
      return (feed.items ?? []).map(({ rdf, title, link, dc, content, description }) => ({
        id: rdf?.about,
        title,
        link,
        date: dc?.dates?.[0],
        html: content?.encoded ?? description,
      }))
    case 'atom':
      return (feed.entries ?? []).map(({ id, title, links = [], published, updated, content, summary, media }) => {
        const body = content?.value ? content : summary
        const isMarkup = (type = ''): boolean => type.includes('html')
        return {
          id,
          title: title && isMarkup(title.type) ? loadPage(title.value, source).text() : title?.value,
          link: (links.find(({ rel = 'alternate' }) => rel === 'alternate') ?? links[0])?.href,
          date: published ?? updated,
          [isMarkup(body?.type) ? 'html' : 'text']: body?.value ?? media?.groups?.[0]?.description?.value,
        }
      })
    case 'json':
      return (feed.items ?? []).map((item) => ({
        id: item.id,
        title: item.title,
        link: item.url ?? item.external_url,
        date: item.date_published ?? item.date_modified,
        html: item.content_html,
        text: item.content_text ?? item.summary,
      }))
  }
}

/** In UTC. One that names no zone is left as it is, since it would be taken for this computer's. */
function dateOf(given: string): string {
  const moment = /(Z|GMT|UTC?|[ECMP][SD]T|[+-]\d\d:?\d\d)$/i.test(given) ? Date.parse(given) : Number.NaN
  return Number.isNaN(moment) ? given : new Date(moment).toISOString().replace('.000', '')
}

export const readFeed: Reader = (source) => {
  const { name, url } = source
  const content = markupText(source).trim()
  if (content.startsWith('<')) {
    refuseEntities(content, name)
    // The parser forgives much, as it has to with feeds, and would give the first entries of half a file.
    if (!/(<\/(rss|(\w+:)?(feed|RDF))\s*>|<feed\b[^>]*\/>)/i.test(content))
      throw new Refusal(`${name} is not an RSS, Atom or JSON feed, or its end is missing.`)
  }
  const entries = entriesOf(parseFeed(content), source).map(({ id, title, link, date, html, text }) => {
    const address = link && (URL.canParse(link) ? link : (URL.parse(link, url || undefined)?.href ?? link))
    const body = html ? pageMarkdown(html, { name, url: address }) : (text ?? '')
    return {
      id: id ?? address ?? [date, title ?? body].filter(Boolean).join(' '),
      title: title ?? '',
      link: address ?? null,
      date: date ? dateOf(date) : null,
      text: body,
    }
  })
  return toValue(entries)
}
