import { type CheerioAPI, load } from 'cheerio'
import { Parser } from 'htmlparser2'
import { Refusal } from '#shared/errors.ts'
import type { Source } from '../define.ts'
import { markdownOf } from './markdown.ts'

/** Browsers give up at about half of this. */
const DEEPEST = 1000

const UNSEEN = 'script, style, svg, iframe, noembed, noframes, template'

/** Building the tree of a page that opens many tags and never closes them would take minutes. */
function refuseDeep(html: string, name: string): void {
  let depth = 0
  const parser = new Parser({
    onopentagname() {
      if (++depth > DEEPEST) throw new Refusal(`${name} has tags nested more than ${DEEPEST} deep, so it is not read.`)
    },
    onclosetag: () => void depth--,
  })
  parser.end(html)
}

/** As a browser builds it, without what a browser would not show, and with whole addresses where those can be known. */
export function loadPage(html: string, { name, url }: Pick<Source, 'name' | 'url'>): CheerioAPI {
  refuseDeep(html, name)
  const $ = load(html, { scriptingEnabled: false })
  const base = URL.parse($('base[href]').attr('href') ?? '', url || undefined) ?? URL.parse(url ?? '')
  for (const attribute of base ? ['href', 'src'] : [])
    $(`[${attribute}]:not([${attribute}^="#"])`).attr(
      attribute,
      (_, given) => URL.parse(given, base?.href)?.href ?? given,
    )
  return $
}

function withoutUnseen($: CheerioAPI): CheerioAPI {
  $(UNSEEN).remove()
  return $
}

export function pageMarkdown(html: string, source: Pick<Source, 'name' | 'url'>): string {
  const $ = withoutUnseen(loadPage(html, source))
  const title = $('title').remove().first().text().replace(/\s+/g, ' ').trim()
  $('a[href^="#"], a[href^="javascript:"]').removeAttr('href')
  // A picture's bytes would cost more tokens than all the words.
  $('img[src^="data:"]').replaceWith((_, image) => $('<span>').text($(image).attr('alt') ?? ''))
  $('option, button, label').after(' ')
  const text = markdownOf($('body').html() ?? '')
  return title === '' || text.includes(title) ? text : `${title}\n\n${text}`.trim()
}
